"""Disco's and standard Noise's rules for the symmetric state (section 5 of each).

Code after the lowering never asks which of the two it has. It asks for one of these properties.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, cast

from mirrorball.roles import primitives as p
from mirrorball.roles.terms import Constant, Name, Term
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Pattern, Role
from mirrorball_ref.symmetric import AnySymmetricState

Let = Callable[[str, Term], Name]  # adds a step that names a new value of that part of the state


def _role(role: Role) -> Constant:
    return Constant(role.value, role, p.ROLE)


class Construction(ABC):
    """One party's symmetric state, while its program is written."""

    name: ClassVar[str]  # of its Coq library too
    coq_rules: ClassVar[str]  # from whether the dialect absorbs cleartext, and when `e` keys it
    coq_cipher: ClassVar[str]  # in proofs/transport
    summary: ClassVar[str]  # of a pattern; {} is the dialect
    legend: ClassVar[str]
    caveats: ClassVar[tuple[str, ...]] = ()
    kem_caveats: ClassVar[tuple[str, ...]] = ()
    # If not, sessions that saw different bytes may share a key and a nonce.
    key_covers_transcript: ClassVar[bool]
    # Whether a transport state without nonces takes in each message, framed with its direction.
    absorbs_messages: ClassVar[bool]

    key: Term
    hash: Term

    def __init__(self, pattern: Pattern, dialect: Dialect, let: Let) -> None:
        self.is_keyed = False
        self.constants: list[str] = []  # that a model must declare
        self._dialect, self._let = dialect, let
        self._protocol = Constant("protocol_name", (pattern, dialect), p.PROTOCOL, pattern.name)

    @staticmethod
    def end_of(state: Any, role: Role) -> AnySymmetricState:
        """That role's end, from the value of a session key."""
        return cast(AnySymmetricState, state)

    @property
    def session_hash(self) -> Term:
        return self.hash

    @abstractmethod
    def start(self, prologue: Term) -> None: ...

    @abstractmethod
    def mix_hash(self, data: Term, *, is_key_material: bool = False) -> None: ...

    @abstractmethod
    def mix_key(self, secret: Term) -> None: ...

    @abstractmethod
    def mix_key_and_hash(self, secret: Term) -> None: ...

    @abstractmethod
    def seal(self, plaintext: Term, sender: Role, *, in_transport: bool) -> Term: ...

    @abstractmethod
    def hash_field(self, plaintext: Term, wire: Term, sender: Role) -> None:
        """The second half of EncryptAndHash, and of DecryptAndHash."""


class Disco(Construction):
    name, coq_rules, coq_cipher = "Disco", "(Dialect {} {} false)", "Strobe"
    summary = "a Disco pattern, in the {} dialect"
    legend = "Disco's dialect is {}."
    kem_caveats = (
        "Disco has no specification of the KEM tokens, so their definition is Mirrorball's.",
    )
    key_covers_transcript = absorbs_messages = True
    end_of = staticmethod(p.strobe_end)

    def _becomes(self, state: Term) -> None:
        self.key = self.hash = self._let("state", state)

    def start(self, prologue: Term) -> None:
        self._becomes(p.ABSORB(p.NEW_STROBE(self._protocol), prologue))

    def mix_hash(self, data: Term, *, is_key_material: bool = False) -> None:
        state = p.ABSORB(self.key, data)
        self._becomes(p.ABSORB_AGAIN(state, data) if is_key_material else state)
        self.is_keyed |= is_key_material

    def mix_key(self, secret: Term) -> None:
        self.mix_hash(secret)
        self.is_keyed = True

    def mix_key_and_hash(self, secret: Term) -> None:
        """Unlike Noise's, this leaves the state unkeyed."""
        self.mix_hash(secret)

    def seal(self, plaintext: Term, sender: Role, *, in_transport: bool) -> Term:
        state = p.STROBE_SPLIT(self.key, _role(sender)) if in_transport else self.key
        return p.STROBE_SEAL(state, _role(sender), plaintext)

    def hash_field(self, plaintext: Term, wire: Term, sender: Role) -> None:
        if self.is_keyed or self._dialect.absorbs_cleartext:
            absorb = p.ABSORB_SEALED if self.is_keyed else p.ABSORB_CLEAR
            self._becomes(absorb(self.key, _role(sender), plaintext))


class Noise(Construction):
    name, coq_rules, coq_cipher = "Noise", "standard", "Noise"
    summary = "a pattern of standard Noise, with {}"
    legend = "Standard Noise runs with {}."
    caveats = (
        "A verdict on standard Noise is about the handshake and its transport alone, and not "
        "about the cookies, timestamps or signed payloads that a deployed protocol adds.",
    )
    key_covers_transcript = absorbs_messages = False
    _EMPTY = Constant("empty", b"")

    def start(self, prologue: Term) -> None:
        first = p.NEW_NOISE_STATE(self._protocol)
        self.constants.append(self._EMPTY.text)
        self.key, self._nonce = self._let("ck", first), 0
        self.hash = self._let("h", p.MIX_HASH(first, prologue, prologue))

    @property
    def session_hash(self) -> Term:
        return p.HANDSHAKE_HASH(self.key, self.hash)

    def _rekey(self, key: Term) -> None:
        self.key, self._nonce, self.is_keyed = self._let("ck", key), 0, True

    def mix_hash(self, data: Term, *, is_key_material: bool = False) -> None:
        if is_key_material:
            self.mix_key(data)
        self.hash = self._let("h", p.MIX_HASH(self.hash, data, data))

    def mix_key(self, secret: Term) -> None:
        self._rekey(p.MIX_KEY(self.key, secret))

    def mix_key_and_hash(self, secret: Term) -> None:
        self.hash = p.HASH_OF_KEY(self.hash, self.key, secret)
        self._rekey(p.MIX_KEY_AND_HASH(self.key, secret))

    def seal(self, plaintext: Term, sender: Role, *, in_transport: bool) -> Term:
        nonce = Constant(f"nonce{self._nonce}", self._nonce, p.NONCE, str(self._nonce))
        self._nonce += 1
        self.constants.append(nonce.text)
        if in_transport:
            return p.AEAD(p.TRANSPORT_KEY(self.key, _role(sender)), self._EMPTY, plaintext)
        return p.AEAD(p.HANDSHAKE_KEY(self.key, nonce), p.HASH_BYTES(self.hash), plaintext)

    def hash_field(self, plaintext: Term, wire: Term, sender: Role) -> None:
        self.hash = self._let("h", p.MIX_HASH(self.hash, plaintext, wire))
