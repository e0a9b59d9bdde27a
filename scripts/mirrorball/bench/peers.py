"""The best figures known for other implementations.

"Modelled" means the peer's own code, counted by `bench --elf`. The RAM of an X25519
is its stack and its three 32-byte arguments, as ours is.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Peer:
    cycles: int
    flash: int | None
    ram: int | None
    source: str


_IOTDISCO = "IoTDisco, published"
_DISCO = "Disco paper, published"
# From the abstract of "Efficient and Side-Channel Resistant Ed25519 on ARM Cortex-M4".
_ED25519_ON_M4 = "Ed25519 on M4 paper, published"

PEERS: dict[str, dict[str, Peer]] = {
    "msp430": {
        "x25519": Peer(7_933_296, 13_112, 384 + 96, "Düll et al., published"),
        "x25519-base": Peer(4_428_920, None, None, _IOTDISCO),
        "xoodoo": Peer(8_236, None, None, "AEAD430, modelled"),
        "nk-client": Peer(26_178_213, 11_602, 1_382, _IOTDISCO),
        "nk-server": Peer(26_178_213, 11_602, 1_382, _IOTDISCO),
        "seal-65": Peer(75_774, None, None, _IOTDISCO),
    },
    "msp430-mpy32": {"x25519": Peer(5_301_792, None, None, "Düll et al., published")},
    "cortex-m0plus": {
        "x25519": Peer(3_229_923, 8_852, 640 + 96, "Pornin, modelled"),
        "xoodoo": Peer(2_120, None, None, "XKCP, modelled"),
        "nx-client": Peer(17_807_320, 23_892, 3_465, _DISCO),
        "seal-1024": Peer(247_515, None, None, _DISCO),
    },
    "cortex-m4": {
        "x25519": Peer(542_714, 1_892, 416 + 96, "Lenngren, modelled"),
        "xoodoo": Peer(654, None, None, "XKCP, modelled"),
        "keccak": Peer(9_872, None, None, "Adomnicai, modelled"),
        "nx-client": Peer(2_077_886, 15_894, 3_401, _DISCO),
        "seal-1024": Peer(129_143, None, None, _DISCO),
        "ed25519-keygen": Peer(200_000, None, None, _ED25519_ON_M4),
        "ed25519-sign": Peer(240_000, None, None, _ED25519_ON_M4),
        "ed25519-verify": Peer(720_000, None, None, _ED25519_ON_M4),
    },
}
