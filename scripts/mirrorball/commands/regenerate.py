import click

from ..display.console import say
from ..files import write_atomically
from ..generated import generated_files


@click.command(epilog="Example: mirrorball regenerate")
def regenerate() -> None:
    """Rewrite the generated models, vectors and header, after changing what they come from."""
    for path, text in generated_files():
        if not path.exists() or path.read_bytes() != text.encode():
            write_atomically(path, text.encode())
            say(f"wrote {path}")
