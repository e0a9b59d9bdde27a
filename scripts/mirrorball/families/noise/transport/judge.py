"""Decides whether a run breaks a goal about transport. It follows proofs/transport/Claims.v."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import assert_never

from mirrorball.families.noise import judge
from mirrorball.families.noise.goals import Goal, Property
from mirrorball.families.noise.network import Session
from mirrorball.families.noise.script import Field
from mirrorball_ref.pattern import Role

from .attacker import Message, Rekey
from .goals import Exposure, TransportGoal
from .network import Act, ModeNetwork, StateLeak

_Said = tuple[Role, int, bytes]  # a message's sender, nonce and payload


def harms(network: ModeNetwork, goal: Goal) -> Iterator[judge.Harm]:
    if not isinstance(goal, TransportGoal):
        yield from judge.harms(network, goal)
        return
    for act, (sender, _, _) in _messages(network.acts):
        if sender is goal.field.sender and act.session.role is goal.victim():
            if goal.property is Property.SECRECY:
                what = judge.disclosure(network, goal, act.session)
            else:
                what = _deception(network, goal, act)
            if what:
                yield judge.Harm(what, next(_unmet_premises(network, goal, act), None))


def collision(network: ModeNetwork, goal: Goal) -> str | None:
    """What has gone wrong for two parties that sent at once."""
    refusers, found = network.refusers, []
    if refusers:
        found.append(f"{' and '.join(each.name for each in refusers)} refuse an honest message")
    if refusers and all(map(network.has_ended, refusers)):
        found.append("their channels have ended")
    senders = (each for each in network.sessions.values() if each.role is goal.field.sender)
    found += filter(None, (judge.disclosure(network, goal, each) for each in senders))
    return ", and ".join(found) or None


def _messages(acts: Sequence[Act]) -> Iterator[tuple[Act, _Said]]:
    for act in acts:
        if isinstance(act.action, Message):
            yield act, (act.action.sender, act.action.nonce, act.payload)


def _unmet_premises(network: ModeNetwork, goal: TransportGoal, victim: Act) -> Iterator[str]:
    """Every session counts here as one of the victim's channel, so too few runs are covered."""
    if goal.takes_turns and _has_collision(network):
        yield "the parties sent at once"
    for act in network.acts:
        if isinstance(act.action, StateLeak) and not _may_leak(network, goal, victim, act):
            yield f"{act.session.name}'s state leaked at a time that the goal does not allow"
    yield from judge.unmet_premises(network, goal, victim.session, victim.time)


def _has_collision(network: ModeNetwork) -> bool:
    return any(
        nonce == other_nonce and one is not other and network.share_a_state(one, other)
        for (_, (one, nonce, _)), (_, (other, other_nonce, _)) in combinations(
            _messages(network.acts), 2
        )
    )


def _may_leak(network: ModeNetwork, goal: TransportGoal, victim: Act, leak: Act) -> bool:
    def rekeys(act: Act) -> int:
        senders = (each.action.sender for each in act.past if isinstance(each.action, Rekey))
        return sum(network.share_a_state(goal.field.sender, sender) for sender in senders)

    match goal.exposure:
        case Exposure.AFTER_A_REKEY:
            return rekeys(leak) > rekeys(victim)
        case Exposure.AFTERWARDS:
            return victim.action in [each.action for each in leak.past]
        case Exposure.BEFORE_A_REKEY:
            return rekeys(leak) < rekeys(victim)
        case _:
            assert_never(goal.exposure)


def _handshake(network: ModeNetwork, session: Session) -> dict[Field, bytes]:
    is_transport = network.script.is_transport
    return {field: its for field, its in session.view.items() if not is_transport(field.message)}


def _conversation(network: ModeNetwork, sender: Role, act: Act) -> list[_Said]:
    """The message and, in a mode without nonces, those that its state has seen before it."""
    acts = [act] if network.mode.has_nonces else [*act.past, act]
    return [said for _, said in _messages(acts) if network.share_a_state(sender, said[0])]


def _deception(network: ModeNetwork, goal: Goal, victim: Act) -> str | None:
    def transcript(act: Act) -> object:
        return _handshake(network, act.session), _conversation(network, goal.field.sender, act)

    earlier = (act for act, said in _messages(network.acts) if said[0] is goal.field.sender)
    alike = [
        act.session
        for act in earlier
        if act.time < victim.time and transcript(act) == transcript(victim)
    ]
    senders = [session for session in alike if session.role is goal.field.sender]
    takers = [session for session in alike if session.role is not goal.field.sender]
    if not senders:
        return judge.forgery(goal, victim.session)
    if goal.property is Property.NO_REPLAY and takers:
        first = "it" if takers[0] is victim.session else takers[0].name
        accepted = f"{victim.session.name} accepted payload {goal.field.message}"
        return f"{accepted}, which {first} had already accepted"
    return judge.reflection(network, goal, victim.session, senders)
