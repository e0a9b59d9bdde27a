"""What a handshake checks of its arguments before it starts."""

from collections.abc import Callable, Mapping

from .errors import UsageError
from .pattern import Pattern, Role, Token
from .unsafe import Unsafe, refuse_blank, unsafe_trust_anyone
from .x25519 import KeyPair

Trust = Callable[[bytes, bytes], bool]  # of the peer's static key, and the payload beside it


def check_keys(
    pattern: Pattern,
    role: Role,
    own: Mapping[Token, KeyPair],
    remote: Mapping[Token, bytes],
    size: int,
) -> None:
    """The party has each key that the pattern needs, and no remote one that it would ignore."""
    who = f"the {role.value} of {pattern.name}"
    if Token.S not in own and pattern.has_key(role, Token.S):
        raise UsageError(f"{who} needs a static key")
    if Token.E not in own and pattern.is_known_beforehand(role, Token.E):
        raise UsageError(f"{who} needs the ephemeral key that its peer already knows")
    if any(len(pair.private) != size for pair in own.values()):
        raise UsageError(f"{who} needs private keys of {size} bytes")
    for token, kind in ((Token.S, "static"), (Token.E, "ephemeral")):
        if pattern.is_known_beforehand(role.peer, token):
            if len(remote.get(token, b"")) != size:
                raise UsageError(f"{who} needs its peer's {kind} public key, of {size} bytes")
        elif token in remote:
            # Ignoring it would let the caller believe that the key is pinned.
            raise UsageError(f"{who} takes no remote {kind} key beforehand")


def check_protections(
    pattern: Pattern,
    role: Role,
    own: Mapping[Token, KeyPair],
    trusts_peer: Trust | None,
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
    has_dh = any(token.is_dh for message in pattern.messages for token in message.tokens)
    if not has_dh and not pattern.psk_count and Unsafe.CLEARTEXT not in unsafe:
        raise UsageError(f"{pattern.name} has no DH and no psk, so anyone can compute its keys")
    if Unsafe.WEAK_KEYS not in unsafe:
        for pair in own.values():
            refuse_blank(pair.private, "a private key")
