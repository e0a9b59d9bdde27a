"""The fixed values are RFC 7748's, from sections 5.2 and 6.1."""

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st
from nacl.bindings import crypto_scalarmult

from mirrorball_ref.errors import UsageError
from mirrorball_ref.x25519 import BASE_POINT, KeyPair, P, x25519


@pytest.mark.parametrize(
    ("scalar", "point", "expected"),
    [
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
    ],
)
def test_single_values(scalar, point, expected):
    assert x25519(bytes.fromhex(scalar), bytes.fromhex(point)).hex() == expected


def test_iterated_values():
    results = [BASE_POINT, BASE_POINT]
    for _ in range(1000):
        results.append(x25519(results[-1], results[-2]))
    assert results[2].hex() == "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"
    assert results[-1].hex() == "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"


def test_key_agreement():
    alice = KeyPair(
        bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    )
    bob = KeyPair(bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"))
    assert alice.public.hex() == "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    assert bob.public.hex() == "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
    shared = bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742")
    assert alice.dh(bob.public) == bob.dh(alice.public) == shared


@given(st.binary(min_size=32, max_size=32), st.binary(min_size=32, max_size=32))
def test_agrees_with_openssl_and_libsodium(ours, theirs):
    public = X25519PrivateKey.from_private_bytes(theirs).public_key().public_bytes_raw()
    assert KeyPair(theirs).public == public
    assert x25519(ours, public) == crypto_scalarmult(ours, public)


@pytest.mark.parametrize("u", [0, 1, P - 1, P, P + 1])
def test_low_order_points_give_zero(u):
    assert x25519(bytes(range(32)), u.to_bytes(32, "little")) == bytes(32)


@pytest.mark.parametrize("lengths", [(31, 32), (32, 33)])
def test_a_key_of_another_length_is_refused(lengths):
    with pytest.raises(UsageError):
        x25519(*map(bytes, lengths))
