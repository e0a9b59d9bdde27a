"""Makes vectors, and checks files of them on a target."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mirrorball.conformance import accounting
from mirrorball.conformance.check import Result, check_vectors, matching_dialects, with_status
from mirrorball.conformance.format import load_vectors
from mirrorball.conformance.must_fail import must_fail_sample, must_fail_vectors
from mirrorball.families.lookup import pattern_from, patterns_from, protocol_from
from mirrorball.model.vectors import AnyVector, Vector
from mirrorball.support.errors import BadInputError
from mirrorball.support.progress import progress
from mirrorball.targets import CHIPS, TARGETS, target_note
from mirrorball_ref.dialects import Dialect


@dataclass(frozen=True)
class Checked:
    results: list[Result]
    hints: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # what was asked for and did not run

    @property
    def policies(self) -> list[str]:
        return sorted({each.reason for each in with_status(self.results, "passed") if each.reason})

    @property
    def skips(self) -> list[accounting.Skip]:
        return accounting.skips(self.results)

    @property
    def gaps(self) -> list[accounting.Gap]:
        return accounting.gaps(self.results)

    @property
    def faults(self) -> list[str]:
        """Empty only if nothing failed, and all that was asked for ran."""
        failed = with_status(self.results, "failed")
        first = [f"{len(failed)} failed; the first is {failed[0]}"] if failed else []
        return first + self.unchecked


def has_run(results: Iterable[Result]) -> bool:
    return any(result.status != "skipped" for result in results)


def generate(names: Sequence[str], dialect: Dialect, must_fail: bool) -> list[AnyVector]:
    """With no names: sessions of every pattern in the catalogue, or a sample of must-fail cases."""
    if must_fail and not names:
        return list(must_fail_sample(dialect))
    names = names or [pattern.name for pattern in patterns_from([], dialect)]
    protocols = [protocol_from(name, dialect) for name in names]
    if lacking := [protocol.argument for protocol in protocols if protocol.vectors is None]:
        raise BadInputError(f"{lacking[0]} can be analysed, but there are no vectors of it")
    makers = [protocol.vectors for protocol in protocols if protocol.vectors]
    if must_fail:
        return list(must_fail_vectors(makers))
    each = progress(makers, len(makers), "Generating")
    return [vector for maker in each for vector in maker.sessions()]


def check_files(
    paths: Sequence[Path],
    dialect: Dialect | None,
    target_name: str,
    patterns: Sequence[str],
    is_independent: bool,
) -> Checked:
    """With `patterns`, only their sessions."""
    if is_independent and target_name not in CHIPS:
        raise BadInputError(f"--independent is for the targets {', '.join(CHIPS)}")
    target = CHIPS[target_name].independent if is_independent else TARGETS[target_name]
    names = {pattern_from(name).name for name in patterns}

    def is_chosen(vector: AnyVector | None) -> bool:
        return not names or (isinstance(vector, Vector) and vector.pattern_name in names)

    files = [(path, load_vectors(path)) for path in paths]
    results: list[Result] = []
    unchecked = []
    hints = [note] if (note := target_note(target)) else []
    for path, file in files:
        numbered = enumerate(file.vectors, start=1)
        chosen = {number: vector for number, vector in numbered if is_chosen(vector)}
        used = dialect or file.own_dialect
        checks = check_vectors(str(path), chosen, used, target)
        found = list(progress(checks, len(chosen), f"Checking on {target.name}"))
        results += found
        if not has_run(found):
            why = f"; the first is skipped as {found[0].reason}" if found else ""
            unchecked.append(f"{path}: no vector was checked{why}")
        if with_status(found, "failed") and (others := matching_dialects(chosen.values(), used)):
            hints.append(f"{path} does pass with --dialect {' or '.join(others)}")
    for name in sorted(names):
        if not has_run(result for result in results if result.scope.split(" ")[0] == name):
            unchecked.append(f"no vector of {name} was checked")
    return Checked(accounting.with_comparisons_diagnosed(results), hints, unchecked)
