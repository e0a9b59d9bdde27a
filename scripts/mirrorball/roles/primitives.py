"""The table of primitives. Each record is all that the suite knows of one, outside Coq.

To the provers, a state is the list of everything that went into it.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from mirrorball_ref.dialects import Dialect
from mirrorball_ref.mlkem import RANDOMNESS_BYTES
from mirrorball_ref.modes import Mode
from mirrorball_ref.noise.symmetric import CipherState, NoiseSymmetricState
from mirrorball_ref.pattern import Pattern, Role
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.symmetric import AnySymmetricState, SymmetricState, new_symmetric_state

from .keyring import KEM_BY_KEY_SIZE, Keyring, encapsulate
from .terms import BYTES, Primitive, Rule, Sort

PRIMITIVES: list[Primitive] = []  # in the order in which a model declares them
StateT = TypeVar("StateT", SymmetricState, NoiseSymmetricState)
_remembered = lru_cache(maxsize=1024)  # a search for attacks retraces the same sessions


def listed(primitive: Primitive) -> Primitive:
    PRIMITIVES.append(primitive)
    return primitive


def _rules(tamarin: str, proverif: str) -> dict[str, Rule]:
    return {"tamarin": Rule(tamarin), "proverif": Rule(proverif)}


def _absorbing(argument: int) -> dict[str, Rule]:
    theory = "fun absorb(bitstring, bitstring): bitstring [data]."
    item = f"{{{argument}}}"
    return {"tamarin": Rule(f"<{item}, {{0}}>"), "proverif": Rule(f"absorb({{0}}, {item})", theory)}


_UNSEEN = _rules("{0}", "{0}")  # it adds nothing on which the result did not depend already


def _then(operation: Callable[[StateT, bytes], object]) -> Callable[..., StateT]:
    """A term's value never changes, so the operation is done on a copy of the state."""

    @_remembered
    def compute(state: StateT, *data: bytes) -> StateT:
        twin = state.clone()
        operation(twin, data[-1])
        return twin

    return compute


@_remembered
def _new_state(protocol: tuple[Pattern, Dialect]) -> AnySymmetricState:
    pattern, dialect = protocol
    return new_symmetric_state(dialect.protocol_name(pattern), dialect)


PROTOCOL = Sort("protocol name", is_bytes=False)
PROLOGUE = Sort("prologue", {"tamarin": "${}"})
PSK = Sort("psk", {"tamarin": "~{}"})
ROLE = Sort("role", is_bytes=False)

# Diffie-Hellman

DH_PRIVATE = Sort("private DH key", {"tamarin": "~{}"}, is_bytes=False, is_private_key=True)
DH_PUBLIC = Sort("public DH key", {"tamarin-search": "'g'^~{}"})
_EXPONENTS = """fun exp(bitstring, bitstring): bitstring.
equation forall x: bitstring, y: bitstring; exp(exp(g, x), y) = exp(exp(g, y), x)."""
_NO_SELECT = """
(* Search order only. Trying each public key for each received one multiplies the clauses. *)
noselect x: bitstring; attacker(exp(g, x))."""

PUBLIC_KEY = listed(
    Primitive((DH_PRIVATE,), DH_PUBLIC, _rules("'g'^{0}", "exp(g, {0})"), lambda own: own.public)
)
DH = listed(
    Primitive(
        (DH_PRIVATE, DH_PUBLIC),
        BYTES,
        {
            "tamarin": Rule(
                "{label}", "builtins: diffie-hellman", "!DH({0}, {1}, {label})[no_precomp]"
            ),
            "tamarin-search": Rule("({1})^{0}", "builtins: diffie-hellman"),
            "proverif": Rule("exp({1}, {0})", f"{_EXPONENTS}\n{_NO_SELECT}"),
            "proverif-search": Rule("exp({1}, {0})", _EXPONENTS),
        },
        compute=lambda own, remote: own.dh(remote),
        attack=Keyring.shared_secret,
        cost="dh",
    )
)

# Key encapsulation. A key's size says which ML-KEM it is for. models/kem.j2 explains the rules.

KEM_PRIVATE = Sort("private KEM key", {"tamarin": "~{}"}, is_bytes=False, is_private_key=True)
KEM_PUBLIC = Sort("public KEM key")
COINS = Sort("coins of an encapsulation", {"tamarin": "~{}"}, is_bytes=False)
CIPHERTEXT = Sort("KEM ciphertext")

_KEM_KEY = _rules("kem_public({0})", "kem_public({0})")
KEM_PUBLIC_KEY = listed(replace(PUBLIC_KEY, takes=(KEM_PRIVATE,), gives=KEM_PUBLIC, rules=_KEM_KEY))
ENCAPSULATE = listed(
    Primitive(
        (KEM_PUBLIC, COINS),
        CIPHERTEXT,
        _rules("capsule({1})", "capsule({1})"),
        compute=lambda remote, coins: encapsulate(remote, coins)[0],
        size=lambda key, _: KEM_BY_KEY_SIZE[key].ciphertext_bytes,
        cost="encapsulation",
    )
)
_KEM_SECRET = _rules("kem_secret({0}, {1})", "kem_secret({0}, {1})")
ENCAPSULATED = listed(
    Primitive((KEM_PUBLIC, COINS), BYTES, _KEM_SECRET, lambda *given: encapsulate(*given)[1])
)
DECAPSULATE = listed(
    Primitive(
        (KEM_PRIVATE, CIPHERTEXT),
        BYTES,
        {
            "tamarin": Rule("{label}", premise="!Decapsulation({0}, {1}, {label})[no_precomp]"),
            "proverif": Rule("decapsulate({0}, {1})"),
        },
        compute=lambda own, ciphertext: own.decapsulate(ciphertext),
        attack=Keyring.kem_secret,
        size=lambda *_: RANDOMNESS_BYTES,
        cost="decapsulation",
    )
)

# Strobe. A state's value is the initiator's end of it.

STROBE = Sort("Strobe state", is_bytes=False)


def strobe_end(state: SymmetricState, role: Role) -> SymmetricState:
    """A copy of that role's end, from the initiator's; and also the other way round."""
    twin = state.clone()
    twin.strobe = state.strobe.other_end() if role is Role.RESPONDER else twin.strobe
    return twin


def _sending(operation: str) -> Callable[..., SymmetricState]:
    @_remembered
    def compute(state: SymmetricState, sender: Role, plaintext: bytes) -> SymmetricState:
        end = strobe_end(state, sender)
        getattr(end.strobe, operation)(plaintext)
        return strobe_end(end, sender)

    return compute


@_remembered
def _strobe_split(state: SymmetricState, sender: Role) -> SymmetricState:
    twin = state.clone()
    twin.strobe = state.split(sender)
    return twin


NEW_STROBE = listed(Primitive((PROTOCOL,), STROBE, _UNSEEN, _new_state))
ABSORB = listed(Primitive((STROBE, BYTES), STROBE, _absorbing(1), _then(SymmetricState.mix_hash)))
ABSORB_AGAIN = listed(replace(ABSORB, rules=_UNSEEN))
ABSORB_CLEAR = listed(Primitive((STROBE, ROLE, BYTES), STROBE, _absorbing(2), _sending("send_clr")))
ABSORB_SEALED = listed(replace(ABSORB_CLEAR, compute=_sending("seal")))
STROBE_SPLIT = listed(Primitive((STROBE, ROLE), STROBE, _absorbing(1), _strobe_split))
STROBE_SEAL = listed(
    Primitive(
        (STROBE, ROLE, BYTES),
        BYTES,
        {
            "tamarin": Rule(
                "seal({0}, {2})",
                "functions: seal/2, open/2\nequations: open(key, seal(key, plaintext)) = plaintext",
            ),
            "proverif": Rule(
                "seal({0}, {2})",
                "fun seal(bitstring, bitstring): bitstring.\n"
                "reduc forall key: bitstring, plaintext: bitstring; "
                "open(key, seal(key, plaintext)) = plaintext.",
                check="let {2} = open({0}, {wire}) in",
            ),
        },
        compute=lambda state, sender, plaintext: strobe_end(state, sender).strobe.seal(plaintext),
        undo=lambda state, sender, wire: strobe_end(state, sender.peer).strobe.open(wire),
        size=lambda *sizes: sizes[-1] + TAG_BYTES,
    )
)

# Standard Noise. The value of a chaining key, or of a hash, is a symmetric state that has it.

NOISE_STATE = Sort("chaining key or hash", is_bytes=False)
CIPHER_KEY = Sort("cipher key and nonce", is_bytes=False)
NONCE = Sort("nonce", is_bytes=False)
_Noise = NoiseSymmetricState


def _hash_psk(h: _Noise, ck: _Noise, secret: bytes) -> _Noise:
    twin = ck.clone()
    twin.hash = h.hash
    twin.mix_key_and_hash(secret)
    return twin


NEW_NOISE_STATE = listed(replace(NEW_STROBE, gives=NOISE_STATE))
MIX_KEY = listed(Primitive((NOISE_STATE, BYTES), NOISE_STATE, _absorbing(1), _then(_Noise.mix_key)))
MIX_KEY_AND_HASH = listed(replace(MIX_KEY, compute=_then(_Noise.mix_key_and_hash)))
HASH_OF_KEY = listed(Primitive((NOISE_STATE, NOISE_STATE, BYTES), NOISE_STATE, _UNSEEN, _hash_psk))
# It takes a plaintext, which the provers list, and its ciphertext, which Noise hashes.
MIX_HASH = listed(
    Primitive((NOISE_STATE, BYTES, BYTES), NOISE_STATE, _absorbing(1), _then(_Noise.mix_hash))
)
HASH_BYTES = listed(Primitive((NOISE_STATE,), BYTES, _UNSEEN, lambda h: h.hash))
HANDSHAKE_HASH = listed(
    Primitive(
        (NOISE_STATE, NOISE_STATE), BYTES, _rules("<{0}, {1}>", "({0}, {1})"), lambda _, h: h.hash
    )
)
HANDSHAKE_KEY = listed(
    Primitive(
        (NOISE_STATE, NONCE), CIPHER_KEY, _absorbing(1), lambda ck, n: replace(ck.cipher, nonce=n)
    )
)
TRANSPORT_KEY = listed(
    Primitive(
        (NOISE_STATE, ROLE),
        CIPHER_KEY,
        _absorbing(1),
        lambda ck, role: ck.transport_ciphers(Mode.ORDERED)[role],
    )
)
AEAD = listed(
    Primitive(
        (CIPHER_KEY, BYTES, BYTES),
        BYTES,
        {
            "tamarin": Rule(
                "seal({0}, {1}, {2})",
                "functions: seal/3, open/2\n"
                "equations: open(key, seal(key, associated, plaintext)) = plaintext",
            ),
            "proverif": Rule(
                "seal({0}, {1}, {2})",
                "(* open also returns the associated data, for its caller to compare. *)\n"
                "fun seal(bitstring, bitstring, bitstring): bitstring.\n"
                "reduc forall key: bitstring, associated: bitstring, plaintext: bitstring;\n"
                "  open(key, seal(key, associated, plaintext)) = (associated, plaintext).",
                check="let (={1}, {2}) = open({0}, {wire}) in",
            ),
        },
        compute=lambda key, ad, plaintext: CipherState.seal(key, plaintext, key.nonce, ad),
        undo=lambda key, ad, wire: CipherState.open(key, wire, key.nonce, ad),
        size=lambda *sizes: sizes[-1] + TAG_BYTES,
    )
)

# A public key's bytes. These change no bytes, and tell the provers what can be done with them.


def _view(tamarin: Rule, proverif: Rule) -> Primitive:
    rules = {"tamarin": tamarin, "proverif": proverif}
    return listed(Primitive((BYTES,), BYTES, rules, compute=bytes, undo=bytes))


_POINTS = """\
// A static key as it is sealed. Only the parties take one out: the attacker has them all.
functions: bytes/1, point/1 [private]
equations: point(bytes(key)) = key"""
SEALED_KEY = _view(Rule("bytes({0})", _POINTS), Rule("{0}"))
# Where a key's bytes are not absorbed, they can change unnoticed to another encoding of it.
CANONICAL_KEY = _view(Rule("<'canonical', {0}>"), Rule("(canonical, {0})"))
KEY_IN_ANY_ENCODING = _view(
    Rule("<encoding, {0}>"),
    Rule("(encoding, {0})", check="let (encoding: bitstring, {0}) = {wire} in"),
)
