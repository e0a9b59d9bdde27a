from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from mirrorball.conformance.check import check_vectors
from mirrorball.conformance.format import AnyVector, load_vectors
from mirrorball.conformance.generate import generate_vectors
from mirrorball.conformance.must_fail import must_fail_vectors
from mirrorball.families.lookup import patterns_from
from mirrorball.render.text.vectors import junit, report
from mirrorball.support.files import write_atomically
from mirrorball.support.paths import VECTORS
from mirrorball.support.progress import progress
from mirrorball.targets.adapter import Adapter
from mirrorball_ref.dialects import Dialect

from .options import dialect_option, json_option


@click.command(epilog="Example: mirrorball conform --dialect libdisco -- ./my-adapter")
@click.argument("command", nargs=-1, required=True)
@dialect_option()
@click.option(
    "--pattern",
    "names",
    metavar="PROTOCOL",
    multiple=True,
    help="Only this pattern's sessions, besides the fixed cases.",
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
    cases: list[AnyVector | None] = []
    for name in ("primitives", "curves"):
        cases += load_vectors(VECTORS / f"{name}.json").vectors
    for pattern in patterns_from(names, dialect):
        cases += generate_vectors(pattern, dialect)
    cases += must_fail_vectors(dialect)
    with closing(Adapter(command, timeout)) as adapter:
        checks = check_vectors("", dict(enumerate(cases, start=1)), dialect, adapter, workers=1)
        results = list(progress(checks, len(cases), "Checking"))
    if junit_path:
        write_atomically(junit_path, junit(results))
    report(results, [], as_json)
