"""Lays a script out as each role's turns, which the provers' templates then render."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from mirrorball.model.script import Content, Field, Mix, Operation, Protection, Script
from mirrorball.provers.templates import render_model
from mirrorball_ref.pattern import Role, Token

from .coq_terms import coq_goal, coq_header, coq_script, coq_under_every_leak
from .goals import Goal, Property, When, describe_goal, goal_name, keys_in_play
from .leak_sets import leak_families

_VARIABLES = {"own_static": "s", "own_ephemeral": "e", "peer_static": "rs", "peer_ephemeral": "re"}


@dataclass(frozen=True)
class ModelOperation:
    """One operation at one party. `before` and `after` name the Strobe state around it."""

    operation: Operation
    kind: str  # own, remote, payload, dh or psk
    name: str  # the variable, or for a DH the party's own key
    remote: str  # for a DH, the peer's key
    before: str
    after: str

    @property
    def is_encrypted(self) -> bool:
        return isinstance(self.operation, Field) and self.operation.is_encrypted

    @property
    def is_absorbed(self) -> bool:
        return self.after != self.before

    @property
    def has_encoding(self) -> bool:
        """Whether the key's bytes can change, unnoticed, to an equivalent encoding."""
        return self.kind in ("own", "remote") and not self.is_absorbed


@dataclass
class Turn:
    """A party's sending or receiving of one message. Message 0 is its start."""

    role: Role
    message: int
    heading: str
    is_sending: bool
    is_transport: bool
    held: list[str]  # the variables that it has beforehand
    kept: list[str] = field(default_factory=list)
    steps: list[ModelOperation] = field(default_factory=list)
    state: str = "state"
    is_last: bool = False

    @property
    def skipped(self) -> list[str]:
        """The cleartext that is part of the transcript but not of the state."""
        return [name for name in self.kept if name.startswith("clear")]


def _step(operation: Operation, role: Role, before: str, after: str) -> ModelOperation:
    if isinstance(operation, Mix):
        token = operation.token
        if token is Token.PSK:
            return ModelOperation(operation, "psk", f"psk{operation.psk_index}", "", before, after)
        own, remote = token.key_of(role), token.key_of(role.peer)
        return ModelOperation(operation, "dh", own, f"r{remote}", before, after)
    if operation.protection is Protection.UNABSORBED:
        after = before
    if operation.content is Content.PAYLOAD:
        return ModelOperation(
            operation, "payload", f"payload{operation.message}", "", before, after
        )
    if operation.sender is role:
        return ModelOperation(operation, "own", operation.content, "", before, after)
    return ModelOperation(operation, "remote", f"r{operation.content}", "", before, after)


def turns_of(script: Script, role: Role, last_message: int) -> list[Turn]:
    turns = []
    held: list[str] = []
    for number in range(last_message + 1):
        is_transport = script.is_transport(number)
        heading = script.heading(number) if number else ""
        is_sending = number > 0 and script.sender(number) is role
        turn = Turn(role, number, heading, is_sending, is_transport, held, kept=[*held])
        turn.state = "split" if is_transport else "state"
        for index, operation in enumerate(script.message(number), start=1):
            step = _step(operation, role, turn.state, f"state{index}")
            turn.steps.append(step)
            turn.state = step.after
            if step.kind in ("own", "remote", "psk"):
                turn.kept.append(step.name)
            if not step.is_absorbed:
                turn.kept.append(f"clear{number}{step.name if step.kind == 'payload' else 's'}")
        held = turn.kept
        turns.append(turn)
    turns[-1].is_last = True
    return turns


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


@dataclass(frozen=True)
class Instance:
    """One pattern in a checker's model. `prefix` starts the names of all that is its own."""

    script: Script
    goals: Mapping[str, Goal]
    leak_goals: Mapping[str, Goal]  # all of `every_leak_goal`, which may repeat some of `goals`
    prefix: str = ""

    @property
    def lemmas(self) -> list[str]:
        return [self.prefix + name for name in (*self.goals, *self.leak_goals)]


def _stated(instance: Instance, selected: set[str]) -> dict[str, object]:
    """Reading a goal takes Coq longer than checking it, so it lists the sets of leaks itself."""
    script, prefix = instance.script, instance.prefix
    is_whole = selected.issuperset(instance.lemmas)
    listed = [*instance.goals.items(), *(() if is_whole else instance.leak_goals.items())]
    families = leak_families(instance.leak_goals.values()) if is_whole else []
    return {
        "script": script,
        "prefix": prefix,
        "term": coq_script(script),
        "goals": [
            (prefix + name, describe_goal(goal), coq_goal(script, goal))
            for name, goal in listed
            if prefix + name in selected
        ],
        "families": [coq_under_every_leak(script, goal) for goal in families],
    }


def checker_model(
    name: str, instances: Sequence[Instance], prover: str, selected: Collection[str]
) -> str:
    stated = [_stated(instance, set(selected)) for instance in instances]
    header = coq_header(instances[0].script.dialect)
    return render_model(prover, "disco.j2", name=name, header=header, instances=stated)
