# Prints vectors/box.json: boxes on which Poly1305 meets its rarest carries.
#
# A tag is a polynomial over GF(2^130 - 5), evaluated at r. It is linear in the last block, so that
# block can be solved for any value that we want.
import json

load("groups.sage")
set_random_seed(0)
F = GF(2^130 - 5)


def number(data):
    return ZZ(int.from_bytes(data, "little"))


def encoded(value, length):
    return int(value).to_bytes(length, "little")


def random_bytes(length):
    return encoded(ZZ.random_element(256^length), length)


def salsa_matrices(key, middle):
    """Before and after the 20 rounds. Each round is on the columns, and then transposes."""
    data = b"expa" + key[:16] + b"nd 3" + middle + b"2-by" + key[16:] + b"te k"
    before = matrix(ZZ, 4, 4, [number(data[at : at + 4]) for at in range(0, 64, 4)])
    x = copy(before)
    for _ in range(20):
        for column in range(4):
            for row, left in enumerate((7, 9, 13, 18), column):
                total = (x[row % 4, column] + x[(row - 1) % 4, column]) % 2^32
                x[(row + 1) % 4, column] ^^= (total << left | total >> (32 - left)) % 2^32
        x = x.transpose()
    return before, x


def joined(words):
    return b"".join(encoded(word % 2^32, 4) for word in words)


def hsalsa20(key, data):
    _, x = salsa_matrices(key, data)
    return joined(x.diagonal() + x.list()[6:10])


def keystream(key, nonce, blocks):
    subkey = hsalsa20(key, nonce[:16])
    pairs = (salsa_matrices(subkey, nonce[16:] + encoded(block, 8)) for block in range(blocks))
    return b"".join(joined((before + after).list()) for before, after in pairs)


def polynomial(ciphertext):
    blocks = [number(ciphertext[at : at + 16] + b"\1") for at in range(0, len(ciphertext), 16)]
    return F["x"]([0, *reversed(blocks)])


secret, peer = (8 * ZZ.random_element(2^251) + 2^254 for _ in range(2))
public = peer * curve25519.G
key = hsalsa20(encoded((secret * public)[0], 32), bytes(16))


def solve(start, wanted):
    """A nonce, a text and their box, whose polynomial has the value wanted(s)."""
    while True:  # a quarter of the field's elements are blocks
        nonce = random_bytes(24)
        stream = keystream(key, nonce, len(start) // 64 + 2)
        r, s = number(stream[:16]) & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, number(stream[16:32])
        last = ZZ((wanted(s) - polynomial(start + bytes(16))(r)) / r)
        if last < 2^128:
            ciphertext = start + encoded(last, 16)
            tag = encoded((ZZ(polynomial(ciphertext)(r)) + s) % 2^128, 16)
            return nonce, bytes(a ^^ b for a, b in zip(ciphertext, stream[32:])), tag + ciphertext


# Code that delays its reduction holds 0 to 4 as p to 2^130 - 1.
VALUES = {
    "zero": lambda s: 0,
    "four": lambda s: 4,
    "five": lambda s: 5,
    "minus-one": lambda s: -1,
    "below-2-to-128": lambda s: 2^128 - 1,
    "tag-of-zeros": lambda s: 2^128 - s,
}


def vectors():
    keys = [encoded(secret, 32), encoded(public[0], 32)]
    for case, wanted in VALUES.items():
        # Full limbs, and enough blocks for vector code to take them in pairs.
        for function, start in (("box", b"\xff" * 176), ("box-open", b"\xff" * 32)):
            nonce, text, box = solve(start, wanted)
            given, result = (text, box) if function == "box" else (box, text)
            inputs = [each.hex() for each in (*keys, nonce, given)]
            head = {"function": function, "id": f"{function}/sum/{case}", "inputs": inputs}
            yield head | {"output": result.hex(), "flags": ["tag-reduction"]}


head = {"generated_by": "sage/box_vectors.sage", "format_version": int(1)}
print(json.dumps(head)[:-1] + ', "vectors": [')
print(",\n".join(map(json.dumps, vectors())))
print("]}")
