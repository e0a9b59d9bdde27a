"""A pattern's models for Tamarin and ProVerif."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from mirrorball.model.script import Content, Field, Mix, Script
from mirrorball.provers.templates import render_model
from mirrorball_ref.pattern import Role, Token

from .goals import Goal, Property, When, describe_goal, goal_name, keys_in_play
from .turns import turns_of

_VARIABLES = {"own_static": "s", "own_ephemeral": "e", "peer_static": "rs", "peer_ephemeral": "re"}


def event_keys(script: Script, operation: Field, victim: Role) -> list[str]:
    """The keys that an event about this field lists, by their names at the victim."""
    names = [_VARIABLES[key] for key in keys_in_play(script, operation, victim) if key != "psk"]
    mixes = (op for op in script.before(operation) if isinstance(op, Mix))
    return names + [f"psk{mix.psk_index}" for mix in mixes if mix.token is Token.PSK]


@dataclass(frozen=True)
class Lemma:
    goal: Goal
    name: str
    description: str
    event: str
    keys: list[str]
    never_leaked: list[str]
    not_leaked_yet: list[str]


def sealed_event(operation: Field) -> str:
    return f"{'SealedKey' if operation.content is Content.S else 'Sealed'}{operation.message}"


def _lemma(script: Script, goal: Goal) -> Lemma:
    keys = event_keys(script, goal.field, goal.victim())
    when = {_VARIABLES.get(key, key): value for key, value in goal.leaks._asdict().items()}
    when |= {f"psk{index}": goal.psk_leak(index) for index in range(script.pattern.psk_count)}
    timing = {key: when[key] for key in keys}
    if goal.property is Property.SECRECY:
        event = sealed_event(goal.field)
        never_leaked = [key for key in keys if timing[key] is When.NEVER]
        not_leaked_yet = [key for key in keys if timing[key] is When.LATE]
    else:  # a leak after a payload is accepted cannot change who sent it
        event, never_leaked = f"Accepted{goal.field.message}", []
        not_leaked_yet = [key for key in keys if timing[key] is not When.EARLY]
    name, description = goal_name(goal), describe_goal(goal)
    return Lemma(goal, name, description, event, keys, never_leaked, not_leaked_yet)


def disco_model(
    script: Script,
    prover: str,
    goals: Iterable[Goal],
    selected: Collection[str],
    *,
    attack_search: bool,
) -> str:
    last = script.field(len(script.pattern.messages), Content.PAYLOAD)
    lemmas = [_lemma(script, goal) for goal in goals if goal_name(goal) in selected]
    # An attack on a message never needs the messages after it.
    needed = (lemma.goal.field.message for lemma in lemmas)
    last_message = max(needed if attack_search else script.message_numbers, default=1)
    return render_model(
        prover,
        "disco.j2",
        script=script,
        pattern=script.pattern,
        identifier=script.pattern.name.replace("+", "_"),
        roles={role: turns_of(script, role, last_message) for role in Role},
        lemmas=lemmas,
        selected=selected,
        attack_search=attack_search,
        final_keys={role: event_keys(script, last, role) for role in Role},
        event_keys=event_keys,
        sealed_event=sealed_event,
    )
