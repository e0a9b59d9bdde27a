"""Peers that send a malformed KEM key, or a ciphertext that is no honest encapsulation."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mirrorball.cases.forgeries import flipped
from mirrorball.cases.kem_keys import with_coefficient
from mirrorball.families.noise.script import Content, Field, Script
from mirrorball.model.vectors import Vector
from mirrorball_ref.mlkem import Kem
from mirrorball_ref.mlkem_ring import N, Q
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role, Token

from .conversation import Conversation


@dataclass(frozen=True)
class _Substituting(Kem):
    """It checks no key, and gives `forged` where it would give `honest`, a key or a ciphertext."""

    honest: bytes
    forged: bytes
    _expanded: dict[bytes, bytes] = field(default_factory=dict, compare=False)  # by public key

    def is_public_key(self, public: bytes) -> bool:
        return True

    def expand(self, seed: bytes) -> tuple[bytes, bytes]:
        public, self._expanded[public] = super().expand(seed)
        return self.forged if public == self.honest else public, self._expanded[public]

    def encapsulate(self, public: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        ciphertext, secret = super().encapsulate(public, randomness)
        if ciphertext == self.honest:
            return self.forged, self.decapsulate(self._expanded[public], self.forged)
        return ciphertext, secret


def kem_cases(script: Script, mode: Mode) -> Iterator[Vector]:
    for each in script.all_fields:
        if each.is_of_kem and not each.is_key:
            honest = Conversation(script, mode).shake_hands().parties[each.sender].handshake
            token = Token(each.content)
            key = honest.carried_by(each.sender.peer, token.target)
            yield from _malformed_keys(script, mode, each, key)
            yield _wrong_ciphertext(script, mode, each, honest.carried_by(each.sender, token))


def _substituting(script: Script, mode: Mode, honest: bytes, forged: bytes) -> Conversation:
    kem = _Substituting(**asdict(script.pattern.kem), honest=honest, forged=forged)
    conversation = Conversation(script, mode)
    for role in Role:
        conversation.change(role, pattern=replace(script.pattern, kem=kem))
    return conversation


def _malformed_keys(script: Script, mode: Mode, ciphertext: Field, key: bytes) -> Iterator[Vector]:
    """The key may be refused as soon as it is known, and must be before it is used."""
    victim, flags = ciphertext.sender, ["malformed-kem-key"]
    sent = script.key_field(victim.peer, Content(Token(ciphertext.content).target))
    assert sent is not None
    for index in (0, N * script.pattern.kem.k - 1):
        forged = with_coefficient(key, index, Q)
        conversation = _substituting(script, mode, key, forged)
        if not sent.message:
            conversation.change(victim, remote_static=forged)
        for number in range(1, ciphertext.message):
            marks: dict[str, Any] = {"expect": "either", "flags": flags}
            conversation.exchange(number, **(marks if number >= sent.message else {}))
        conversation.note(victim, victim, b"", b"", expect="failure", flags=flags)
        place = f"handshake/message-{ciphertext.message}/{ciphertext.content}"
        yield conversation.vector(victim, f"{place}/malformed-key-{index}")


def _wrong_ciphertext(script: Script, mode: Mode, ciphertext: Field, honest: bytes) -> Vector:
    """Its sender knows the secret that implicit rejection gives, so the session must go on."""
    conversation = _substituting(script, mode, honest, flipped(honest, -1))
    for number in script.message_numbers:
        marks: dict[str, Any] = {"flags": ["implicit-rejection"]}
        conversation.exchange(number, **(marks if number >= ciphertext.message else {}))
    case = f"handshake/message-{ciphertext.message}/{ciphertext.content}/implicit-rejection"
    return conversation.vector(ciphertext.sender.peer, case)
