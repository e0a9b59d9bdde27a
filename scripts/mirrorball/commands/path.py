import click

from mirrorball.support.paths import DATA

_FOLDERS = ("core", "docs", "models", "proofs", "reference", "vectors")


@click.command(epilog="Example: mirrorball path vectors")
@click.argument("folder", type=click.Choice(_FOLDERS))
def path(folder: str) -> None:
    """Print where this installation keeps a folder."""
    click.echo(DATA / folder)
