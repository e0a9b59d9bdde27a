"""Reads a protocol's name part by part (Noise 8), and refuses each part that we do not know."""

import difflib
import re
from collections.abc import Collection
from typing import NamedTuple

from mirrorball_ref.catalogue import BASE_NAMES, MODIFIERS, in_order, namesake
from mirrorball_ref.dialects import DIALECTS, SPEC
from mirrorball_ref.errors import PatternError
from mirrorball_ref.noise.suites import CIPHERS, DH_FUNCTIONS, HASHES
from mirrorball_ref.strobe import VERSION
from mirrorball_ref.strobe_lite import VERSION as LITE_VERSION

PIPES_NAMES = ("Pipes", "NoisePipes")
DISCO_SUITES = {f"25519_{VERSION}": SPEC, f"25519_{LITE_VERSION}": DIALECTS["lite"]}
# The specification's, the Noise wiki's and Stratum V2's. The proofs are about DH, and would say
# false things of a KEM, so a function is never taken on trust.
_DH_NAMES = (*DH_FUNCTIONS, "secp256k1", "P256", "P384", "P521", "FourQ", "Secp256k1+EllSwift")
_KEM = re.compile("kem|kyber|xwing|newhope|ntru|mceliece|saber|frodo|hqc|bike|sike", re.I)
_POST_QUANTUM = "is post-quantum Noise, whose key encapsulation is not modelled"
_EXTENSIONS = {"hfs": _POST_QUANTUM, "sig": "is Noise's signature extension, which is not modelled"}
_DEPLOYED = {
    "wireguard": "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s",
    "lightning": "Noise_XK_secp256k1_ChaChaPoly_SHA256",
    "libp2p": "Noise_XX_25519_ChaChaPoly_SHA256",
    "esphome": "Noise_NNpsk0_25519_ChaChaPoly_SHA256",
}
_FULL_NAME = re.compile(r"Noise(PSK)?_([^_\s:]+)(?:_([^\s:]+))?")
_PATTERN = re.compile(r"(pq|PQ)?([A-Z0-9]*)(.*)")
# One capital and then a word, as in Kerberos, is not taken for a pattern with a modifier.
_SHORT_NAME = re.compile(r"(pq|PQ)?([NKXI1]{2,4}|[NKX](?=\+|psk|fallback|hfs|sig|$))[a-z0-9+]*")


class Reading(NamedTuple):
    nearest: str  # that we can analyse
    faults: list[str]

    def require_no_fault(self) -> None:
        if self.faults:
            faults = "; ".join(self.faults)
            raise PatternError(f"{faults}. The nearest that can be analysed is {self.nearest}")


def read_name(name: str) -> Reading:
    """Whatever does not look like a name of Noise's has no fault."""
    if handshake := _DEPLOYED.get(name.lower()):
        return Reading(handshake, ["a deployed protocol is more than its Noise handshake"])
    if _SHORT_NAME.fullmatch(name):
        return _read_pattern(name)
    match = _FULL_NAME.fullmatch(name)
    if not match:
        return Reading(name, [])
    old_psk, section, suite = match.groups()
    parts = [_read_pattern(section), *([read_suite(suite)] if suite else [])]
    if old_psk:
        fault = "NoisePSK is from an earlier revision of Noise, before the psk modifiers"
        with_psk = f"{parts[0].nearest}psk0"
        nearest = with_psk if namesake(with_psk) else parts[0].nearest
        parts[0] = Reading(nearest, [fault, *parts[0].faults])
    return _joined([Reading("Noise", []), *parts])


def read_suite(suite: str) -> Reading:
    if suite in DISCO_SUITES:
        return Reading(suite, [])
    if "strobe" in suite.lower():
        fault = f"{suite[:60]!r} is not a suite of Disco's"
        return Reading(_closest(suite, DISCO_SUITES) or next(iter(DISCO_SUITES)), [fault])
    dh, cipher, hash_name, *_ = *suite.split("_", 2), "", ""
    return _joined(
        [
            _read_dh(dh),
            _read_one_of(cipher, "cipher", CIPHERS),
            _read_one_of(hash_name, "hash", HASHES),
        ]
    )


def _read_pattern(section: str) -> Reading:
    if section in PIPES_NAMES:
        return Reading(section, [])
    match = _PATTERN.fullmatch(section)
    assert match is not None
    prefix, base, rest = match.groups()
    faults = [f"{prefix!r} {_POST_QUANTUM}"] if prefix else []
    if base not in BASE_NAMES:
        fault = f"{base or section[:40]!r} is not one of Noise's patterns"
        return Reading(_closest(section, BASE_NAMES) or "XX", [*faults, fault])
    if rest.startswith("+"):
        faults.append("the first modifier follows the pattern with no '+' (Noise 8.1)")
    modifiers: list[str] = []
    for word in rest.removeprefix("+").split("+") if rest else ():
        if word not in MODIFIERS:
            faults.append(
                f"{word[:40]!r} {_EXTENSIONS.get(word, 'is not a modifier that we know')}"
            )
        modifiers += filter(None, [_closest(word, MODIFIERS)])
    if modifiers != in_order(modifiers):
        faults.append("modifiers whose order does not matter must be sorted (Noise 8.1)")
    nearest = base + "+".join(in_order(modifiers))
    return Reading(nearest if namesake(nearest) or not faults else base, faults)


def _read_dh(name: str) -> Reading:
    if kem := next(filter(_KEM.search, name.split("+")), None):
        beside = next((part for part in name.split("+") if part in _DH_NAMES), _DH_NAMES[0])
        return Reading(beside, [f"{kem[:40]!r} {_POST_QUANTUM}"])
    return _read_one_of(name, "DH function", _DH_NAMES)


def _read_one_of(name: str, kind: str, known: Collection[str]) -> Reading:
    if name in known:
        return Reading(name, [])
    fault = f"{name[:40]!r} is not a {kind} that we know" if name else f"it names no {kind}"
    return Reading(_closest(name, known) or next(iter(known)), [f"{fault} ({', '.join(known)})"])


def _closest(word: str, known: Collection[str]) -> str | None:
    by_folded = {each.lower(): each for each in known}
    close = difflib.get_close_matches(word.lower(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def _joined(parts: list[Reading]) -> Reading:
    faults = [fault for part in parts for fault in part.faults]
    return Reading("_".join(part.nearest for part in parts), faults)
