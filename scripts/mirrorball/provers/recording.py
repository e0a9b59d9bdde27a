"""Keeps out of the ledger what an unsupported or undescribed build of a prover has found."""

from mirrorball.model.results import ProverRun
from mirrorball.support.errors import MissingProgramError

from . import PROVERS
from .entries import unpack
from .interface import OUTPUT, DescribesItsBuild
from .jobs import stated_patches


def require_recordable_build(name: str) -> None:
    """So that nobody waits an hour for results that will be refused."""
    prover = PROVERS[name]
    if not isinstance(prover, DescribesItsBuild):
        return
    if objection := prover.objection(prover.description(), stated_patches(name)):
        raise MissingProgramError(f"cannot record: {objection}")


def objections_to(run: ProverRun) -> list[str]:
    """The run may come from the cache or from a cluster, so its own output is what counts."""
    entry, prover = run.entry, PROVERS[run.entry.prover]
    if not isinstance(prover, DescribesItsBuild):
        return []
    assert run.archive is not None
    if objection := prover.objection(unpack(run.archive)[OUTPUT], entry.patches):
        return [f"{entry.stem} is not recorded: {objection}. Then rerun with --no-cache."]
    return []
