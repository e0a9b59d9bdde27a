"""What a handshake checks of its arguments before it starts."""

from collections.abc import Callable, Mapping

from .dialects import AnyKeyPair, Dialect
from .errors import UsageError
from .mlkem import SEED_BYTES, KemKeyPair
from .pattern import Pattern, Role, Token
from .unsafe import Unsafe, refuse_blank, unsafe_trust_anyone

Trust = Callable[[bytes, bytes], bool]  # of the peer's static key, and the payload beside it


def check_keys(
    pattern: Pattern,
    role: Role,
    own: Mapping[Token, AnyKeyPair],
    remote: Mapping[Token, bytes],
    dialect: Dialect,
) -> None:
    """The party has each key that the pattern needs, and no remote one that it would ignore."""
    who = f"the {role.value} of {pattern.name}"
    if Token.S not in own and pattern.has_key(role, Token.S):
        raise UsageError(f"{who} needs a static key")
    if Token.E not in own and pattern.is_known_beforehand(role, Token.E):
        raise UsageError(f"{who} needs the ephemeral key that its peer already knows")
    if Token.E in own and pattern.is_kem_key(role, Token.E):
        raise UsageError(f"{who} takes no ephemeral key: its 'e' is for the KEM")
    for token, pair in own.items():
        if pattern.is_kem_key(role, token):
            is_of_kem = isinstance(pair, KemKeyPair) and pair.kem.name == pattern.kem.name
            if not is_of_kem or len(pair.private) != SEED_BYTES:
                raise UsageError(
                    f"{who} needs a static key of {pattern.kem.name}, "
                    f"from a seed of {SEED_BYTES} bytes"
                )
        elif isinstance(pair, KemKeyPair) or len(pair.private) != dialect.key_bytes:
            raise UsageError(f"{who} needs private keys of {dialect.key_bytes} bytes, for DH")
    for token, kind in ((Token.S, "static"), (Token.E, "ephemeral")):
        size = dialect.public_bytes(pattern, role.peer, token)
        if pattern.is_known_beforehand(role.peer, token):
            if len(remote.get(token, b"")) != size:
                raise UsageError(f"{who} needs its peer's {kind} public key, of {size} bytes")
        elif token in remote:
            # Ignoring it would let the caller believe that the key is pinned.
            raise UsageError(f"{who} takes no remote {kind} key beforehand")


def check_protections(
    pattern: Pattern,
    role: Role,
    own: Mapping[Token, AnyKeyPair],
    trusts_peer: Trust | None,
    has_kem_random: bool,
    unsafe: Unsafe,
) -> None:
    """The party gives up nothing that `unsafe` does not name."""
    who = f"the {role.value} of {pattern.name}"
    receives_static = any(m.sender is not role and Token.S in m.tokens for m in pattern.messages)
    if receives_static and trusts_peer is None:
        raise UsageError(f"{who} receives a static key, and needs trusts_peer to judge it")
    if not receives_static and trusts_peer not in (None, unsafe_trust_anyone):
        raise UsageError(f"{who} receives no static key, so trusts_peer would never be asked")
    is_fixed = Token.E in own and not pattern.is_known_beforehand(role, Token.E)
    if is_fixed and Unsafe.FIXED_EPHEMERAL not in unsafe:
        raise UsageError(f"{who} makes its own ephemeral key")
    if has_kem_random and Unsafe.FIXED_EPHEMERAL not in unsafe:
        raise UsageError(f"{who} draws its own randomness for the KEM")
    tokens = [token for message in pattern.messages for token in message.tokens]
    has_secret = any(token.is_dh or token.is_kem or token is Token.PSK for token in tokens)
    if not has_secret and Unsafe.CLEARTEXT not in unsafe:
        raise UsageError(
            f"{pattern.name} has no DH and no psk, and encapsulates nothing, "
            "so anyone can compute its keys"
        )
    if Unsafe.WEAK_KEYS not in unsafe:
        for pair in own.values():
            if isinstance(pair, KemKeyPair):
                refuse_blank_kem_input(pair.private)
            else:
                refuse_blank(pair.private, "a private key")


def refuse_blank_kem_input(secret: bytes) -> None:
    """A seed is two secrets of 32 bytes, and the first alone decides the key."""
    for start in range(0, len(secret), 32):
        refuse_blank(type(secret)(secret[start : start + 32]), "a secret of the KEM")
