"""Attacks on a static key that is never sent: telling the right guess from a wrong one.

These are the candidate checks of Noise section 7.8. Any psk is taken to have leaked.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from mirrorball.families.network import derive
from mirrorball.model.script import Script
from mirrorball.model.steps import Execution, Step
from mirrorball.protocol import DEFAULT_SEED
from mirrorball_ref.pattern import Role

from .attacker import OWN_EPHEMERAL, Attacker
from .keys import RememberingKeyPair
from .network import DiscoNetwork
from .plans import relay, start

_INITIATOR, _RESPONDER = Role


@dataclass(frozen=True)
class Probe:
    grade: int | None  # its number in Noise, if it has one
    is_active: bool  # Mallory plays the initiator, or else only listens
    private: Role | None  # whose private key she guesses
    public: tuple[Role, ...]  # whose public keys she guesses

    @property
    def subjects(self) -> set[Role]:
        return {*self.public, *filter(None, [self.private])}

    def __str__(self) -> str:
        guesses = [f"the {self.private.value}'s private key"] if self.private else []
        guesses += [f"the {role.value}'s public key" for role in self.public]
        who = "an attacker who plays the initiator once" if self.is_active else "an eavesdropper"
        return f"{who} can check candidates for {' with '.join(guesses)}"


# The easiest first: public keys before private ones, and one key before two.
PROBES = (
    Probe(9, True, None, (_RESPONDER,)),
    Probe(None, True, None, (_INITIATOR,)),
    Probe(None, True, None, (_INITIATOR, _RESPONDER)),
    Probe(3, False, _RESPONDER, ()),
    Probe(7, True, _INITIATOR, ()),
    Probe(5, False, _RESPONDER, (_INITIATOR,)),
    Probe(None, True, _INITIATOR, (_RESPONDER,)),
)


def successful_probes(
    script: Script, role: Role, seed: bytes = DEFAULT_SEED
) -> Iterator[tuple[Probe, Execution]]:
    for probe in PROBES:
        if role in probe.subjects and all(map(script.pattern.is_known_beforehand, probe.subjects)):
            execution = _run(script, probe, seed)
            if execution.violation:
                yield probe, execution


def _guessing(
    script: Script, network: DiscoNetwork, probe: Probe, guesses: dict[Role, RememberingKeyPair]
) -> tuple[Attacker, dict[Role, bytes]]:
    """Mallory with only these guesses. For any other static key she uses a key of her own."""
    attacker = Attacker(script)
    attacker.take_psks(network.psks)
    if probe.private in guesses:
        attacker.take_private_key(guesses[probe.private].private)
    return attacker, {role: guesses.get(role, OWN_EPHEMERAL).public for role in Role}


def _record(script: Script, network: DiscoNetwork, probe: Probe) -> None:
    if not probe.is_active:
        network.run(relay(script, len(script.pattern.messages)))
        return
    network.run([start(_RESPONDER)])
    (bob,) = network.sessions.values()
    attacker, statics = _guessing(script, network, probe, {})
    for number in range(1, len(script.pattern.messages) + 1):
        if script.sender(number) is _RESPONDER:
            network.run([Step(action="send", session=bob.name, message=number)])
            continue
        message = attacker.follow(statics, bob.messages).forge(number, low_order=False)
        network.give(Step(action="forge", session=bob.name, message=number), message)
        if len(bob.messages) < number:
            return


def _run(script: Script, probe: Probe, seed: bytes) -> Execution:
    network = DiscoNetwork(script, seed, secret=None)
    _record(script, network, probe)
    bob = next(session for session in network.sessions.values() if session.role is _RESPONDER)
    right = {role: network.static_key(start(role).party or "") for role in probe.subjects}
    wrong = [right | {r: RememberingKeyPair(derive(seed, "someone else"))} for r in probe.subjects]

    def opens(guesses: dict[Role, RememberingKeyPair]) -> bool:
        attacker, statics = _guessing(script, network, probe, guesses)
        return any(
            field.is_encrypted for field in attacker.follow(statics, bob.messages).plaintexts
        )

    works = opens(right) and not any(map(opens, wrong))
    finding = f"A tag verifies under the right guess and under no wrong one: {probe}"
    return Execution(tuple(network.events), finding if works else None)
