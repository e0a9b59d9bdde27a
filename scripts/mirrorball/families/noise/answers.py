"""Attacks on a static key that is never sent, which only watch whether a party answers.

Noise section 7.8 does not grade these. Each is run with the right key and with a wrong one, and
works if the victim sends a message in the first run that it does not send in the second. It ends
at the first transport message, since later ones need not wait for anything that Mallory sends.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from mirrorball.model.steps import Event, Execution, Step
from mirrorball_ref.pattern import Role

from .network import PatternNetwork
from .plans import party_of, relay, replay, session_of, start
from .probes import Probe, play, stranger, trust_condition
from .script import Script

_OTHER_PARTY = "Carol"


def answered_guesses(script: Script, role: Role, seed: bytes) -> Iterator[tuple[str, Execution]]:
    """Mallory makes her messages for a guess at the public key, one guess in each session."""
    known = tuple(filter(script.is_known_beforehand, Role))
    psk_cases = (False, True) if script.pattern.psk_count else (False,)
    guessed = dict.fromkeys([(role,), known])
    for plays in (role.peer, role):
        probes = (Probe(plays, (), *each) for each in product(guessed, psk_cases))
        if found := next(filter(None, (_guess(script, each, seed) for each in probes)), None):
            yield found


def _guess(script: Script, probe: Probe, seed: bytes) -> tuple[str, Execution] | None:
    assert probe.plays is not None
    last = script.transport_numbers[0]
    right = _guessed_run(script, probe, None, last, seed)
    wrong = [_guessed_run(script, probe, role, last, seed) for role in probe.public]
    answer = min(_sent(right).difference(*map(_sent, wrong)), default=None)
    if answer is None:
        return None
    events = [*_guessed_run(script, probe, None, answer, seed), *wrong[0]]
    keys = " with ".join(f"the {role.value}'s public key" for role in probe.public)
    outcome = f"the {probe.plays.peer.value} sends message {answer} only if the guess is right"
    description = (
        f"an attacker who plays the {probe.plays.value}{' and has the psk' * probe.has_psk} "
        f"can test one guess at {keys} in each session"
        f"{trust_condition(script, probe, answer)}: {outcome}"
    )
    return description, Execution(tuple(events), outcome)


def _guessed_run(
    script: Script, probe: Probe, mistaken: Role | None, last: int, seed: bytes
) -> list[Event]:
    """Mallory guesses every key right but `mistaken`'s."""
    assert probe.plays is not None
    network = PatternNetwork(script, seed)
    victim = session_of(script, probe.plays.peer, 2 if mistaken else 1)
    network.run([start(script, probe.plays.peer, detail="forged", session=victim)])
    guesses = {role: network.static_key(party_of(script, role), role) for role in probe.public}
    play(
        network,
        probe,
        guesses | ({mistaken: stranger(script, mistaken, seed)} if mistaken else {}),
        last,
    )
    note = f"she uses {'a wrong' if mistaken else 'the right'} guess"
    return [
        replace(each, outcome=f"{note}; {each.outcome}") if each.step.action == "forge" else each
        for each in network.events
    ]


def answered_replays(script: Script, role: Role, seed: bytes) -> Iterator[tuple[str, Execution]]:
    """Mallory gives a new session what an earlier one was given, and guesses nothing."""
    last = script.transport_numbers[0]
    for victim in (role, role.peer):
        recorded = len(relay(script, last))
        same, other = (
            _run(script, [*relay(script, last), *_replay(script, victim, last, changed)], seed)
            for changed in (None, role)
        )
        answer = min(_sent(same[recorded:]) - _sent(other[recorded:]), default=None)
        if answer is None:
            continue
        steps = relay(script, answer - 1)
        steps += [*_replay(script, victim, answer, None), *_replay(script, victim, answer, role)]
        who = f"the same {role.value}"
        who = who if victim is role else f"a {victim.value} that expects {who}"
        outcome = f"only {who} answers the replay with message {answer}"
        description = (
            "an attacker who has no key can replay a recorded handshake to recognise a device: "
            f"{outcome}"
        )
        yield description, Execution(tuple(_run(script, steps, seed)), outcome)


def _replay(script: Script, victim: Role, last: int, changed: Role | None) -> list[Step]:
    """Another party stands where the recorded one stood in the role `changed`."""
    if changed is victim:
        return replay(script, victim, last, session=f"{_OTHER_PARTY[0]}1", party=_OTHER_PARTY)
    if changed:
        return replay(script, victim, last, session_of(script, victim, 3), peer=_OTHER_PARTY)
    return replay(script, victim, last)


def _run(script: Script, steps: list[Step], seed: bytes) -> list[Event]:
    network = PatternNetwork(script, seed)
    network.run(steps)
    return network.events


def _sent(events: list[Event]) -> set[int]:
    return {event.step.message or 0 for event in events if event.step.action == "send"}
