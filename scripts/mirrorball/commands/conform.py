from collections.abc import Sequence
from pathlib import Path

import click

from mirrorball.render.junit import junit
from mirrorball.support.files import write_atomically
from mirrorball.workflows import conform as workflow
from mirrorball_ref.dialects import Dialect

from .options import dialect_option, json_option
from .vectors import conclude


@click.command(epilog="Example: mirrorball conform --dialect libdisco -- ./my-adapter")
@click.argument("command", nargs=-1, required=True)
@dialect_option()
@click.option(
    "--pattern",
    "names",
    metavar="PROTOCOL",
    multiple=True,
    help="Only this pattern, which must then run. The functions are checked either way.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=5,
    show_default=True,
    help="Seconds for each reply.",
)
@click.option(
    "--junit", "junit_path", type=click.Path(path_type=Path), help="Also write JUnit XML."
)
@json_option
def conform(
    command: Sequence[str],
    dialect: Dialect,
    names: Sequence[str],
    timeout: float,
    junit_path: Path | None,
    as_json: bool,
) -> None:
    """Drive an implementation through every vector.

    COMMAND speaks a line protocol on stdin and stdout: see conform.md in `mirrorball path docs`.
    """
    checked = workflow.conform(command, dialect, names, timeout)
    if junit_path:
        write_atomically(junit_path, junit(checked.results))
    conclude(checked, as_json)
