"""Vectors that a careless implementation gets wrong. Each tests one side against a peer's bytes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mirrorball.targets.interface import Start
from mirrorball.targets.reference import Party
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Role
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.transport import MAX_MESSAGE_BYTES, RESERVED_NONCE, Mode
from mirrorball_ref.x25519 import KEY_BYTES

from .format import Vector, VectorMessage
from .generate import start_for, vector_of

_INITIATOR, _RESPONDER = Role
_PAYLOAD = b"payload"


def _flip(message: bytes, index: int, bit: int = 1) -> bytes:
    altered = bytearray(message)
    altered[index] ^= bit
    return bytes(altered)


class _Scene:
    """The side under test, a peer played by the reference, and the messages so far."""

    def __init__(
        self, dialect: Dialect, name: str, side: Role, mode: Mode = Mode.ORDERED, **peer: Any
    ) -> None:
        self._start: Start = start_for(named_pattern(name), dialect, side, mode)
        self._party = Party(self._start)
        self.peer = Party(replace(start_for(self._start.pattern, dialect, side.peer, mode), **peer))
        self._messages: list[VectorMessage] = []

    def _note(self, sender: Role, payload: bytes, wire: bytes, **options: Any) -> "_Scene":
        self._messages.append(
            VectorMessage(payload=payload, ciphertext=wire, sender=sender, **options)
        )
        return self

    def sends(
        self,
        payload: bytes = _PAYLOAD,
        on_the_way: Callable[[bytes], bytes] | None = bytes,
        **options: Any,
    ) -> "_Scene":
        """With `on_the_way` None the peer is not given it."""
        message = self._party.send(payload, options.get("nonce"))
        if on_the_way:
            self.peer.receive(on_the_way(message), options.get("nonce"))
        return self._note(self._start.role, payload, message, **options)

    def cannot_send(self, payload: bytes, flag: str, **options: Any) -> "_Scene":
        return self._note(self._start.role, payload, b"", expect="failure", flags=[flag], **options)

    def accepts(self, message: bytes | None = None, **options: Any) -> "_Scene":
        message = message or self.peer.send(_PAYLOAD)
        return self._note(self._start.role.peer, self._party.receive(message), message, **options)

    def rejects(self, message: bytes, flag: str, **options: Any) -> "_Scene":
        sender = self._start.role.peer
        return self._note(sender, b"", message, expect="failure", flags=[flag], **options)

    def rekeys(self) -> "_Scene":
        for sender in Role:
            self._party.transport.rekey(sender)
        return self

    def shakes_hands(self) -> "_Scene":
        for message in self._start.pattern.messages:
            (self.sends if message.sender is self._start.role else self.accepts)()
        return self

    def vector(self, case: str) -> Vector:
        return vector_of([self._start], case, self._messages, side=self._start.role)


def must_fail_vectors(dialect: Dialect) -> Iterator[Vector]:
    yield from _handshake_cases(dialect)
    yield from _transport_cases(dialect)
    yield from _nonce_cases(dialect)


def _handshake_cases(dialect: Dialect) -> Iterator[Vector]:
    forgeries: dict[str, tuple[str, Callable[[bytes], bytes]]] = {
        "payload-tag": ("altered-tag", lambda m: _flip(m, -1)),
        "static-tag": ("altered-tag", lambda m: _flip(m, 2 * KEY_BYTES)),
        "ciphertext": ("altered-ciphertext", lambda m: _flip(m, -TAG_BYTES - 1)),
        "last-byte-cut": ("truncated", lambda m: m[:-1]),
        "key-cut": ("truncated", lambda m: m[: KEY_BYTES - 1]),
    }
    for case, (flag, forge) in forgeries.items():
        scene = _Scene(dialect, "IK", _RESPONDER)
        yield scene.rejects(forge(scene.peer.send(_PAYLOAD)), flag).vector(case)

    if dialect.absorbs_cleartext:
        alterations = {"altered-cleartext": ("XX", -1, 1), "equivalent-key": ("IX", 63, 0x80)}
        for flag, (name, index, bit) in alterations.items():
            scene = _Scene(dialect, name, _INITIATOR)
            scene.sends(on_the_way=partial(_flip, index=index, bit=bit))
            yield scene.rejects(scene.peer.send(_PAYLOAD), flag).vector(flag)
        scene = _Scene(dialect, "IX", _RESPONDER)
        scene.accepts(_flip(scene.peer.send(_PAYLOAD), 63, 0x80))
        yield scene.sends(on_the_way=None, flags=["equivalent-key"]).vector(
            "equivalent-key-received"
        )

    scene = _Scene(dialect, "NK", _RESPONDER, prologue=b"other")
    yield scene.rejects(scene.peer.send(_PAYLOAD), "wrong-prologue").vector("wrong-prologue")
    if dialect.has_psk:
        scene = _Scene(dialect, "NKpsk0", _RESPONDER, psks=(bytes(32),))
        yield scene.rejects(scene.peer.send(_PAYLOAD), "wrong-psk").vector("wrong-psk")

    for u in (0, 1):
        either: dict[str, Any] = {"expect": "either", "flags": ["low-order-key"]}
        scene = _Scene(dialect, "XX", _RESPONDER).accepts(u.to_bytes(KEY_BYTES, "little"), **either)
        yield scene.sends(on_the_way=None, **either).vector(f"low-order-{u}")


def _transport_cases(dialect: Dialect) -> Iterator[Vector]:
    def channel(side: Role = _RESPONDER) -> _Scene:
        return _Scene(dialect, "NK", side).shakes_hands()

    scene = channel()
    good = scene.peer.send(_PAYLOAD)
    scene.rejects(_flip(good, -1), "altered-tag")
    yield scene.rejects(good, "after-failure").vector("transport-tag")
    yield channel().rejects(_flip(good, 0), "altered-ciphertext").vector("transport-ciphertext")
    yield channel().rejects(good[: TAG_BYTES - 1], "truncated").vector("transport-cut")
    yield channel().rejects(b"", "truncated").vector("transport-empty")
    yield channel().rejects(scene.peer.send(_PAYLOAD), "reordered").vector("reordered")
    yield channel().accepts(good).rejects(good, "replayed").vector("replayed")

    longest = bytes(MAX_MESSAGE_BYTES - TAG_BYTES)
    scene = channel(_INITIATOR).sends(longest, on_the_way=None, flags=["longest-message"])
    yield scene.cannot_send(longest + b"\0", "too-long").vector("longest-sent")
    scene = channel()
    yield scene.accepts(scene.peer.send(longest), flags=["longest-message"]).vector(
        "longest-received"
    )


def _nonce_cases(dialect: Dialect) -> Iterator[Vector]:
    def channel(side: Role = _INITIATOR) -> _Scene:
        return _Scene(dialect, "NK", side, Mode.OUT_OF_ORDER).shakes_hands()

    scene = channel().sends(nonce=0).cannot_send(_PAYLOAD, "reserved-nonce", nonce=RESERVED_NONCE)
    yield scene.vector("reserved-nonce")
    yield channel().sends(nonce=0).sends(nonce=2**32, flags=["wide-nonce"]).vector("wide-nonce")

    scene = channel().sends().rekeys()
    scene.sends(on_the_way=None, rekey_before=True, flags=["nonce-after-rekey"])
    yield scene.vector("nonce-after-rekey")

    scene = channel(_RESPONDER).accepts()
    good = scene.peer.send(_PAYLOAD)
    scene.rejects(_flip(good, -1), "altered-tag").accepts(good, flags=["nonce-after-failure"])
    yield scene.vector("nonce-after-failure")
