"""Turns an analyst's own question about a pattern into a goal."""

from mirrorball.model.claims import Question
from mirrorball.model.script import Content, Script
from mirrorball.model.steps import PSK_NAMES
from mirrorball.support.errors import BadInputError
from mirrorball_ref.pattern import Role, Token

from .goals import Goal, Leaks, Property, When, make_goal


def goal_for(script: Script, question: Question) -> Goal:
    if question.property not in tuple(Property):
        raise _refusal("property", question.property, list(Property))
    property = Property(question.property)
    if question.is_passive and property is not Property.SECRECY:
        raise BadInputError("a passive attacker forges nothing, so --passive is for secrecy")
    payloads = _payloads(script)
    if question.payload not in payloads:
        raise _refusal("payload", question.payload, list(payloads))
    field = script.field(payloads[question.payload], Content.PAYLOAD)

    # A key that may leak at any time may also leak late.
    times = dict.fromkeys(question.late_leaks, When.LATE) | dict.fromkeys(
        question.leaks, When.EARLY
    )
    for key in times:
        if key not in _keys(script):
            raise _refusal("key", key, _keys(script))
    victim = Goal(field, property, Leaks()).victim()
    names = (f"{role.value}-{key}" for role in (victim, victim.peer) for key in (Token.S, Token.E))
    leaks = Leaks(*(times.get(name, When.NEVER) for name in names))
    psks = [max(times.get(key, When.NEVER) for key in (name, "psk")) for name in PSK_NAMES]
    return make_goal(script, field, property, leaks, question.is_passive, psks)


def _payloads(script: Script) -> dict[str, int]:
    transport = filter(script.is_transport, script.message_numbers)
    by_role = {f"{script.sender(number).value}-transport": number for number in transport}
    return {str(number): number for number in script.message_numbers} | by_role


def _keys(script: Script) -> list[str]:
    pattern = script.pattern
    keys = [
        f"{role.value}-{key}"
        for role in Role
        for key in (Token.S, Token.E)
        if pattern.has_key(role, key)
    ]
    return [*keys, "psk", *PSK_NAMES[: pattern.psk_count]] if pattern.psk_count else keys


def _refusal(what: str, given: str, known: list[str]) -> BadInputError:
    return BadInputError(f"there is no {what} {given[:40]!r} here; choose from {', '.join(known)}")
