"""What a full protocol name, such as Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s, selects (Noise 8)."""

import re
from dataclasses import replace

from mirrorball_ref.dialects import DIALECTS, NOISE_DIALECTS, SPEC, Dialect
from mirrorball_ref.errors import PatternError
from mirrorball_ref.noise.suites import CIPHERS, DH_FUNCTIONS, HASHES
from mirrorball_ref.strobe import VERSION
from mirrorball_ref.strobe_lite import VERSION as LITE_VERSION

_FULL_NAME = re.compile(r"Noise_([^_\s:]+)(?:_([^\s:]+))?")
_DISCO_SUITES = {f"25519_{VERSION}": SPEC, f"25519_{LITE_VERSION}": DIALECTS["lite"]}
_DH_NAME = re.compile(r"[A-Za-z0-9/]{1,40}")
_KEM = re.compile(r"\+|kyber|kem|newhope|ntru|mceliece|saber|frodo|hqc|bike|si[dk][he]", re.I)
_NO_QUANTUM = (
    "post-quantum Noise (PQNoise, hfs, and key encapsulation in place of DH) is not supported, "
    "and no pattern here resists a quantum computer"
)
_EXTENSIONS = {
    r"(?i:pq)[A-Z1]+.*|[A-Z1]+\S*hfs\S*": _NO_QUANTUM,
    r"[A-Z1]+\S*sig\S*": "Noise's signature extension is not supported",
    r"NoisePSK_\S+": "NoisePSK is from an earlier revision of Noise; use a psk modifier",
}


def split_name(name: str) -> tuple[str, str | None]:
    """The pattern's name, and the suite's if there is one."""
    match = _FULL_NAME.fullmatch(name)
    return (match[1], match[2]) if match else (name, None)


def refuse_extensions(pattern_name: str) -> None:
    """The nearest name that we know would be another protocol, and is not to be suggested."""
    for shape, reason in _EXTENSIONS.items():
        if re.fullmatch(shape, pattern_name):
            raise PatternError(reason)


def dialect_of(suite: str | None, chosen: Dialect) -> Dialect:
    """Disco's dialects share a name, so only among them does the user's choice decide."""
    if suite is None:
        return chosen
    if suite in _DISCO_SUITES:
        return _DISCO_SUITES[suite] if chosen.is_noise else chosen
    return NOISE_DIALECTS.get(suite) or _with_another_dh(suite)


def _with_another_dh(suite: str) -> Dialect:
    dh, _, rest = suite.partition("_")
    if _KEM.search(dh):
        raise PatternError(_NO_QUANTUM)
    stand_in = NOISE_DIALECTS.get(f"25519_{rest}")
    if stand_in is None or not _DH_NAME.fullmatch(dh):
        raise PatternError(
            f"a name ends with a DH function, such as {' or '.join(DH_FUNCTIONS)}; a cipher, "
            f"{' or '.join(CIPHERS)}; and a hash, one of {', '.join(HASHES)} (Noise 8)"
        )
    return replace(stand_in, name=suite)


def is_stand_in(dialect: Dialect) -> bool:
    """Whether it runs 25519 in place of the DH function that its name has."""
    return dialect.suite is not None and dialect.name != dialect.suite.name


def named_dh(dialect: Dialect) -> str:
    return dialect.name.partition("_")[0] if dialect.is_noise else dialect.dh_name


def full_name(pattern_name: str, dialect: Dialect) -> str:
    """A name that selects standard Noise by itself. Disco's needs no more than the pattern."""
    return f"Noise_{pattern_name}_{dialect.name}" if dialect.is_noise else pattern_name
