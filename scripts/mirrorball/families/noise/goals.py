"""One security statement about one field of one message, under one set of leaks.

proofs/disco/Claims.v says precisely what each means; the Tamarin and ProVerif models and the
judge of attacks render the same definitions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from mirrorball.model.script import Content, Field, Script
from mirrorball_ref.pattern import Role


class Property(StrEnum):
    SECRECY = "secrecy"
    AUTHENTICATION = "authentication"
    NO_REPLAY = "no-replay"
    NO_REFLECTION = "no-reflection"


class When(IntEnum):
    """When a key may leak, measured from the victim's sending or accepting of the field."""

    NEVER = 0
    LATE = 1
    EARLY = 2


class Leaks(NamedTuple):
    """The keys of the victim's session. Every other key may leak at any time."""

    own_static: When = When.NEVER
    own_ephemeral: When = When.NEVER
    peer_static: When = When.NEVER
    peer_ephemeral: When = When.NEVER
    psk: When = When.NEVER

    @property
    def has_ephemeral(self) -> bool:
        return bool(self.own_ephemeral or self.peer_ephemeral)

    def within(self, other: "Leaks") -> bool:
        return all(mine <= theirs for mine, theirs in zip(self, other, strict=True))


@dataclass(frozen=True)
class Goal:
    field: Field
    property: Property
    leaks: Leaks
    # A passive attacker lets the victim receive only an honest ephemeral key.
    is_passive: bool = False

    def victim(self) -> Role:
        return self.field.sender if self.property is Property.SECRECY else self.field.sender.peer


def keys_in_play(script: Script, field: Field, victim: Role) -> Iterator[str]:
    """The members of Leaks that name a key which the victim's session has by then."""
    keys = script.keys_before(field)
    for side, owner in (("own", victim), ("peer", victim.peer)):
        for name, content in (("static", Content.S), ("ephemeral", Content.E)):
            if (owner, content) in keys:
                yield f"{side}_{name}"
    if script.psks_before(field):
        yield "psk"


def make_goal(
    script: Script, field: Field, property: Property, leaks: Leaks, is_passive: bool = False
) -> Goal:
    """A key that is not in play cannot matter, so goals that differ only there are one."""
    victim = Goal(field, property, leaks).victim()
    in_play = set(keys_in_play(script, field, victim))
    kept = Leaks(**{key: when for key, when in leaks._asdict().items() if key in in_play})
    return Goal(field, property, kept, is_passive and "peer_ephemeral" in in_play)


def key_name(key: str, victim: Role) -> str:
    """A member of Leaks, as a reader of the pattern would call it."""
    if key == "psk":
        return "psk"
    side, kind = key.split("_")
    return f"{(victim if side == 'own' else victim.peer).value}'s {kind[0]}"


def describe_leaks(leaks: Leaks, victim: Role) -> str:
    named = [
        f"{key_name(key, victim)}{' (late)' if when is When.LATE else ''}"
        for key, when in leaks._asdict().items()
        if when
    ]
    return " + ".join(named) or "no leak"


def describe_goal(goal: Goal) -> str:
    what = "static key" if goal.field.content is Content.S else "payload"
    attacker = "a passive" if goal.is_passive else "an active"
    return (
        f"{goal.property} of the {what} in message {goal.field.message}, against {attacker} "
        f"attacker with {describe_leaks(goal.leaks, goal.victim())}"
    )


def goal_name(goal: Goal) -> str:
    """An identifier for the provers, such as m2_secrecy_passive_s_rs.

    It lists the keys that may leak by their Noise names at the victim; `late` follows a key
    that may leak only afterwards.
    """
    short = dict(zip(Leaks._fields, ("s", "e", "rs", "re", "psk"), strict=True))
    parts = [f"m{goal.field.message}"]
    if goal.field.content is Content.S:
        parts.append("static")
    parts.append(goal.property.replace("-", "_"))
    if goal.is_passive:
        parts.append("passive")
    for key, when in goal.leaks._asdict().items():
        if when is not When.NEVER:
            parts.append(f"{short[key]}_late" if when is When.LATE else short[key])
    return "_".join(parts)
