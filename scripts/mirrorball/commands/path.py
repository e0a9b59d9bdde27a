import click

from mirrorball.support.paths import DATA


@click.command(epilog="Example: mirrorball path vectors")
@click.argument("folder", type=click.Choice(["core", "docs", "models", "proofs", "vectors"]))
def path(folder: str) -> None:
    """Print where this installation keeps a folder."""
    click.echo(DATA / folder)
