import click

from mirrorball.display.console import say
from mirrorball.generated import generated_files
from mirrorball.report.site import README_PICTURE, readme_picture
from mirrorball.support.files import write_atomically


@click.command(epilog="Example: mirrorball regenerate")
def regenerate() -> None:
    """Rewrite the generated files of a checkout."""
    for path, text in (*generated_files(), (README_PICTURE, readme_picture())):
        if not path.exists() or path.read_bytes() != text.encode():
            write_atomically(path, text.encode())
            say(f"wrote {path}")
