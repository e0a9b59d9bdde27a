"""Decides whether a run breaks a goal about transport. It follows proofs/transport/Claims.v."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import assert_never

from mirrorball.families.noise import judge
from mirrorball.families.noise.goals import Goal, Property
from mirrorball.families.noise.network import Session
from mirrorball.model.script import Field
from mirrorball_ref.pattern import Role

from .attacker import Message, Rekey
from .goals import Exposure, exposure_of, takes_turns
from .network import Act, ModeNetwork, StateLeak

_Said = tuple[Role, int, bytes]  # a message's sender, nonce and payload


def violation(network: ModeNetwork, goal: Goal) -> str | None:
    if not network.script.is_transport(goal.field.message):
        return judge.violation(network, goal)
    for act, (sender, _, _) in _messages(network.acts):
        is_concerned = sender is goal.field.sender and act.session.role is goal.victim()
        if is_concerned and _is_covered(network, goal, act):
            if goal.property is Property.SECRECY:
                harm = judge.disclosure(network, goal, act.session)
            else:
                harm = _deception(network, goal, act)
            if harm:
                return harm
    return None


def collision(network: ModeNetwork, goal: Goal) -> str | None:
    """What has gone wrong for two parties that sent at once."""
    refusers, harms = network.refusers, []
    if refusers:
        harms.append(f"{' and '.join(each.name for each in refusers)} refuse an honest message")
    if refusers and all(map(network.has_ended, refusers)):
        harms.append("their channels have ended")
    senders = (each for each in network.sessions.values() if each.role is goal.field.sender)
    harms += filter(None, (judge.disclosure(network, goal, each) for each in senders))
    return ", and ".join(harms) or None


def _messages(acts: Sequence[Act]) -> Iterator[tuple[Act, _Said]]:
    for act in acts:
        if isinstance(act.action, Message):
            yield act, (act.action.sender, act.action.nonce, act.payload)


def _is_covered(network: ModeNetwork, goal: Goal, victim: Act) -> bool:
    """Every session counts here as one of the victim's channel, so too few runs are covered."""
    if takes_turns(network.script, network.mode, goal) and _has_collision(network):
        return False
    leaks = (act for act in network.acts if isinstance(act.action, StateLeak))
    are_permitted = all(_may_leak(network, goal, victim, leak) for leak in leaks)
    return are_permitted and judge.is_covered(network, goal, victim.session, victim.time)


def _has_collision(network: ModeNetwork) -> bool:
    return any(
        nonce == other_nonce and one is not other and network.share_a_state(one, other)
        for (_, (one, nonce, _)), (_, (other, other_nonce, _)) in combinations(
            _messages(network.acts), 2
        )
    )


def _may_leak(network: ModeNetwork, goal: Goal, victim: Act, leak: Act) -> bool:
    def rekeys(act: Act) -> int:
        senders = (each.action.sender for each in act.past if isinstance(each.action, Rekey))
        return sum(network.share_a_state(goal.field.sender, sender) for sender in senders)

    match exposure := exposure_of(goal):
        case Exposure.AFTER_A_REKEY:
            return rekeys(leak) > rekeys(victim)
        case Exposure.AFTERWARDS:
            return victim.action in [each.action for each in leak.past]
        case Exposure.BEFORE_A_REKEY:
            return rekeys(leak) < rekeys(victim)
        case _:
            assert_never(exposure)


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
    return judge.reflection(goal, victim.session, senders)
