"""Collects the attacks that `mirrorball attack` shows for a protocol."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from mirrorball.families.agreement import late_identity
from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.families.lookup import claim_from
from mirrorball.families.noise.probes import successful_probes
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.steps import Execution
from mirrorball.protocol import Protocol
from mirrorball_ref.pattern import Role


@dataclass
class Exhibit:
    names: list[str]  # the claims that it breaks
    description: str
    execution: Execution
    goal: Any = None  # None for an attack outside the claims


def side_attacks(protocol: Protocol[Any], seed: bytes) -> dict[str, Iterator[Exhibit]]:
    """Attacks that are about no claim, by the name that asks for them."""

    def probes(disco: DiscoProtocol, role: Role) -> Iterator[Exhibit]:
        for probe, execution in successful_probes(disco.script, role, seed):
            yield Exhibit([f"{role.value}-candidates"], str(probe), execution)

    def late_s1(jka: JkaProtocol) -> Iterator[Exhibit]:
        description = "a responder that, unlike the reference, learns S1 after it has sent E2"
        execution = late_identity.late_identity_attack(jka.variant, seed)
        yield Exhibit([late_identity.NAME], description, execution)

    if isinstance(protocol, DiscoProtocol):
        known = filter(protocol.script.pattern.is_known_beforehand, Role)
        return {f"{role.value}-candidates": probes(protocol, role) for role in known}
    if isinstance(protocol, JkaProtocol) and protocol.variant.coefficients:
        return {late_identity.NAME: late_s1(protocol)}
    return {}


def exhibits(
    protocol: Protocol[Any], name: str | None, seed: bytes, every_way: bool
) -> list[Exhibit]:
    """`name` is a claim, a goal or a side attack. With none, an attack on each broken claim."""
    limit = None if every_way else 1
    sides = side_attacks(protocol, seed)
    if name in sides:
        return list(islice(sides[name], limit))
    if name is None:
        targets = {claim.id: claim.goals for claim in protocol.claims}
    elif goal := protocol.find_goal(name):
        targets = {name: (goal,)}
    else:
        targets = {name: claim_from(protocol, name).goals}

    distinct: dict[object, Exhibit] = {}
    for target, goals in targets.items():
        attacks = ((goal, attack) for goal in goals for attack in protocol.attacks(goal, seed))
        for goal, found in islice(attacks, limit):
            attack = protocol.without_needless_leaks(goal, found, seed)
            exhibit = Exhibit([], protocol.describe(goal), attack, goal)
            names = distinct.setdefault(tuple(attack.steps), exhibit).names
            names += [target] * (target not in names)
    extras = [] if name else [e for found in sides.values() for e in islice(found, limit)]
    return [*distinct.values(), *extras]
