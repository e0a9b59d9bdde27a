import click

from mirrorball_ref.dialects import DIALECTS, SPEC

from .. import pipeline
from ..display.analysis_text import summary_lines
from ..display.attacks import show_trials
from ..display.console import progress, say
from ..errors import CheckFailedError
from ..jka.cancellation import compare_neighbours
from ..lookup import patterns_from, protocols_from
from ..paths import VECTORS
from ..provers.runner import RunOptions
from ..targets import TARGETS
from ..vectors.check import Tally, check_vectors
from ..vectors.format import Vector, load_vectors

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
        tally = _check_committed_vectors(name)
        sample = "" if name in _NATIVE_TARGETS else " (simulated; a sample)"
        say(f"{name}: {tally.passed} passed, {len(tally.failures)} failed{sample}")
        faults += map(str, tally.failures)
    if faults:
        raise CheckFailedError("; ".join(faults))


def _check_committed_vectors(target: str) -> Tally:
    sampled = {pattern.protocol_name for pattern in patterns_from(_SIMULATED_PATTERNS, SPEC)}

    def is_wanted(vector: Vector | None) -> bool:
        is_sampled = bool(
            vector and vector.protocol_name in sampled and vector.case == "block-edges"
        )
        return target in _NATIVE_TARGETS or is_sampled

    tally = Tally()
    for path in (*sorted(VECTORS.glob("disco/*.json")), VECTORS / "jka.json"):
        file = load_vectors(path)
        dialect = DIALECTS[file.dialect or SPEC.name]
        chosen = {n: v for n, v in enumerate(file.vectors, start=1) if is_wanted(v)}
        results = check_vectors(str(path), chosen, dialect, TARGETS[target])
        tally.count(progress(results, len(chosen), f"Checking {path.stem} on {target}"))
    return tally
