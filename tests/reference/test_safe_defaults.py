"""The shortest programs that would leak their traffic or trust a stranger, if they were let."""

import pytest

from mirrorball_ref import ed25519, toolbox
from mirrorball_ref.box import box, box_open
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import DIALECTS, NOISE, SPEC
from mirrorball_ref.errors import PatternError, RejectedError, UsageError
from mirrorball_ref.handshake import Handshake
from mirrorball_ref.jka import parties, profile
from mirrorball_ref.jka.variants import VARIANTS
from mirrorball_ref.modes import RESERVED_NONCE, Mode
from mirrorball_ref.notation import parse_pattern
from mirrorball_ref.pattern import Role
from mirrorball_ref.saved import Storage
from mirrorball_ref.strobe import Strobe
from mirrorball_ref.transport import Transport
from mirrorball_ref.unsafe import Unsafe, unsafe_trust_anyone
from mirrorball_ref.x25519 import KeyPair

ALICE, BOB = Role
STATICS = {role: KeyPair(role.value.encode().ljust(32)) for role in Role}
PSK, ZEROS = bytes(range(32)), bytes(32)
in_both = pytest.mark.parametrize("dialect", [SPEC, NOISE], ids=["disco", "noise"])


def party(name, role, **changes):
    pattern = parse_pattern(name, "Own") if "->" in name else named_pattern(name)
    knows_peer = pattern.is_known_beforehand(role.peer)
    settings = {
        "static": STATICS[role],
        "remote_static": STATICS[role.peer].public if knows_peer else None,
        "psks": [PSK] * pattern.psk_count,
        "trusts_peer": unsafe_trust_anyone,
    }
    return Handshake(pattern, role, **settings | changes)


def channels(name, mode, **settings):
    both = {role: party(name, role, **settings) for role in Role}
    for message in both[ALICE].pattern.messages:
        both[message.sender.peer].read_message(both[message.sender].write_message())
    return [each.split(mode) for each in both.values()]


def test_a_key_that_was_never_provisioned():
    with pytest.raises(UsageError, match="low order"):
        party("NK", ALICE, remote_static=ZEROS)
    assert party("NK", ALICE, remote_static=ZEROS, unsafe=Unsafe.WEAK_KEYS).write_message()


@pytest.mark.parametrize("blank", [ZEROS, b"\xff" * 32], ids=["zeros", "erased"])
@pytest.mark.parametrize(
    "use",
    [
        lambda key: party("NK", BOB, static=KeyPair(key)),
        lambda key: party("NNpsk0", ALICE, psks=[key]),
        lambda key: party("NNpsk0", ALICE, psks=(), psk_comes_later=True).set_psk(key),
        lambda key: party("XXfallback", BOB, ephemeral=KeyPair(key)),
        lambda key: box(key, STATICS[BOB].public, b""),
        lambda key: ed25519.sign(key, b""),
        lambda key: toolbox.encrypt(key, b""),
    ],
    ids=["static", "psk", "late-psk", "fallback", "box", "signature", "toolbox"],
)
def test_a_blank_secret(use, blank):
    use(blank[:-1] + b"\1")
    with pytest.raises(UsageError, match="blank"):
        use(blank)


def test_a_key_agreement_with_a_zero_static_key():
    with pytest.raises(UsageError, match="zero"):
        parties.Initiator(VARIANTS["P04"], profile.KeyPair(0), profile.KeyPair(5).public)


@pytest.mark.parametrize(("name", "message"), [("NN", ZEROS), ("IX", PSK + ZEROS)])
def test_a_low_order_key_in_a_message(name, message):
    with pytest.raises(RejectedError, match="low order"):
        party(name, BOB).read_message(message)
    assert party(name, BOB, unsafe=Unsafe.WEAK_KEYS).read_message(message) == b""


@in_both
def test_a_payload_from_a_peer_without_the_psk(dialect):
    stranger = party("NNpsk0", ALICE, dialect=dialect, psks=[PSK[::-1]], unsafe=Unsafe.CLEARTEXT)
    with pytest.raises(RejectedError):
        party("NNpsk0", BOB, dialect=dialect).read_message(stranger.write_message(b"unlock"))


def test_a_static_key_that_a_psk_does_not_hide():
    with pytest.raises(UsageError, match="in clear"):
        party("IXpsk0", ALICE).write_message()
    message = party("IXpsk0", ALICE, unsafe=Unsafe.CLEARTEXT).write_message()
    with pytest.raises(RejectedError, match="in clear"):
        party("IXpsk0", BOB).read_message(message)
    assert channels("IXpsk2", Mode.ORDERED) and channels("IXpsk0", Mode.ORDERED, dialect=NOISE)


def test_a_peer_that_nobody_looked_at():
    listed = []

    def is_listed(key, payload):
        return (key, payload) in listed

    for name, judge in (("XX", None), ("NK", is_listed)):
        with pytest.raises(UsageError, match="trusts_peer"):
            party(name, BOB, trusts_peer=judge)
    alice, bob = party("XX", ALICE, trusts_peer=is_listed, survive_rejection=True), party("XX", BOB)
    bob.read_message(alice.write_message())
    reply = bob.write_message(b"certificate")
    with pytest.raises(RejectedError, match="not trusted"):
        alice.read_message(reply)
    assert alice.remote_static is None
    listed.append((STATICS[BOB].public, b"certificate"))
    alice.read_message(reply)
    alice.write_message()
    alice.split()
    assert alice.remote_static == STATICS[BOB].public


def test_falling_back_after_a_rejection():
    alice = party("IK", ALICE)
    sent = alice.write_message()[:32]
    reply = party("XXfallback", ALICE, remote_ephemeral=sent).write_message(b"again")
    with pytest.raises(RejectedError):
        alice.read_message(reply)
    assert party("XXfallback", BOB, ephemeral=alice.ephemeral).read_message(reply) == b"again"
    with pytest.raises(UsageError, match="its own ephemeral"):
        party("XX", ALICE, ephemeral=alice.ephemeral)


def test_a_signature_is_for_the_seeds_own_public_key():
    ed25519.verify(ed25519.public_key(PSK), b"text", ed25519.sign(PSK, b"text"))
    with pytest.raises(UsageError):
        ed25519.sign(PSK + ed25519.public_key(PSK[::-1]), b"text")


def test_a_mistyped_pattern():
    with pytest.raises(PatternError):
        party("-> e\n<- e, e", ALICE)
    with pytest.raises(UsageError, match="no DH"):
        party("-> e\n<- e", ALICE)


@pytest.mark.parametrize("length", [1, 15])
def test_a_short_tag(length):
    tag = Strobe(b"name").send_mac(length)
    Strobe(b"name").recv_mac(tag, unsafe_short_tag=True)
    with pytest.raises(RejectedError):
        Strobe(b"name").recv_mac(tag)


@in_both
def test_one_saved_state_restored_twice(dialect):
    channels("NN", Mode.ORDERED, dialect=dialect)[0].save(storage := Storage())
    Transport.restore(storage, dialect)
    with pytest.raises(RejectedError, match="restored already"):
        Transport.restore(storage, dialect)
    party("NN", ALICE, dialect=dialect).save(storage)
    party("NN", ALICE, dialect=dialect).restore(storage)
    with pytest.raises(RejectedError, match="restored already"):
        party("NN", ALICE, dialect=dialect).restore(storage)


@in_both
def test_a_checkpoint_after_a_power_cut(dialect):
    alice, bob = channels("NN", Mode.DATAGRAM, dialect=dialect)
    bob.checkpoint(storage := Storage())
    bob.receive(message := alice.send(b"unlock"), 0)
    bob = Transport.restore(storage, dialect)
    with pytest.raises(RejectedError, match="replay"):
        bob.receive(message, 0)
    for each in (alice, bob):
        each.rekey(ALICE)
    twin = Transport.restore(storage, dialect)
    assert twin.receive(alice.send(b"rekeyed"), 1) == b"rekeyed"
    with pytest.raises(UsageError, match="another channel"):
        bob.send(b"")
    with pytest.raises(UsageError, match="has a checkpoint"):
        twin.save(Storage())


def test_storage_that_fails_ends_the_channel(monkeypatch):
    alice, bob = channels("NN", Mode.DATAGRAM)
    bob.checkpoint(storage := Storage())
    message = alice.send(b"unlock")
    with monkeypatch.context() as patch:
        patch.setattr(storage, "write", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            bob.receive(message)
    with pytest.raises(UsageError, match="failed storage"):
        bob.send(b"")
    assert Transport.restore(storage, SPEC).receive(message) == b"unlock"


def test_a_mode_that_accepts_replays():
    with pytest.raises(UsageError, match="replays"):
        channels("NN", Mode.OUT_OF_ORDER)


@pytest.mark.parametrize(
    ("name", "dialect", "first"),
    [("NN", NOISE, 0), ("XX", NOISE, 1), ("-> psk, e\n<- e", DIALECTS["disco-rs"], 0)],
    ids=["NN", "XX", "undirected"],
)
def test_both_send_at_once(name, dialect, first):
    both = channels(name, Mode.HALF_DUPLEX, dialect=dialect)
    for sender in (first, 1 - first, first):
        message = both[sender].send(b"")
        both[sender].save(storage := Storage())
        both[sender] = Transport.restore(storage, dialect)
        for each in both:  # as if it were lost
            with pytest.raises(UsageError, match="turn"):
                each.send(b"")
        both[1 - sender].receive(message)
    alice, bob = channels(name, Mode.HALF_DUPLEX, dialect=dialect, unsafe=Unsafe.NO_TURNS)
    assert alice.send(b"one keystream") == bob.send(b"one keystream")


@pytest.mark.parametrize(
    ("name", "dialect"), [("N", NOISE), ("NN", SPEC)], ids=["one-way", "disco"]
)
def test_a_channel_that_needs_no_turns(name, dialect):
    alice, _ = channels(name, Mode.HALF_DUPLEX, dialect=dialect)
    assert alice.send(b"") != alice.send(b"")


def test_the_reserved_nonce():
    alice, bob = channels("NN", Mode.ORDERED, dialect=NOISE)
    for each in (alice, bob):
        each.unsafe_set_nonce(RESERVED_NONCE - 1)
    assert bob.receive(alice.send(b"last")) == b"last"
    with pytest.raises(UsageError, match="nonce"):
        alice.send(b"")
    alice.reserved_nonce += 1
    with pytest.raises(RejectedError):
        bob.receive(alice.send(b""))
    with pytest.raises(RejectedError):
        channels("NN", Mode.DATAGRAM)[1].receive(bytes(16), RESERVED_NONCE)


def test_a_box_draws_its_nonce():
    alice, bob = STATICS.values()
    first, second = (box(alice.private, bob.public, b"text") for _ in range(2))
    assert first[0] != second[0]
    assert box_open(bob.private, alice.public, *first) == b"text"
