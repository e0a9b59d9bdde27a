"""The attacks worth trying in a mode, beside those of the ordered one."""

from collections.abc import Iterator
from typing import assert_never

from mirrorball.families.noise import plans as usual
from mirrorball.families.noise.goals import Goal, Property
from mirrorball.families.noise.script import Script
from mirrorball.model.steps import Step
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .goals import Exposure, TransportGoal, absorbs_messages, can_send_at_once


class _Moves:
    """The steps that concern one transport message, in an honest pair of sessions."""

    def __init__(self, script: Script, number: int) -> None:
        sender = script.sender(number)
        source, target = (usual.session_of(script, role) for role in (sender, sender.peer))
        self.handshake = usual.relay(script, len(script.pattern.messages))
        self.send = Step(action="send", session=source, message=number)
        self.deliver = Step(action="deliver", session=target, source=source, message=number)
        self.forge = Step(action="forge", session=target, message=number)
        self.learn = Step(action="learn", session=source, message=number, detail="payload")
        self.leak = Step(action="leak", session=source, detail="state")
        self.rekeys = [Step(action="rekey", session=each, role=sender) for each in (source, target)]

    def sending(self, detail: str) -> Step:
        return self.send.model_copy(update={"detail": detail})


def plans(script: Script, mode: Mode, goal: Goal) -> Iterator[list[Step]]:
    if isinstance(goal, TransportGoal):
        yield from _on_transport(script, mode, goal)
    yield from usual.plans(script, goal)


def _on_transport(script: Script, mode: Mode, goal: TransportGoal) -> Iterator[list[Step]]:
    moves = _Moves(script, goal.field.message)
    if goal.property is Property.SECRECY:
        yield [*moves.handshake, *_with_a_leak(moves, goal.exposure, script, mode), moves.learn]
        if can_send_at_once(script, mode) and not goal.takes_turns:
            yield sending_at_once(script, goal.field.sender)[:-2]
        return
    if goal.property is Property.NO_REPLAY:
        yield [*moves.handshake, moves.send, moves.deliver, moves.deliver]
    if goal.exposure is Exposure.BEFORE_A_REKEY:
        yield [*moves.handshake, moves.leak, *moves.rekeys, moves.forge]


def _with_a_leak(moves: _Moves, exposure: Exposure, script: Script, mode: Mode) -> list[Step]:
    # A state that has absorbed a payload gives it up only to a guess.
    send = moves.sending("short") if absorbs_messages(script, mode) else moves.send
    match exposure:
        case Exposure.AFTER_A_REKEY:
            return [send, moves.deliver, *moves.rekeys, moves.leak]
        case Exposure.AFTERWARDS:
            # The guess is tested against a ratchet, and in half-duplex Disco need not have split.
            lacks_ratchet = mode is Mode.HALF_DUPLEX and absorbs_messages(script, mode)
            return [*(moves.rekeys if lacks_ratchet else []), send, moves.deliver, moves.leak]
        case Exposure.BEFORE_A_REKEY:
            return [moves.leak, *moves.rekeys, moves.send]
        case _:
            assert_never(exposure)


def sending_at_once(script: Script, victim: Role) -> list[Step]:
    """Mallory XORs the two messages, one with a payload that she knows, and then delivers both."""
    by_sender = {script.sender(n): _Moves(script, n) for n in script.transport_numbers}
    own, other = by_sender[victim], by_sender[victim.peer]
    learn = own.learn.model_copy(update={"source": other.send.session})
    return [*own.handshake, own.send, other.sending("chosen"), learn, own.deliver, other.deliver]
