"""The lemmas of a pattern's models for Tamarin and ProVerif."""

from collections.abc import Collection
from dataclasses import dataclass

from mirrorball.support.wording import as_sentence
from mirrorball_ref.pattern import Role

from .goals import BREAKS, Goal, Leaks, Property, When, make_goal
from .script import Content, Field, Protection, Script

PRIVATE_KEY_SECRECY = "private_key_secrecy"
STATIC_KEY_SECRECY = "static_key_secrecy"
SESSION_KEY_SECRECY = "session_key_secrecy"
CHANNEL_BINDING = "channel_binding"


def _shown_before(script: Script, field: Field, victim: Role) -> dict[str, str]:
    """Each key and ciphertext, by its name at the victim, and the member of Leaks that has it."""
    shown = {}
    for each in sorted(script.all_fields, key=lambda f: (f.sender is not victim, f.is_ephemeral)):
        if each.place < field.place and each.content is not Content.PAYLOAD:
            prefix, side = ("", "own") if each.sender is victim else ("r", "peer")
            shown[prefix + each.content] = side + ("_ephemeral" if each.is_ephemeral else "_static")
    return shown


def event_keys(script: Script, field: Field, victim: Role) -> list[str]:
    """The keys and ciphertexts that an event about this field lists, by the victim's names."""
    return [*_shown_before(script, field, victim), *(f"psk{index}" for index in range(field.psks))]


def peer_ephemerals(script: Script, field: Field, victim: Role) -> list[str]:
    """Those of them that a passive attacker leaves honest."""
    shown = _shown_before(script, field, victim)
    return [name for name, member in shown.items() if member == "peer_ephemeral"]


def breaks(script: Script) -> list[str]:
    """Only the models of a pattern with a KEM have them. Each is like the leak of one more key."""
    return list(BREAKS) if script.pattern.has_kem else []


def sealed_event(field: Field) -> str:
    return f"{'SealedKey' if field.content is Content.S else 'Sealed'}{field.message}"


@dataclass(frozen=True)
class Lemma:
    goal: Goal
    name: str
    sentence: str
    event: str
    keys: list[str]
    never_leaked: list[str]
    not_leaked_yet: list[str]


def lemma_for(script: Script, goal: Goal, sentence: str) -> Lemma:
    keys = event_keys(script, goal.field, goal.victim())
    shown, leaks = _shown_before(script, goal.field, goal.victim()), goal.leaks._asdict()
    timing = {key: leaks[member] for key, member in shown.items()}
    timing |= {f"psk{index}": goal.psk_leak(index) for index in range(goal.field.psks)}
    timing |= {key: leaks[key] for key in breaks(script)}
    if goal.property is Property.SECRECY:
        event = (
            f"MayReply{goal.field.message}" if goal.after_receiving else sealed_event(goal.field)
        )
        never_leaked = [key for key in timing if timing[key] is When.NEVER]
        not_leaked_yet = [key for key in timing if timing[key] is When.LATE]
    else:  # a leak after a payload is accepted cannot change who sent it
        event, never_leaked = f"Accepted{goal.field.message}", []
        not_leaked_yet = [key for key in timing if timing[key] is not When.EARLY]
    return Lemma(
        goal, goal.name(), as_sentence(sentence), event, keys, never_leaked, not_leaked_yet
    )


def agreement_name(role: Role) -> str:
    return f"{role.value}_injective_agreement"


def agreement_goals(script: Script) -> dict[str, Goal]:
    """A party commits when it accepts a transport message, so the lemma fails with this goal."""
    fields = (script.field(number) for number in script.transport_numbers)
    goals = (make_goal(script, field, Property.NO_REPLAY, Leaks()) for field in fields)
    return {agreement_name(goal.victim()): goal for goal in goals}


def session_lemmas(script: Script) -> list[str]:
    has_static = any(script.key_field(role, Content.S) for role in Role)
    return [*[STATIC_KEY_SECRECY] * has_static, SESSION_KEY_SECRECY, CHANNEL_BINDING]


def failing_lemmas(script: Script, attacked: Collection[str]) -> set[str]:
    """The attacked goals, and the lemmas of no claim that cannot hold either."""
    failing = set(attacked)
    failing |= {name for name, goal in agreement_goals(script).items() if goal.name() in failing}
    if any(field.protection is Protection.UNABSORBED for field in script.all_fields):
        failing.add(CHANNEL_BINDING)
    if not script.all_fields[-1].follows_a_secret:
        failing |= {SESSION_KEY_SECRECY, CHANNEL_BINDING}
    return failing
