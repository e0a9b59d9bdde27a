from collections.abc import Sequence
from pathlib import Path

import click

from mirrorball.conformance.c_header import c_header
from mirrorball.conformance.check import Result, check_vectors, matching_dialects, with_status
from mirrorball.conformance.format import Vector, dump_vectors, load_vectors
from mirrorball.conformance.generate import generate_vectors
from mirrorball.conformance.jka import generate_jka_vector
from mirrorball.conformance.must_fail import must_fail_vectors
from mirrorball.families.lookup import pattern_from, patterns_from
from mirrorball.render.text.vectors import report
from mirrorball.support.errors import BadInputError
from mirrorball.support.progress import progress
from mirrorball.targets import SIMULATED, TARGETS
from mirrorball_ref.dialects import DIALECTS, Dialect
from mirrorball_ref.jka.variants import VARIANTS
from mirrorball_ref.notation import pattern_name

from .options import Registered, dialect_option, json_option


@click.group()
def vectors() -> None:
    """Make and check test vectors."""


@vectors.command(epilog="Example: mirrorball vectors generate XX --dialect disco-c > XX.json")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@dialect_option()
@click.option("--must-fail", is_flag=True, help="The cases that a careless implementation fails.")
@click.option("--c-header", "as_header", is_flag=True, help="Print C arrays instead of JSON.")
def generate(names: Sequence[str], dialect: Dialect, must_fail: bool, as_header: bool) -> None:
    """Print vectors from the reference, the same every time.

    With no PROTOCOL, those of every Disco pattern in the catalogue.
    """
    if must_fail and (names or as_header):
        raise BadInputError("--must-fail takes neither a PROTOCOL nor --c-header")
    if must_fail:
        made = list(must_fail_vectors(dialect))
    else:
        others = [name for name in names if name not in VARIANTS]
        patterns = patterns_from(others, dialect) if others or not names else []
        each = progress(patterns, len(patterns), "Generating")
        made = [vector for pattern in each for vector in generate_vectors(pattern, dialect)]
        made += (generate_jka_vector(VARIANTS[name]) for name in names if name in VARIANTS)
    click.echo(c_header(made) if as_header else dump_vectors(dialect.name, made), nl=False)


@vectors.command(epilog="Example: mirrorball vectors check XX.json --target cortex-m4")
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@dialect_option(None, "Disco's dialect.  [default: the file's own, or else spec]")
@click.option("--target", type=Registered(TARGETS), default="reference", show_default=True)
@click.option(
    "--pattern", "only", metavar="NAME", multiple=True, help="Only this pattern's vectors."
)
@click.option(
    "--independent", is_flag=True, help="Run a simulated target in mspdebug or QEMU instead."
)
@json_option
def check(
    paths: Sequence[Path],
    dialect: Dialect | None,
    target: str,
    only: Sequence[str],
    independent: bool,
    as_json: bool,
) -> None:
    """Play both sides of each vector on the reference or on the C core."""
    if independent and target not in SIMULATED:
        raise BadInputError(f"--independent is for the targets {', '.join(SIMULATED)}")
    runner = SIMULATED[target].independent if independent else TARGETS[target]
    names = {pattern_from(name).name for name in only}
    files = [(path, load_vectors(path)) for path in paths]
    results: list[Result] = []
    hints = []
    for path, file in files:
        chosen = {
            number: vector
            for number, vector in enumerate(file.vectors, start=1)
            if not names
            or (isinstance(vector, Vector) and pattern_name(vector.protocol_name) in names)
        }
        used = dialect or DIALECTS[file.dialect or "spec"]
        checks = check_vectors(str(path), chosen, used, runner)
        found = list(progress(checks, len(chosen), f"Checking on {runner.name}"))
        results += found
        if with_status(found, "failed"):
            others = [name for name in matching_dialects(chosen.values()) if name != used.name]
            hints += [f"{path} does pass with --dialect {' or '.join(others)}"] * bool(others)
    report(results, hints, as_json)
