"""What `--require` names: a claim, or any goal."""

from collections.abc import Iterator, Sequence

from mirrorball.families.lookup import claim_from, claims_by_name
from mirrorball.model.analysis import Analysis, Decision
from mirrorball.model.claims import Claim
from mirrorball.protocol import AnyProtocol


def requirement(protocol: AnyProtocol, name: str) -> Claim[str] | None:
    """A goal that belongs to no claim is from now on analysed with the rest."""
    claim = claims_by_name(protocol).get(name)
    return protocol.ask_goal(name) if claim is None and protocol.has_goal(name) else claim


def add_requirements(
    protocols: Sequence[AnyProtocol], required: Sequence[str], each_has_all: bool
) -> None:
    """A name that none of the protocols has is bad input."""
    for name in required:
        lacking = [protocol for protocol in protocols if requirement(protocol, name) is None]
        if lacking and (each_has_all or len(lacking) == len(protocols)):
            claim_from(lacking[0], name)


def decisions_on(
    protocol: AnyProtocol, analysis: Analysis, required: Sequence[str]
) -> Iterator[tuple[str, Decision]]:
    """For those of the names that the protocol has."""
    for name in required:
        if claim := requirement(protocol, name):
            yield name, analysis.decide(claim)
