import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.functions import MORE, call
from mirrorball_ref.keccak import keccak_f1600
from mirrorball_ref.strobe import KECCAK, XOODOO, Strobe
from outside_data import outside_json


@given(st.binary(max_size=166))
def test_keccak_agrees_with_hashlib(data):
    block = (data + b"\x1f").ljust(167, b"\0") + b"\x80"
    assert keccak_f1600(block.ljust(200, b"\0"))[:168] == hashlib.shake_128(data).digest(168)


@pytest.mark.parametrize("name", ["simple", "meta", "streaming", "boundary"])
def test_strobe_known_answers(name):
    vector = outside_json(f"strobe/{name}_test_vector.json")
    strobe = Strobe(vector["proto_string"].encode())
    for operation in vector["operations"]:
        method, data = operation["name"].lower(), bytes.fromhex(operation["input_data"])
        if method == "recv_mac":  # these files hold tags that are meant to fail
            with pytest.raises(RejectedError):
                strobe.recv_mac(data, meta=operation["meta"], unsafe_short_tag=True)
        elif method != "init":
            argument = len(data) if method in ("prf", "send_mac", "ratchet") else data
            output = getattr(strobe, method)(
                argument, meta=operation["meta"], more=operation["stream"]
            )
            assert (output or b"").hex() == operation.get("output", "")
        assert strobe.state.hex() == operation["state_after"]


@pytest.mark.parametrize("permutation", [KECCAK, XOODOO])
@given(plaintext=st.binary(max_size=200), where=st.integers(min_value=0))
def test_open_accepts_only_what_was_sealed(permutation, plaintext, where):
    strobe = Strobe(b"test", permutation)
    sealed = bytearray(strobe.clone().seal(plaintext))
    assert strobe.clone().open(bytes(sealed)) == plaintext
    sealed[where // 8 % len(sealed)] ^= 1 << where % 8
    with pytest.raises(RejectedError):
        strobe.open(bytes(sealed))


def test_an_empty_tag_is_refused():
    with pytest.raises(RejectedError):
        Strobe(b"test").recv_mac(b"")


def test_more_cannot_change_the_operation():
    with pytest.raises(UsageError):
        Strobe(b"test").key(b"k", more=True)


@given(pieces=st.lists(st.binary(max_size=200), min_size=1, max_size=4))
def test_an_operation_in_pieces_is_the_whole_operation(pieces):
    send_enc, squeeze = 0x0E, b"\7" + bytes(8)
    streamed = [bytes([send_enc | (MORE if n else 0)]) + piece for n, piece in enumerate(pieces)]
    whole = bytes([send_enc]) + b"".join(pieces)
    assert call("strobe-streamed", [b"", *streamed, squeeze]) == call(
        "strobe", [b"", whole, squeeze]
    )
