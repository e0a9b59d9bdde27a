from collections.abc import Iterator
from pathlib import Path

import click

from mirrorball.render.html.site import picture
from mirrorball.render.text.console import say
from mirrorball.support.files import write_atomically
from mirrorball.support.paths import DOCS
from mirrorball.workflows.regenerate import generated_files, readme_attack


def every_generated_file() -> Iterator[tuple[Path, str]]:
    yield from generated_files()
    yield DOCS / "p05-attack.svg", picture(readme_attack())


@click.command(epilog="Example: mirrorball regenerate")
def regenerate() -> None:
    """Rewrite the generated files of a checkout."""
    for path, text in every_generated_file():
        if not path.exists() or path.read_bytes() != text.encode():
            write_atomically(path, text.encode())
            say(f"wrote {path}")
