"""The steps of an attack on a key agreement, and the details that they may have."""

from mirrorball.model.steps import Step
from mirrorball_ref.pattern import Role

from .goals import Goal, Property

APP1, APP2 = 3, 4
REPEATED = "repeated-randomness"  # of a 'start' step
# Of a 'forge' step, to say how Mallory makes her ephemeral. With none, it is M.
CANCEL, SAME_SECRET, STOLEN = "cancel", "same-secret", "stolen-ephemeral"
COPIES = {"e": "own-ephemeral", "s": "own-static", "rs": "peer-static"}
OPENING = "opening"  # she opens her commitment, and holds app1 back


def start(
    session: str,
    role: Role,
    party: str | None,
    peer: str | None,
    detail: str | None = None,
    source: str | None = None,
) -> Step:
    return Step(
        action="start",
        session=session,
        role=role,
        party=party,
        peer=peer,
        detail=detail,
        source=source,
    )


def send(session: str, number: int) -> Step:
    return Step(action="send", session=session, message=number)


def deliver(session: str, source: str, number: int) -> Step:
    return Step(action="deliver", session=session, source=source, message=number)


def forge(session: str, number: int, detail: str | None = None, source: str | None = None) -> Step:
    return Step(action="forge", session=session, message=number, detail=detail, source=source)


def leak(detail: str, session: str | None = None, party: str | None = None) -> Step:
    return Step(action="leak", detail=detail, session=session, party=party)


def learn(goal: Goal, session: str, source: str | None = None) -> Step:
    detail = "payload" if goal.property is Property.APP1_SECRECY else "session-key"
    return Step(action="learn", session=session, message=APP1, detail=detail, source=source)
