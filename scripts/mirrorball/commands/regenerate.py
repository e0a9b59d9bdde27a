import click

from mirrorball.render.html.site import README_PICTURE, readme_picture
from mirrorball.render.text.console import say
from mirrorball.support.files import write_atomically
from mirrorball.workflows.regenerate import generated_files


@click.command(epilog="Example: mirrorball regenerate")
def regenerate() -> None:
    """Rewrite the generated files of a checkout."""
    for path, text in (*generated_files(), (README_PICTURE, readme_picture())):
        if not path.exists() or path.read_bytes() != text.encode():
            write_atomically(path, text.encode())
            say(f"wrote {path}")
