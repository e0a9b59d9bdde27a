"""Reads the grades of Noise sections 7.7 and 7.8 off the verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass

from mirrorball.model.claims import Verdict
from mirrorball.model.script import Content, Script
from mirrorball_ref.pattern import Role

from .claims import (
    DESTINATION_GRADES,
    HIDING_LEVELS,
    SOURCE_GRADES,
    hiding_claim_id,
    payload_claim_id,
)
from .probes import successful_probes


@dataclass(frozen=True)
class Grades:
    source: int
    destination: int
    is_exact: bool  # or else a higher grade is unknown, and these are lower bounds


def payload_grades(verdicts: Mapping[str, Verdict], message: int, with_psk: bool = False) -> Grades:
    best, is_exact = [], True
    for name, grades in (("source", SOURCE_GRADES), ("destination", DESTINATION_GRADES)):
        found = {g: verdicts[payload_claim_id(message, f"{name}-{g}", with_psk)] for g in grades}
        best.append(max((g for g in grades if found[g] is Verdict.HOLDS), default=0))
        is_exact &= all(found[g] is Verdict.BROKEN for g in grades if g > best[-1])
    return Grades(best[0], best[1], is_exact)


@dataclass(frozen=True)
class Hiding:
    grade: int | None
    description: str


def identity_hiding(script: Script, verdicts: Mapping[str, Verdict], role: Role) -> Hiding | None:
    field = script.key_field(role, Content.S)
    if field is None:
        return None
    if field.message == 0:
        probe = next((probe for probe, _ in successful_probes(script, role)), None)
        if probe is None:
            return Hiding(None, "not sent; no candidate check was found, which proves nothing")
        return Hiding(probe.grade, f"not sent, but {probe}")
    found = [verdicts[hiding_claim_id(role, level)] for level in HIDING_LEVELS]
    if Verdict.UNKNOWN in found:
        return Hiding(None, "unknown")
    passive, active, forward = (verdict is Verdict.HOLDS for verdict in found)
    if forward:
        return Hiding(8, "encrypted, with forward secrecy, to an authenticated peer")
    if passive and active:
        return Hiding(6, "encrypted to a known peer, with weak forward secrecy")
    if active:
        return Hiding(4, "encrypted to the peer's static key, without forward secrecy")
    if passive:
        grade = 2 if role is Role.INITIATOR else 1
        return Hiding(grade, "encrypted, with forward secrecy, but to an anonymous peer")
    return Hiding(0, "readable by an eavesdropper")
