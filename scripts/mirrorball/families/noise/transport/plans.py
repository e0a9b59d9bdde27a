"""The attacks worth trying in a mode, beside those of the ordered one."""

from collections.abc import Iterator
from typing import assert_never

from mirrorball.families.noise import plans as usual
from mirrorball.families.noise.goals import Goal, Property
from mirrorball.model.script import Script
from mirrorball.model.steps import Step
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .goals import Hazard, absorbs_messages, hazard_of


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
    number = goal.field.message
    if hazard := hazard_of(goal):
        yield _against(hazard, script, mode, goal)
    elif goal.property is Property.NO_REPLAY and script.is_transport(number):
        honest = usual.relay(script, number)
        yield [*honest, honest[-1]]
    yield from usual.plans(script, goal)


def _against(hazard: Hazard, script: Script, mode: Mode, goal: Goal) -> list[Step]:
    moves = _Moves(script, goal.field.message)
    # A state that has absorbed a payload gives it up only to a guess.
    send = moves.sending("short") if absorbs_messages(script, mode) else moves.send
    match hazard:
        case Hazard.LEAK_AFTER_REKEY:
            rest = [send, moves.deliver, *moves.rekeys, moves.leak, moves.learn]
        case Hazard.LEAK_WITHOUT_REKEY:
            # The guess is tested against a ratchet, and in half-duplex Disco need not have split.
            lacks_ratchet = mode is Mode.HALF_DUPLEX and absorbs_messages(script, mode)
            first = moves.rekeys if lacks_ratchet else []
            rest = [*first, send, moves.deliver, moves.leak, moves.learn]
        case Hazard.LEAK_BEFORE_REKEY if goal.property is Property.SECRECY:
            rest = [moves.leak, *moves.rekeys, moves.send, moves.learn]
        case Hazard.LEAK_BEFORE_REKEY:
            rest = [moves.leak, *moves.rekeys, moves.forge]
        case Hazard.SENT_AT_ONCE:
            return sending_at_once(script, goal.field.sender)[:-2]
        case _:
            assert_never(hazard)
    return [*moves.handshake, *rest]


def sending_at_once(script: Script, victim: Role) -> list[Step]:
    """Mallory XORs the two messages, one with a payload that she knows, and then delivers both."""
    by_sender = {script.sender(n): _Moves(script, n) for n in script.transport_numbers}
    own, other = by_sender[victim], by_sender[victim.peer]
    learn = own.learn.model_copy(update={"source": other.send.session})
    return [*own.handshake, own.send, other.sending("chosen"), learn, own.deliver, other.deliver]
