# Prints vectors/jka.json, from plain curve arithmetic and the profile in docs/jka.md.
import json
from copy import deepcopy

load("groups.sage")
load("protocols.sage")
load("strobe.sage")
encode = ristretto255.encode


def fixed_bytes(label, length):
    return hashlib.shake_128(f"mirrorball vectors: {label}".encode()).digest(int(length))


def strobe_hash(label, data, length):
    strobe = Strobe(b"JKA_hash_STROBEv1.0.2")
    strobe.operate(Strobe.META_AD, label)
    strobe.operate(Strobe.AD, data)
    return strobe.operate(Strobe.PRF, bytes(length))


def jka_vector(variant):
    names = [f"{side}_{key}" for side in ("init", "resp") for key in ("static", "ephemeral")]
    secrets = [ZZ(int.from_bytes(fixed_bytes(name, 64), "little")) % ell for name in names]
    p1, p2 = parties(variant, ristretto255, secrets, strobe_hash)
    D, theirs = run(p1, p2)
    assert D == theirs

    name = f"JKA_{variant}_ristretto255_STROBEv1.0.2"
    opening, revealed = (p1.opening(), [encode(p1.E)]) if p1.commits else (encode(p1.E), [])
    strobe = Strobe(name.encode())
    for item in (encode(p1.S), encode(p2.S), opening, encode(p2.E), *revealed, *map(encode, D)):
        strobe.operate(Strobe.AD, item)
    directions = [deepcopy(strobe), deepcopy(strobe)]
    for direction, label in zip(directions, (b"initiator", b"responder")):
        direction.operate(Strobe.META_AD, label)
        direction.operate(Strobe.RATCHET, bytes(16))

    messages = [(b"", opening), (b"", encode(p2.E))]
    for index, length in enumerate((5, 167, 0, 11)):
        direction, payload = directions[index % 2], fixed_bytes(f"payload {index}", length)
        sealed = direction.operate(Strobe.ENC, payload) + direction.operate(Strobe.MAC, bytes(16))
        messages.append((payload, b"".join(revealed * (index == 0)) + sealed))
    return {
        "protocol_name": name,
        **{key: int(value).to_bytes(32, "little").hex() for key, value in zip(names, secrets)},
        "init_remote_static": encode(p2.S).hex(),
        "resp_remote_static": encode(p1.S).hex(),
        "handshake_hash": strobe.operate(Strobe.PRF, bytes(32)).hex(),
        "messages": [{"payload": p.hex(), "ciphertext": c.hex()} for p, c in messages],
    }


print('{"generated_by": "sage/jka_vectors.sage", "format_version": 1, "vectors": [')
print(",\n".join(json.dumps(jka_vector(variant)) for variant in VARIANTS))
print("]}")
