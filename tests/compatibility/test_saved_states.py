"""Channels and handshakes that a release saved restore, and go on with the same bytes."""

import ctypes
import json
from pathlib import Path

import pytest

from core import binding
from core.binding import MB_OK, MB_REJECTED, ROOM, core, memory, nonce64, size
from mirrorball.targets.interface import Start
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import ALL_DIALECTS
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.handshake import Handshake
from mirrorball_ref.pattern import Role
from mirrorball_ref.saved import Storage
from mirrorball_ref.transport import Transport
from mirrorball_ref.unsafe import Unsafe, unsafe_trust_anyone
from mirrorball_ref.x25519 import KeyPair

STATES = json.loads(Path(__file__).with_name("454f2d7").joinpath("saved.json").read_bytes())[
    "states"
]
PAYLOAD = b"awake"
each_state = pytest.mark.parametrize(
    "state",
    STATES,
    ids=lambda s: "-".join(s[key] for key in ("kind", "dialect", "pattern", "mode")),
)


def start_of(state):
    keys = ("static", "ephemeral", "remote_static")
    return Start(
        named_pattern(state["pattern"]),
        ALL_DIALECTS[state["dialect"]],
        Role(state["role"]),
        psks=tuple(map(bytes.fromhex, state["psks"])),
        **{key: state[key] and bytes.fromhex(state[key]) for key in keys},
    )


def steps(state):
    """Whether it sends, the nonce, the input and the output."""
    for step in state["then"]:
        message = bytes.fromhex(step["message"])
        yield (
            step["is_sent"],
            step["nonce"],
            *((PAYLOAD, message) if step["is_sent"] else (message, PAYLOAD)),
        )


def restored_handshake(state, trusts_peer=unsafe_trust_anyone):
    start = start_of(state)
    handshake = Handshake(
        start.pattern,
        start.role,
        dialect=start.dialect,
        static=start.static and KeyPair(start.static),
        ephemeral=KeyPair(start.ephemeral),
        remote_static=start.remote_static,
        psks=start.psks,
        trusts_peer=trusts_peer,
        unsafe=Unsafe.FIXED_EPHEMERAL,
    )
    handshake.restore(Storage(bytes.fromhex(state["saved"])))
    return handshake


@each_state
def test_in_the_reference(state):
    handshake = transport = None
    if state["kind"] == "handshake":
        handshake = restored_handshake(state)
    else:
        transport = Transport.restore(
            Storage(bytes.fromhex(state["saved"])), start_of(state).dialect
        )
    for is_sent, nonce, given, expected in steps(state):
        if transport is None and not handshake.is_complete:
            assert (handshake.write_message if is_sent else handshake.read_message)(
                given
            ) == expected
        else:
            transport = transport or handshake.split()
            assert (transport.send if is_sent else transport.receive)(given, nonce) == expected


@each_state
def test_in_the_core(state):
    config, storage = (
        binding.config_of(start_of(state)),
        binding.Memory(bytes.fromhex(state["saved"])),
    )
    handshake, channel, is_open = memory(), memory(), state["kind"] != "handshake"
    if is_open:
        assert core().mb_channel_restore(channel, ctypes.c_void_p(config.dialect), storage) == MB_OK
    else:
        assert core().mb_handshake_restore(handshake, ctypes.byref(config), storage) == MB_OK
    for is_sent, nonce, given, expected in steps(state):
        is_open = is_open or core().mb_handshake_split(handshake, 0, channel) == MB_OK
        name, first = "mb_handshake_write" if is_sent else "mb_handshake_read", [handshake]
        if is_open:
            name, first = "mb_channel_seal" if is_sent else "mb_channel_open", [channel]
        if nonce is not None:
            name, first = f"{name}_at", [channel, nonce64(nonce)]
        out, length = memory(), size()
        status = core()[name](
            *first, given, size(len(given)), out, size(ROOM), ctypes.byref(length)
        )
        assert (status, bytes(out)[: length.value]) == (MB_OK, expected)


def test_a_static_key_that_the_release_had_read_is_judged_when_it_is_restored():
    state = next(each for each in STATES if each["pattern"] == "IKpsk2")
    with pytest.raises(RejectedError, match="not trusted"):
        restored_handshake(state, lambda *_: False)
    config, storage = (
        binding.config_of(start_of(state)),
        binding.Memory(bytes.fromhex(state["saved"])),
    )
    config.trusts_peer = binding.TRUST(lambda *_: False)
    assert core().mb_handshake_restore(memory(), ctypes.byref(config), storage) == MB_REJECTED
