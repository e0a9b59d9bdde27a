"""Links a target's routines, has Coq prove them, and explains what was not proved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from mirrorball.model.claims import Verdict
from mirrorball.support.errors import MissingProgramError
from mirrorball.support.parallel import in_parallel
from mirrorball.support.paths import CORE, PROOFS
from mirrorball.support.programs import CC, COQC
from mirrorball.support.reuse import ResultCache
from mirrorball.targets import CHIPS
from mirrorball.targets.chip import Chip
from mirrorball.targets.toolchain import SIM, Firmware
from mirrorball.verification.counterexample import Counterexample, find_counterexample
from mirrorball.verification.image import describe, link
from mirrorball.verification.proof import REASONS, Refusal, prove, theorems
from mirrorball.verification.routines import Routine, routines_of

from .verify_callers import CALLERS, CallerFaults, check_callers, link_callers

T = TypeVar("T")
_CALL_BYTES = 4  # of bl, and of call #address


@dataclass(frozen=True)
class RoutineResult:
    routine: str
    verdict: Verdict
    instruction: str | None = None
    reason: str | None = None
    counterexample: Counterexample | None = None
    scope: str | None = None  # the calls that its contract covers


@dataclass(frozen=True)
class Verification:
    target: str
    results: Sequence[RoutineResult]
    skipped: Sequence[str] = ()
    is_reused: bool = False
    absence: str | None = None  # the missing program, if nothing could be checked
    callers: Sequence[str] = ()  # the rows of `bench` whose calls were held against the contracts

    @property
    def faults(self) -> list[str]:
        unproved = [each.routine for each in self.results if each.verdict is not Verdict.HOLDS]
        return [f"not proved on {self.target}: {', '.join(unproved)}"] if unproved else []


def _explain(
    chip: Chip, image: Firmware, routine: Routine, refusal: Refusal | None
) -> RoutineResult:
    """As for a protocol, `broken` takes an input that really goes wrong."""
    if refusal is None:
        return RoutineResult(routine.symbol, Verdict.HOLDS, scope=routine.scope)
    found = None
    if not routine.is_compiled:
        found = find_counterexample(chip.machine(image), routine)
    return RoutineResult(
        routine.symbol,
        Verdict.BROKEN if found else Verdict.UNKNOWN,
        describe(image, refusal.address) if refusal.address else None,
        REASONS[refusal.reason],
        found,
        routine.scope,
    )


def _with_callers(
    results: Sequence[RoutineResult], faults: CallerFaults, image: Firmware
) -> list[RoutineResult]:
    """A theorem about other calls than the core makes is no pass."""

    def revised(result: RoutineResult) -> RoutineResult:
        if not (call := faults.uncovered.get(result.routine)):
            return result
        arguments = ", ".join(f"{value:#x}" for value in call.arguments)
        reason = f"{REASONS['NoContract']}: ({arguments})"
        site = describe(image, call.return_address - _CALL_BYTES)
        return replace(result, verdict=Verdict.UNKNOWN, instruction=site, reason=reason)

    wrong = [RoutineResult(row, Verdict.BROKEN, reason=why) for row, why in faults.wrong.items()]
    return [*map(revised, results), *wrong]


def _answer(question: str, work: Callable[[], T], may_reuse: bool) -> tuple[T, bool]:
    """And whether it was reused."""
    cache: ResultCache[T] = ResultCache([PROOFS / "machine", SIM], [COQC, CC])
    if may_reuse and (reused := cache.find(question)) is not None:
        return reused, True
    cache.keep(question, result := work())
    return result, False


def verify_target(
    target: str, core: Path = CORE, *, with_ladder: bool = True, may_reuse: bool = True
) -> Verification:
    COQC.require()
    chip = CHIPS[target]
    image = link(chip, core)
    routines = [each for each in routines_of(chip) if with_ladder or not each.is_compiled]
    question = theorems(routines, image)  # it holds the linked bytes
    refusals, is_reused = _answer(question, partial(prove, routines, image), may_reuse)
    results = [_explain(chip, image, each, refusals[each.symbol]) for each in routines]
    # After a refusal the command fails anyway, and the code may never return.
    are_callers_run = not any(refusals.values())
    if are_callers_run:
        callers = link_callers(chip, core)
        question = repr((chip.simulator, routines, callers.symbols, callers.segments))
        faults, _ = _answer(question, partial(check_callers, chip, callers, routines), may_reuse)
        results = _with_callers(results, faults, callers)
    skipped = [each.symbol for each in routines_of(chip) if each not in routines]
    return Verification(
        target, results, skipped, is_reused, callers=CALLERS if are_callers_run else ()
    )


def _verify_field(job: tuple[str, bool]) -> Verification:
    target, may_reuse = job
    try:
        return verify_target(target, with_ladder=False, may_reuse=may_reuse)
    except MissingProgramError as error:
        return Verification(target, [], absence=str(error))


def verify_fields(targets: Sequence[str], may_reuse: bool) -> list[Verification]:
    """For a report, whose time does not allow the ladder. Other targets have no proof."""
    jobs = [(target, may_reuse) for target in targets if target in CHIPS and CHIPS[target].proofs]
    return list(in_parallel(_verify_field, jobs))
