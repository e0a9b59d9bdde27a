"""One security statement about one field of one message, under one set of leaks.

proofs/disco/Claims.v says precisely what each means. A goal's name, its sentence, its Coq term, its
Tamarin and ProVerif lemmas and the judge's test are all made from the one value.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from mirrorball.model.script import Content, Field, Script
from mirrorball.model.steps import PSK_NAMES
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
    # When each psk may leak, if they are not all alike. `leaks.psk` is then NEVER.
    psks: tuple[When, ...] = ()
    # Whether it covers only what is sent after a transport message has been received.
    after_receiving: bool = False

    def victim(self) -> Role:
        return self.field.sender if self.property is Property.SECRECY else self.field.sender.peer

    def psk_leak(self, index: int) -> When:
        """A psk that is mixed in after the field goes with none of those before it."""
        if not self.psks:
            return self.leaks.psk
        return self.psks[index] if index < len(self.psks) else When.NEVER

    def leaked(self) -> dict[str, When]:
        """The keys that may leak, as members of Leaks or as PSK_NAMES."""
        times = self.leaks._asdict() | dict(zip(PSK_NAMES, self.psks, strict=False))
        return {key: when for key, when in times.items() if when}

    def leaks_within(self, other: "Goal") -> bool:
        if not self.psks and not other.psks:
            return self.leaks.within(other.leaks)
        psks = range(len(self.psks or other.psks))
        are_psks_within = all(self.psk_leak(index) <= other.psk_leak(index) for index in psks)
        return are_psks_within and self.leaks._replace(psk=When.NEVER).within(other.leaks)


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
    script: Script,
    field: Field,
    property: Property,
    leaks: Leaks,
    is_passive: bool = False,
    psks: Sequence[When] = (),
    after_receiving: bool = False,
) -> Goal:
    """A key that is not in play cannot matter, so goals that differ only there are one.

    `psks` has a time for each of the pattern's psks, in place of the one in `leaks`.
    """
    own_psks = tuple(psks[: script.psks_before(field)])
    if own_psks:
        are_alike = len(set(own_psks)) == 1
        leaks = leaks._replace(psk=own_psks[0] if are_alike else When.NEVER)
        own_psks = () if are_alike else own_psks
    victim = Goal(field, property, leaks).victim()
    in_play = set(keys_in_play(script, field, victim))
    kept = Leaks(**{key: when for key, when in leaks._asdict().items() if key in in_play})
    is_passive = is_passive and "peer_ephemeral" in in_play
    return Goal(field, property, kept, is_passive, own_psks, after_receiving)


def can_wait(script: Script, field: Field, property: Property) -> bool:
    """Whether a goal about this can be limited to what is sent after receiving."""
    is_two_way = len(script.transport_numbers) == 2
    return property is Property.SECRECY and script.is_transport(field.message) and is_two_way


def key_name(key: str, victim: Role) -> str:
    """A key of `Goal.leaked`, as a reader of the pattern would call it."""
    if key.endswith("psk"):
        return key.replace("-", " ")
    side, kind = key.split("_")
    return f"{(victim if side == 'own' else victim.peer).value}'s {kind[0]}"


def describe_leaks(goal: Goal) -> str:
    named = [
        f"{key_name(key, goal.victim())}{' (late)' if when is When.LATE else ''}"
        for key, when in goal.leaked().items()
    ]
    return " + ".join(named) or "no leak"


def describe_goal(goal: Goal) -> str:
    what = "static key" if goal.field.content is Content.S else "payload"
    attacker = "a passive" if goal.is_passive else "an active"
    what += " sent after receiving" * goal.after_receiving
    return (
        f"{goal.property} of the {what} in message {goal.field.message}, against {attacker} "
        f"attacker with {describe_leaks(goal)}"
    )


_SHORT_NAMES = dict(zip(Leaks._fields, ("s", "e", "rs", "re", "psk"), strict=True))
_SHORT_NAMES |= {name: name.replace("-", "_") for name in PSK_NAMES}
_PROPERTIES = {each.replace("-", "_"): each for each in Property}
_GOAL_NAME = re.compile(rf"m(\d\d?)(_static)?_({'|'.join(_PROPERTIES)})(_passive)?(\w*)", re.ASCII)
_LEAK = re.compile(rf"_({'|'.join(_SHORT_NAMES.values())})(_late)?(?![a-z])")


def goal_name(goal: Goal) -> str:
    """An identifier for the provers, such as m2_secrecy_passive_s_rs.

    It lists the keys that may leak by their Noise names at the victim; `late` follows a key
    that may leak only afterwards.
    """
    parts = [f"m{goal.field.message}"]
    if goal.field.content is Content.S:
        parts.append("static")
    parts.append(goal.property.replace("-", "_"))
    if goal.is_passive:
        parts.append("passive")
    for key, when in goal.leaked().items():
        parts.append(f"{_SHORT_NAMES[key]}_late" if when is When.LATE else _SHORT_NAMES[key])
    if goal.after_receiving:
        parts.append("after_receiving")
    return "_".join(parts)


def named_goal(script: Script, name: str) -> Goal | None:
    """The goal to which `goal_name` gives this name."""
    match = _GOAL_NAME.fullmatch(name)
    if not match or int(match[1]) not in script.message_numbers:
        return None
    content, property = Content.S if match[2] else Content.PAYLOAD, _PROPERTIES[match[3]]
    field = next((f for f in script.fields(int(match[1])) if f.content is content), None)
    if field is None or ((match[2] or match[4]) and property is not Property.SECRECY):
        return None
    listed = {short: When.LATE if late else When.EARLY for short, late in _LEAK.findall(match[5])}
    times = [listed.get(short, When.NEVER) for short in _SHORT_NAMES.values()]
    leaks, psks = Leaks(*times[: len(Leaks._fields)]), times[len(Leaks._fields) :]
    waits = name.endswith("_after_receiving") and can_wait(script, field, property)
    goal = make_goal(
        script, field, property, leaks, bool(match[4]), psks if any(psks) else (), waits
    )
    return goal if goal_name(goal) == name else None
