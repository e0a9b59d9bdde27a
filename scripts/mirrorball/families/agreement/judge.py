"""Decides, from what the honest parties really saw, whether a run breaks a goal."""

from typing import assert_never

from .goals import P1, Goal, Property
from .network import APP1, APP2, JkaNetwork, Session


def violation(network: JkaNetwork, goal: Goal) -> str | None:
    accepts = goal.property in (Property.AGREEMENT, Property.NO_REPLAY)
    number = APP2 if accepts and goal.victim is P1 else APP1
    for victim in network.sessions.values():
        is_concerned = victim.role is goal.victim and number in victim.times
        if is_concerned and _is_covered(network, goal, victim, number):
            found = _harm(network, goal.property, victim, number)
            if found:
                return found
    return None


def _is_covered(network: JkaNetwork, goal: Goal, victim: Session, number: int) -> bool:
    """Whether everything that befell the victim's keys is within the goal's threat."""
    threat, ephemeral = goal.threat, victim.ephemeral.public
    # E2 is message 2. E1 is message 1 or, if committed to, the start of message 3.
    e1_index = 2 if network.variant.is_committed else 0
    index = 1 if victim.role is P1 else e1_index
    received = victim.messages[index][: len(ephemeral)]
    keys = {
        "s": victim.seen.statics[victim.role],
        "rs": victim.seen.statics[victim.role.peer],
        "e": ephemeral,
        "re": received,
    }
    if goal.property not in (Property.KEY_UNIQUENESS, Property.NO_UNKNOWN_KEY_SHARE):
        views = [network.sessions[name].view for name in network.revealed]
        if not victim.has_honest_peer or victim.view in views or (views and not threat.reveals):
            return False
    if not threat.guards_re:
        keys = {name: key for name, key in keys.items() if name != "re"}
    for name, key in keys.items():
        if key in network.leak_times and name not in threat.early:
            is_late = network.leak_times[key] > victim.times[number]
            if not (is_late and name in threat.late):
                return False
    honest = [session.ephemeral.public for session in network.sessions.values()]
    return (
        (ephemeral not in network.exposed or "exposed" in threat.early)
        and (honest.count(ephemeral) == 1 or "repeated" in threat.early)
        and (received in honest or not threat.is_passive)
    )


def _harm(network: JkaNetwork, property: Property, victim: Session, number: int) -> str | None:
    key = victim.party.session_key
    alike = [
        session
        for session in network.sessions.values()
        if session is not victim and number in session.times and session.party.session_key == key
    ]
    twins = [session for session in alike if session.role is victim.role]
    peers = [session for session in alike if session.seen.statics == victim.seen.statics]
    app = f"app{number - 2}"

    def unmatched() -> str | None:
        senders = [
            each for each in alike if each.view == victim.view and each.role is not victim.role
        ]
        is_sent = any(each.payloads[number] == victim.payloads[number] for each in senders)
        return None if is_sent else f"{victim.name} accepted an {app} that no matching run sent"

    def repeated() -> str | None:
        return f"{victim.name} and {twins[0].name} share a key, and so an {app}" if twins else None

    def accepted_twice() -> str | None:
        is_same = any(each.payloads[number] == victim.payloads[number] for each in twins)
        return repeated() if is_same else None

    match property:
        case Property.KEY_SECRECY:
            has_key = network.learned.get((victim.name, "session-key")) == key
            return f"Mallory has {victim.name}'s session key" if has_key else None
        case Property.APP1_SECRECY:
            has_app1 = network.learned.get((victim.name, "payload")) == victim.payloads[APP1]
            return f"Mallory has {victim.name}'s app1" if has_app1 else None
        case Property.AGREEMENT:
            return unmatched()
        case Property.NO_REPLAY:
            return unmatched() or accepted_twice()
        case Property.KEY_UNIQUENESS:
            return repeated()
        case Property.NO_UNKNOWN_KEY_SHARE:
            harm = f"{victim.name} shares its key with a run between other parties"
            return harm if len(peers) < len(alike) else None
        case _:
            assert_never(property)
