"""Sums up, for each target, the checks of the implementations: vectors, proofs and audits."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from mirrorball.model.claims import Verdict
from mirrorball.support.wording import counted
from mirrorball.workflows.verify import Verification

from .audit_status import BuildStatus
from .contents import Contents
from .vector_status import BatchResult


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Check:
    outcome: Outcome
    detail: str = ""


@dataclass(frozen=True)
class TargetChecks:
    """None is a check that this target does not have."""

    vectors: Check | None
    proofs: Check | None
    audit: Check | None


def _vectors(batches: Sequence[BatchResult]) -> Check:
    passed = sum(batch.passed for batch in batches)
    if failed := sum(len(batch.failures) for batch in batches):
        return Check(Outcome.FAILED, f"{failed:,} of {passed + failed:,}")
    if not passed or any(batch.absence for batch in batches):
        return Check(Outcome.NOT_RUN)
    sample = ", a sample" if any(batch.is_sample for batch in batches) else ""
    skipped = sum(batch.skipped for batch in batches)
    left_out = f"; {skipped:,} skipped" if skipped else ""
    return Check(Outcome.PASSED, counted(passed, "vector") + sample + left_out)


def _proofs(proof: Verification) -> Check:
    if not proof.results:
        return Check(Outcome.NOT_RUN)
    if unproved := sum(result.verdict is not Verdict.HOLDS for result in proof.results):
        return Check(Outcome.FAILED, counted(unproved, "routine"))
    left_out = f"; {len(proof.skipped)} not run" if proof.skipped else ""
    return Check(Outcome.PASSED, counted(len(proof.results), "routine") + left_out)


def audit_check(build: BuildStatus) -> Check:
    if build.faults:
        return Check(Outcome.FAILED)
    if not build.audit:
        return Check(Outcome.NOT_RUN)
    return Check(Outcome.PASSED, counted(len(build.audit.functions), "function"))


def checks_by_target(contents: Contents) -> dict[str, TargetChecks]:
    vectors = {
        target: _vectors([batch for batch in contents.vectors if batch.target == target])
        for target in dict.fromkeys(batch.target for batch in contents.vectors)
    }
    proofs = {proof.target: _proofs(proof) for proof in contents.proofs}
    audits = {build.name: audit_check(build) for build in contents.audits}
    return {
        name: TargetChecks(vectors.get(name), proofs.get(name), audits.get(name))
        for name in vectors | proofs | audits
    }
