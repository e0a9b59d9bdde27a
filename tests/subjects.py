"""Short ways for tests to name what they analyse."""

import os

from mirrorball.families.lookup import protocol_from
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.analysis import Analysis
from mirrorball.provers.entries import Ledger
from mirrorball.provers.results import recorded_results
from mirrorball.workflows.groundwork import lay_groundwork
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.notation import parse_pattern

IS_LONG_RUN = bool(os.environ.get("MIRRORBALL_LONG"))


def protocol(name, dialect="spec"):
    """A name, or a pattern with semicolons for line breaks."""
    if "->" in name:
        return DiscoProtocol(parse_pattern(name.replace(";", "\n")), DIALECTS[dialect])
    return protocol_from(name, DIALECTS[dialect])


def analysed(name, dialect="spec"):
    return Analysis(lay_groundwork(protocol(name, dialect), with_coq=True), [])


def from_ledger(groundwork, provers=("tamarin", "proverif")):
    found = [recorded_results(groundwork.protocol, prover, Ledger()) for prover in provers]
    assert all(found), "the ledger is stale: run `mirrorball prove --record`"
    return Analysis(groundwork, found)


def goal_of(subject, claim_id):
    return next(claim for claim in subject.claims if claim.id == claim_id).goals[0]
