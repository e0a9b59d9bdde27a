# Prints vectors/signatures.json. The arithmetic is Sage's own, on the Montgomery curve, and the
# awkward points are found there and not copied from a list.
import json
from hashlib import sha512
from itertools import count

load("groups.sage")
set_random_seed(0)
p, B, O = K.order(), curve25519.G, montgomery(0)
d = K(-121665) / 121666

# The curve has 8 ell points, so those of small order are the multiples of one of order 8.
assert montgomery.order() == 8 * ell
T = min(point for point in O.division_points(8) if not (4 * point).is_zero())
small_order = [i * T for i in range(8)]


def little(number):
    return int(number).to_bytes(32, "little")


def number(data):
    return ZZ(int.from_bytes(data, "little"))


def coordinates(point):
    """The map to the Edwards curve divides by zero at the points of order 1 and 2."""
    if (2 * point).is_zero():
        return K(0), K(1 if point.is_zero() else -1)
    return to_edwards(point)


def encode(point):
    x, y = coordinates(point)
    return little(ZZ(y) + 2^255 * (ZZ(x) % 2))


def other_encodings(point):
    """With p added to y, or with a sign for x = 0."""
    x, y = coordinates(point)
    signs = (0, 1) if x == 0 else (ZZ(x) % 2,)
    every = [little(v + 2^255 * sign) for v in range(ZZ(y), 2^255, p) for sign in signs]
    return [each for each in every if each != encode(point)]


def challenge(r, key, text):
    return number(sha512(r + key + text).digest())


def sign(seed, text):
    """The public key, and the signature followed by the text."""
    digest = sha512(seed).digest()
    a = number(digest[:32]) % 2^254 // 8 * 8 + 2^254
    nonce = number(sha512(digest[32:] + text).digest()) % ell
    key, r = encode(a * B), encode(nonce * B)
    return key, r + little((nonce + challenge(r, key, text) * a) % ell) + text


def vector(function, case, inputs, output, **more):
    head = {"function": function, "id": f"{function}/{case}"}
    output = None if output is None else output.hex()
    return head | {"inputs": [each.hex() for each in inputs], "output": output} | more


def random_bytes(length):
    return bytes(int(ZZ.random_element(256)) for _ in range(length))


def honest():
    # SHA-512's padding takes a new block at 112 bytes, and 32 or 64 bytes come before the text.
    for length in (0, 47, 48, 64, 79, 80, 96, 200):
        seed, text = random_bytes(32), random_bytes(length)
        key, message = sign(seed, text)
        yield vector("ed25519-sign", f"text-of-{length}", [seed, text], message)
        if length in (0, 47, 48, 64, 200):
            yield vector("ed25519-open", f"text-of-{length}", [key, message], text)


a, nonce = ZZ.random_element(ell), ZZ.random_element(ell)


def with_encodings(key, r, text=b"text", secret=a, nonce=nonce):
    """What a signer gets who hashes these bytes, whatever its true points are."""
    return key, r + little((nonce + challenge(r, key, text) * secret) % ell) + text


def flipped(data, bit):
    return (int(number(data)) ^^ int(2^bit)).to_bytes(len(data), "little")


def forgeries():
    key, r = encode(a * B), encode(nonce * B)
    _, message = with_encodings(key, r)
    s, text = number(message[32:64]), message[64:]
    # With 2 ell or more, one of the top three bits is set. Some verifiers look only at those.
    for times in (1, 2, 8):
        yield f"s-plus-{times}-orders", "unreduced-s", key, r + little(s + times * ell) + text
    yield "s-bit-255", "unreduced-s", key, flipped(message, 511)
    yield "altered-s", "wrong-signature", key, flipped(message, 256)
    yield "altered-text", "wrong-signature", key, flipped(message, 8 * len(message) - 1)
    yield "other-r", "wrong-signature", key, encode(2 * nonce * B) + message[32:]
    yield "other-key", "wrong-signature", encode(2 * a * B), message
    yield "zeros", "wrong-signature", key, bytes(64) + text
    yield "negated-r", "wrong-sign-of-x", *with_encodings(key, flipped(r, 255))
    yield "negated-key", "wrong-sign-of-x", *with_encodings(flipped(key, 255), r)
    no_point = little(next(y for y in count(2) if not ((y^2 - 1) / (d * y^2 + 1)).is_square()))
    # Each would pass if a point that fails to decode were taken for the identity.
    yield "r-off-curve", "off-curve", *with_encodings(key, no_point, nonce=0)
    yield "key-off-curve", "off-curve", *with_encodings(no_point, r, secret=0)
    yield "cut", "truncated", key, with_encodings(key, r, b"")[1][:-1]
    yield "cut-to-nothing", "truncated", key, b""
    yield "extended", "wrong-signature", key, message + bytes(1)


def crafted(secret, key_part, nonce, r_part, key=None, r=None, holds_exactly=True):
    """Signs for A = secret B + key_part and R = nonce B + r_part, whose parts have small order.

    8 (S B - k A - R) is zero for any text. A text is sought for which S B - k A - R is zero too,
    or is not, whether or not the verifier reduces k."""
    A, R = secret * B + key_part, nonce * B + r_part
    key, r = key or encode(A), r or encode(R)
    for attempt in count():
        text = f"text {attempt}".encode()
        k = challenge(r, key, text)
        if all((each % 8 * key_part + r_part).is_zero() == holds_exactly for each in (k, k % ell)):
            residue = (nonce + k * secret) % ell * B - k % ell * A - R
            assert (8 * residue).is_zero() and residue.is_zero() == holds_exactly
            return with_encodings(key, r, text, secret, nonce)


def policies():
    for i, point in enumerate(small_order):
        # Only a part of the key can cancel an R of small order.
        cancelling = O if point.is_zero() else T
        yield i, "small-order-key", *crafted(0, point, nonce, O)
        yield i, "small-order-r", *crafted(a, cancelling, 0, point)
        for j, encoding in enumerate(other_encodings(point)):
            yield f"{i}-{j}", "non-canonical-key", *crafted(0, point, nonce, O, key=encoding)
            yield f"{i}-{j}", "non-canonical-r", *crafted(a, cancelling, 0, point, r=encoding)
    yield 1, "mixed-order-key", *crafted(a, T, nonce, O)
    yield 1, "mixed-order-r", *crafted(a, T, nonce, T)
    yield "key", "small-order-residue", *crafted(a, T, nonce, O, holds_exactly=False)
    for i in (1, 2, 4):
        yield f"r-{i}", "small-order-residue", *crafted(a, O, nonce, i * T, holds_exactly=False)


def vectors():
    yield from honest()
    for case, flag, *inputs in forgeries():
        yield vector("ed25519-open", case, inputs, None, flags=[flag])
    for case, flag, key, message in policies():
        inputs, text = [key, message], message[64:]
        yield vector("ed25519-open", f"{flag}/{case}", inputs, text, expect="either", flags=[flag])


print('{"generated_by": "sage/signatures_vectors.sage", "format_version": 1, "vectors": [')
print(",\n".join(map(json.dumps, vectors())))
print("]}")
