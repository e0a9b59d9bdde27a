"""Links a target's field arithmetic, has Coq prove it, and explains what was not proved."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mirrorball.model.claims import Verdict
from mirrorball.support.errors import MissingProgramError
from mirrorball.support.parallel import in_parallel
from mirrorball.support.paths import CORE, PROOFS
from mirrorball.support.programs import COQC
from mirrorball.support.reuse import ResultCache
from mirrorball.targets import SIMULATED
from mirrorball.targets.toolchain import Firmware
from mirrorball.verification.counterexample import Counterexample, find_counterexample
from mirrorball.verification.image import describe, link
from mirrorball.verification.proof import REASONS, Refusal, prove, theorems
from mirrorball.verification.routines import PROCESSORS, Routine


@dataclass(frozen=True)
class RoutineResult:
    routine: str
    verdict: Verdict
    instruction: str | None = None
    reason: str | None = None
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Verification:
    target: str
    results: Sequence[RoutineResult]
    skipped: Sequence[str] = ()
    is_reused: bool = False
    absence: str | None = None  # the missing program, if nothing could be checked

    @property
    def faults(self) -> list[str]:
        unproved = [each.routine for each in self.results if each.verdict is not Verdict.HOLDS]
        return [f"not proved on {self.target}: {', '.join(unproved)}"] if unproved else []


def _explain(
    target: str, image: Firmware, routine: Routine, refusal: Refusal | None
) -> RoutineResult:
    """As for a protocol, `broken` takes an input that really goes wrong."""
    if refusal is None:
        return RoutineResult(routine.symbol, Verdict.HOLDS)
    found = None
    if not routine.is_compiled:
        found = find_counterexample(SIMULATED[target].machine(image), routine)
    return RoutineResult(
        routine.symbol,
        Verdict.BROKEN if found else Verdict.UNKNOWN,
        describe(image, refusal.address) if refusal.address else None,
        REASONS[refusal.reason],
        found,
    )


def verify_target(
    target: str, core: Path = CORE, *, with_ladder: bool = True, may_reuse: bool = True
) -> Verification:
    COQC.require()
    processor, image = PROCESSORS[target], link(target, core)
    routines = [each for each in processor.routines if with_ladder or not each.is_compiled]
    cache: ResultCache[dict[str, Refusal | None]] = ResultCache([PROOFS / "machine"], [COQC])
    question = theorems(processor, routines, image)  # it holds the linked bytes
    reused = cache.find(question) if may_reuse else None
    refusals = reused or prove(processor, routines, image)
    if not reused:
        cache.keep(question, refusals)
    results = [_explain(target, image, each, refusals[each.symbol]) for each in routines]
    skipped = [each.symbol for each in processor.routines if each not in routines]
    return Verification(target, results, skipped, is_reused=bool(reused))


def _verify_field(job: tuple[str, bool]) -> Verification:
    target, may_reuse = job
    try:
        return verify_target(target, with_ladder=False, may_reuse=may_reuse)
    except MissingProgramError as error:
        return Verification(target, [], absence=str(error))


def verify_fields(targets: Sequence[str], may_reuse: bool) -> list[Verification]:
    """For a report, whose time does not allow the ladder. Other targets have no proof."""
    jobs = [(target, may_reuse) for target in targets if target in PROCESSORS]
    return list(in_parallel(_verify_field, jobs))
