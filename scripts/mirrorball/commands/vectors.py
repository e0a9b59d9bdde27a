from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from mirrorball_ref.dialects import DIALECTS, Dialect
from mirrorball_ref.jka.variants import VARIANTS

from ..display.console import progress, say, show_json
from ..errors import CheckFailedError
from ..lookup import pattern_from, patterns_from
from ..targets import TARGETS
from ..vectors.check import Tally, check_vectors, matching_dialects
from ..vectors.format import dump_vectors, load_vectors
from ..vectors.generate import generate_vectors
from ..vectors.jka import generate_jka_vector
from .options import dialect_option, json_option

_FAILURES_SHOWN = 20


@click.group()
def vectors() -> None:
    """Make and check test vectors."""


@vectors.command(epilog="Example: mirrorball vectors generate XX --dialect disco-c > XX.json")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@dialect_option()
def generate(names: Sequence[str], dialect: Dialect) -> None:
    """Print vectors from the reference, the same every time.

    With no PROTOCOL, those of every Disco pattern in the catalogue.
    """
    variants = [VARIANTS[name] for name in names if name in VARIANTS]
    others = [name for name in names if name not in VARIANTS]
    patterns = patterns_from(others, dialect) if others or not names else []
    each = progress(patterns, len(patterns), "Generating")
    made = [vector for pattern in each for vector in generate_vectors(pattern, dialect)]
    made += map(generate_jka_vector, variants)
    click.echo(dump_vectors(dialect.name, made), nl=False)


@vectors.command(epilog="Example: mirrorball vectors check XX.json --target cortex-m4")
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@dialect_option(None, "Disco's dialect.  [default: the file's own, or else spec]")
@click.option("--target", type=click.Choice(list(TARGETS)), default="reference", show_default=True)
@click.option(
    "--pattern", "only", metavar="NAME", multiple=True, help="Only this pattern's vectors."
)
@json_option
def check(
    paths: Sequence[Path], dialect: Dialect | None, target: str, only: Sequence[str], as_json: bool
) -> None:
    """Play both sides of each vector on the reference or on the C core."""
    names = {pattern_from(name).protocol_name for name in only}
    files = [(path, load_vectors(path)) for path in paths]
    tally, hints = Tally(), []
    for path, file in files:
        chosen = {
            number: vector
            for number, vector in enumerate(file.vectors, start=1)
            if not names or (vector and vector.protocol_name in names)
        }
        used, failed_before = dialect or DIALECTS[file.dialect or "spec"], len(tally.failures)
        results = check_vectors(str(path), chosen, used, TARGETS[target])
        tally.count(progress(results, len(chosen), f"Checking on {target}"))
        if len(tally.failures) > failed_before:
            others = [name for name in matching_dialects(chosen.values()) if name != used.name]
            hints += [f"{path} does pass with --dialect {' or '.join(others)}"] * bool(others)
    _report(tally, hints, as_json)
    if tally.failures:
        raise CheckFailedError(f"{len(tally.failures)} failed; the first is {tally.failures[0]}")
    if not tally.passed:
        raise CheckFailedError("no vector was checked")


def _report(tally: Tally, hints: list[str], as_json: bool) -> None:
    counts = {"passed": tally.passed, "failed": len(tally.failures), "skipped": len(tally.skipped)}
    if as_json:
        show_json(counts | {"failures": list(map(asdict, tally.failures)), "hints": hints})
        return
    for failure in tally.failures[:_FAILURES_SHOWN]:
        say(str(failure))
    if len(tally.failures) > _FAILURES_SHOWN:
        say("... and more, which --json lists")
    for line in (*hints, *(f"{n} skipped as {why}" for why, n in Counter(tally.skipped).items())):
        say(line)
    say(", ".join(f"{count} {name}" for name, count in counts.items()))
