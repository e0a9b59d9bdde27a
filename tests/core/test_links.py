"""The C API and the reference side by side, on a link that loses, repeats and garbles."""

import ctypes
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, multiple, rule

from core.binding import (
    MB_DATAGRAM,
    MB_OK,
    MB_REJECTED,
    ROOM,
    Memory,
    config_of,
    core,
    memory,
    nonce64,
    size,
)
from mirrorball.targets.interface import Option
from mirrorball.targets.reference import Party, RememberingKeyPair, remembering, start_for
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import ALL_DIALECTS
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role
from mirrorball_ref.saved import Storage
from mirrorball_ref.transport import Transport
from subjects import IS_LONG_RUN


class Node:
    """One party in both implementations. Each call checks that they agree."""

    def __init__(self, start):
        self.start, self.party = start, Party(start, RememberingKeyPair)
        self.config = config_of(start)
        self.dialect = ctypes.c_void_p(self.config.dialect)
        self.handshake, self.channel, self.transport = memory(), memory(), None
        self.flash, self.storage, self.has_checkpoint = Memory(), Storage(), False
        assert core().mb_handshake_init(self.handshake, ctypes.byref(self.config)) == MB_OK

    def both(self, function, *arguments, data, in_reference):
        """The output, or None if both refused for the same kind of reason."""
        out, length = memory(), size()
        status = function(*arguments, data, size(len(data)), out, size(ROOM), ctypes.byref(length))
        try:
            expected = in_reference(data)
        except (RejectedError, UsageError) as error:
            assert status != MB_OK and (status == MB_REJECTED) == isinstance(error, RejectedError)
            return None
        assert (status, bytes(out)[: length.value]) == (MB_OK, expected)
        return expected

    def write(self):
        write = core().mb_handshake_write
        return self.both(write, self.handshake, data=b"hello", in_reference=self.party.send)

    def read(self, wire):
        read = core().mb_handshake_read
        return self.both(read, self.handshake, data=wire, in_reference=self.party.receive)

    def check_storage(self):
        assert bytes(self.flash.content) == self.storage.read().ljust(ROOM, b"\0")

    def sleep_in_the_handshake(self):
        self.party.handshake.save(self.storage)
        assert core().mb_handshake_save(self.handshake, self.flash) == MB_OK
        self.check_storage()
        assert (
            core().mb_handshake_restore(self.handshake, ctypes.byref(self.config), self.flash)
            == MB_OK
        )
        self.party = Party(self.start, RememberingKeyPair)
        self.party.handshake.restore(self.storage)

    def split(self):
        assert core().mb_handshake_split(self.handshake, MB_DATAGRAM, self.channel) == MB_OK
        self.transport = self.party.transport

    def seal(self, payload, nonce):
        arguments = (core().mb_channel_seal_at, self.channel, nonce64(nonce))
        return self.both(
            *arguments, data=payload, in_reference=lambda p: self.transport.send(p, nonce)
        )

    def open(self, wire, nonce):
        """With no nonce it counts."""
        arguments = (core().mb_channel_open, self.channel)
        if nonce is not None:
            arguments = (core().mb_channel_open_at, self.channel, nonce64(nonce))
        return self.both(
            *arguments, data=wire, in_reference=lambda w: self.transport.receive(w, nonce)
        )

    def next_nonce(self):
        core().mb_channel_next_nonce.restype = nonce64
        return core().mb_channel_next_nonce(self.channel)

    def rekey(self, sender):
        assert core().mb_channel_rekey(self.channel, list(Role).index(sender)) == MB_OK
        self.transport.rekey(sender)

    def sleep(self):
        """A channel with a checkpoint is not saved, so for it this is a power cut."""
        if not self.has_checkpoint:
            assert core().mb_channel_save(self.channel, self.flash) == MB_OK
            self.transport.save(self.storage)
            self.check_storage()
        assert core().mb_channel_restore(self.channel, self.dialect, self.flash) == MB_OK
        self.transport = Transport.restore(self.storage, self.start.dialect)

    def start_checkpoints(self, reserve):
        self.flash.storage.reserve = self.storage.reserve = reserve
        assert core().mb_channel_checkpoint(self.channel, self.flash) == MB_OK
        self.transport.checkpoint(self.storage)
        self.has_checkpoint = True


roles = st.sampled_from(list(Role))
mishaps = st.lists(st.sampled_from(["sleep", "garbage", "replay"]), max_size=3)


class Link(RuleBasedStateMachine):
    """A packet that is never delivered is lost, and one may be delivered late or many times."""

    packets = Bundle("packets")

    @initialize(
        dialect=st.sampled_from(["spec", "lite", "25519_ChaChaPoly_SHA256"]),
        name=st.sampled_from(["NK", "IK", "XKpsk3"]),
        troubles=st.lists(mishaps, min_size=3, max_size=3),
    )
    def shake_hands(self, dialect, name, troubles):
        pattern, dialect = named_pattern(name), remembering(ALL_DIALECTS[dialect])
        starts = (start_for(pattern, dialect, role, Mode.DATAGRAM) for role in Role)
        self.nodes = {s.role: Node(replace(s, options=(Option.SURVIVE_REJECTION,))) for s in starts}
        self.used, self.accepted, earlier = set(), set(), b""
        for message, trouble in zip(pattern.messages, troubles, strict=False):
            wire, recipient = self.nodes[message.sender].write(), self.nodes[message.sender.peer]
            for mishap in trouble:
                if mishap == "sleep":
                    for node in self.nodes.values():
                        node.sleep_in_the_handshake()
                else:
                    assert recipient.read(earlier if mishap == "replay" else wire[::-1]) is None
            assert recipient.read(earlier := wire) == b"hello"
        for node in self.nodes.values():
            node.split()

    @rule(
        target=packets,
        sender=roles,
        step=st.sampled_from([0, 0, 0, -1, -3, 1, 63, 127, 128, 2**40]),
    )
    def send(self, sender, step):
        nonce = max(0, self.nodes[sender].next_nonce() + step)
        payload = f"{sender.value} {nonce}".encode()
        wire = self.nodes[sender].seal(payload, nonce)
        if wire is None:
            return multiple()
        assert (sender, nonce) not in self.used
        self.used.add((sender, nonce))
        return sender, nonce, wire

    @rule(packet=packets, is_counted=st.sampled_from([False, False, True]), times=st.integers(1, 2))
    def deliver(self, packet, is_counted, times):
        sender, nonce, wire = packet
        node = self.nodes[sender.peer]
        for _ in range(times):
            if (payload := node.open(wire, None if is_counted else nonce)) is not None:
                assert (
                    payload == f"{sender.value} {nonce}".encode() and payload not in self.accepted
                )
                self.accepted.add(payload)

    @rule(packet=packets, shift=st.sampled_from([1, 128, 2**50]), junk=st.binary(max_size=20))
    def garbage(self, packet, shift, junk):
        sender, nonce, wire = packet
        assert self.nodes[sender].open(wire, nonce) is None
        assert self.nodes[sender.peer].open(wire, nonce + shift) is None
        assert self.nodes[sender.peer].open(junk, nonce) is None

    @rule(sender=roles)
    def rekey(self, sender):
        for node in self.nodes.values():
            node.rekey(sender)

    @rule(role=roles)
    def sleep(self, role):
        self.nodes[role].sleep()

    @rule(role=roles, reserve=st.sampled_from([0, 2, 200]))
    def checkpoint(self, role, reserve):
        if not self.nodes[role].has_checkpoint:
            self.nodes[role].start_checkpoints(reserve)

    @invariant()
    def both_have_stored_the_same(self):
        for node in self.nodes.values():
            node.check_storage()


TestLink = Link.TestCase
TestLink.settings = settings(max_examples=400 if IS_LONG_RUN else 30, stateful_step_count=60)
