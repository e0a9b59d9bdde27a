from collections.abc import Iterator

import click

from mirrorball_ref.dialects import DIALECTS, SPEC
from mirrorball_ref.notation import pattern_name

from .. import pipeline
from ..display.analysis_text import summary_lines
from ..display.attacks import show_trials
from ..display.console import progress, say
from ..errors import CheckFailedError
from ..jka.cancellation import compare_neighbours
from ..lookup import protocols_from
from ..paths import VECTORS
from ..provers.runner import RunOptions
from ..targets import TARGETS
from ..vectors.check import Result, check_vectors, with_status
from ..vectors.format import AnyVector, Vector, load_vectors

_NATIVE_TARGETS = ("reference", "host")
_SIMULATED_PATTERNS = ("NK", "XX", "IK")


@click.command(epilog="Example: mirrorball summary")
def summary() -> None:
    """The main job: analyse the catalogue, run the attacks, and check every target."""
    protocols = protocols_from([], SPEC)
    analyses = pipeline.analyze(protocols, None, RunOptions())
    say(f"Analysis of {len(protocols)} protocols", "bold")
    for line in summary_lines(analyses):
        say(line)
    say("\nThe JKA paper's attack on P05", "bold")
    show_trials(compare_neighbours())

    say("Vectors", "bold")
    faults = [line for analysis in analyses for line in analysis.disagreements]
    for name in TARGETS:
        results = list(_check_committed_vectors(name))
        passed, failed = with_status(results, "passed"), with_status(results, "failed")
        sample = "" if name in _NATIVE_TARGETS else " (simulated; a sample)"
        say(f"{name}: {len(passed)} passed, {len(failed)} failed{sample}")
        faults += map(str, failed)
    if faults:
        raise CheckFailedError("; ".join(faults))


def _is_sampled(vector: AnyVector | None) -> bool:
    if not isinstance(vector, Vector):
        return False
    return (
        pattern_name(vector.protocol_name) in _SIMULATED_PATTERNS and vector.case == "block-edges"
    )


def _check_committed_vectors(target: str) -> Iterator[Result]:
    for path in sorted(set(VECTORS.rglob("*.json")) - {VECTORS / "schema.json"}):
        file = load_vectors(path)
        numbered = enumerate(file.vectors, start=1)
        chosen = {n: v for n, v in numbered if target in _NATIVE_TARGETS or _is_sampled(v)}
        checks = check_vectors(
            str(path), chosen, DIALECTS[file.dialect or SPEC.name], TARGETS[target]
        )
        yield from progress(checks, len(chosen), f"Checking {path.stem} on {target}")
