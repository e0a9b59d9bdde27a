"""The attacks that Noise's validity rules prevent, run on a pattern that breaks one."""

from collections.abc import Iterator
from dataclasses import replace

from mirrorball.model.steps import Attack, Step
from mirrorball_ref.pattern import Token
from mirrorball_ref.validity import UnsafePatternError

from .goals import Goal, Leaks, Property, When, make_goal
from .plans import DETAILS, party_of, relay, replay, session_of
from .protocol import PatternProtocol
from .script import Content, Field, Script


def prevented_attacks(
    protocol: PatternProtocol, fault: UnsafePatternError, seed: bytes
) -> Iterator[Attack]:
    """Noise 7.3 gives two reasons for its rule: keys that repeat, and properties that are lost."""
    script = protocol.script
    unsafe = script.field(fault.message, Content(fault.field or Content.PAYLOAD))
    # No goal is about an e1 or a ciphertext, so the attacks are on what follows one.
    fields = [
        each
        for each in script.all_fields
        if each.place >= unsafe.place and each.sender is unsafe.sender and each.content in DETAILS
    ]
    names = (fault.reason,)
    for each in fields:
        if each.is_encrypted:
            goal = Goal(each, Property.SECRECY, Leaks())
            execution = protocol.execute(goal, _reuse(script, each), seed)
            if execution.violation:
                description = (
                    f"the claim that {protocol.describe(goal)}. "
                    "Two sessions share a key and a nonce"
                )
                yield Attack(names, description, execution, protocol.labels(execution))
                break
    if fault.missing is not Token.E:
        goal = _lost_goal(script, fields[0], fault.missing)
        if attack := next(protocol.attacks_on(protocol.goal_name(goal), seed), None):
            description = f"{attack.description}. The missing '{fault.missing}' would give that"
            yield replace(attack, names=names, description=description, goal=None)


def _reuse(script: Script, field: Field) -> list[Step]:
    """Two sessions are given the same messages, and Mallory knows the second one's plaintext."""
    sender, number = field.sender, field.message
    first, second = session_of(script, sender), session_of(script, sender, 2)
    is_key = field.content is Content.S
    *again, send = replay(
        script, sender, number, party="Carol" if is_key else party_of(script, sender)
    )
    learn = Step(
        action="learn", session=first, source=second, message=number, detail=DETAILS[field.content]
    )
    chosen = send if is_key else send.model_copy(update={"detail": "chosen"})
    return [*relay(script, number)[:-1], *again, chosen, learn]


def _lost_goal(script: Script, field: Field, missing: Token) -> Goal:
    """Destination 1, which `ee` gives; or 2, which a DH with the recipient's static key gives."""
    is_passive = missing is Token.EE
    peer_static = When.EARLY if is_passive else When.NEVER
    leaks = Leaks(own_static=When.EARLY, peer_static=peer_static, psk=When.EARLY)
    return make_goal(script, field, Property.SECRECY, leaks, is_passive)
