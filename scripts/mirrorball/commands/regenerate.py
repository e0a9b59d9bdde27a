import click

from ..display.console import say
from ..files import write_atomically
from ..generated import generated_files
from ..report.site import README_PICTURE, readme_picture


@click.command(epilog="Example: mirrorball regenerate")
def regenerate() -> None:
    """Rewrite the generated files of a checkout."""
    for path, text in (*generated_files(), (README_PICTURE, readme_picture())):
        if not path.exists() or path.read_bytes() != text.encode():
            write_atomically(path, text.encode())
            say(f"wrote {path}")
