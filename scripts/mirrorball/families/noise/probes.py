"""Attacks on a static key that is never sent: telling the right guess from a wrong one.

These are the candidate checks of Noise section 7.8. Any psk is taken to have leaked.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from mirrorball.families.network import derive
from mirrorball.model.script import Script
from mirrorball.model.steps import Execution, Step
from mirrorball.protocol import DEFAULT_SEED
from mirrorball_ref.pattern import Role

from .attacker import OWN_EPHEMERAL, Attacker
from .keys import RememberingKeyPair
from .network import PatternNetwork
from .plans import relay, start


@dataclass(frozen=True)
class Probe:
    plays: Role | None  # the role that Mallory plays once, or None if she only listens
    private: tuple[Role, ...]  # whose private keys she guesses
    public: tuple[Role, ...]  # whose public keys she guesses

    @property
    def subjects(self) -> set[Role]:
        return {*self.public, *self.private}

    @property
    def difficulty(self) -> tuple[int, int, bool]:
        """Public keys are easier to guess than private ones, and one key easier than two."""
        return len(self.private), len(self.subjects), self.plays is not None

    def includes(self, other: "Probe") -> bool:
        """Whether Mallory has here all that she has in `other`."""
        has_guesses = set(other.private) <= set(self.private) and other.subjects <= self.subjects
        return has_guesses and other.plays in (None, self.plays)

    def __str__(self) -> str:
        guesses = [f"the {role.value}'s private key" for role in self.private]
        guesses += [f"the {role.value}'s public key" for role in self.public]
        who = "an eavesdropper"
        if self.plays:
            who = f"an attacker who plays the {self.plays.value} once"
        return f"{who} can check candidates for {' with '.join(guesses)}"


def probe_name(role: Role) -> str:
    return f"{role.value}-candidates"


def _every_probe(known: list[Role]) -> Iterator[Probe]:
    for plays, kinds in product(
        (None, *Role), product(("", "public", "private"), repeat=len(known))
    ):
        guesses = dict(zip(known, kinds, strict=True))
        private = tuple(role for role in known if guesses[role] == "private")
        yield Probe(plays, private, tuple(role for role in known if guesses[role] == "public"))


def successful_probes(
    script: Script, role: Role, seed: bytes = DEFAULT_SEED
) -> Iterator[tuple[Probe, Execution]]:
    """The easiest first, and none that only adds to an earlier one."""
    known = list(filter(script.pattern.is_known_beforehand, Role))
    successes: list[Probe] = []
    for probe in sorted(_every_probe(known), key=lambda probe: probe.difficulty):
        if role in probe.subjects and not any(map(probe.includes, successes)):
            execution = _run(script, probe, seed)
            if execution.violation:
                successes.append(probe)
                yield probe, execution


def _guessing(
    script: Script, network: PatternNetwork, probe: Probe, guesses: dict[Role, RememberingKeyPair]
) -> tuple[Attacker, dict[Role, bytes]]:
    """Mallory with only these guesses. For any other static key she uses a key of her own."""
    attacker = Attacker(script)
    attacker.take_psks(network.psks)
    for role in guesses.keys() & probe.private:
        attacker.take_private_key(guesses[role].private)
    return attacker, {role: guesses.get(role, OWN_EPHEMERAL).public for role in Role}


def _record(script: Script, network: PatternNetwork, probe: Probe) -> list[bytes]:
    """Run the session that Mallory will test her guesses against, and return its messages."""
    count = len(script.pattern.messages)
    network.run([start(probe.plays.peer)] if probe.plays else relay(script, count))
    *_, victim = network.sessions.values()
    attacker, statics = _guessing(script, network, probe, {})
    for number in range(len(victim.messages) + 1, count + 1):
        if script.sender(number) is victim.role:
            network.run([Step(action="send", session=victim.name, message=number)])
            continue
        message = attacker.follow(statics, victim.messages).forge(number, low_order=False)
        network.give(Step(action="forge", session=victim.name, message=number), message)
        if len(victim.messages) < number:
            break
    return victim.messages


def _run(script: Script, probe: Probe, seed: bytes) -> Execution:
    network = PatternNetwork(script, seed, secret=None)
    messages = _record(script, network, probe)
    right = {role: network.static_key(start(role).party or "") for role in probe.subjects}
    stranger = RememberingKeyPair(derive(seed, "someone else"))
    wrong = [right | {role: stranger} for role in probe.subjects]

    def opens(guesses: dict[Role, RememberingKeyPair]) -> bool:
        attacker, statics = _guessing(script, network, probe, guesses)
        return any(field.is_encrypted for field in attacker.follow(statics, messages).plaintexts)

    works = opens(right) and not any(map(opens, wrong))
    violation = f"A tag verifies under the right guess and under no wrong one: {probe}"
    return Execution(tuple(network.events), violation if works else None)
