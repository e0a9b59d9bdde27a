"""What a full protocol name, such as Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s, selects (Noise 8)."""

import re
from dataclasses import replace

from mirrorball_ref.dialects import NOISE_DIALECTS, Dialect

from .name_parts import DISCO_SUITES, read_suite

_FULL_NAME = re.compile(r"Noise_([^_\s:]+)(?:_([^\s:]+))?")


def split_name(name: str) -> tuple[str, str | None]:
    """The pattern's name, and the suite's if there is one."""
    match = _FULL_NAME.fullmatch(name)
    return (match[1], match[2]) if match else (name, None)


def dialect_of(suite: str | None, chosen: Dialect) -> Dialect:
    """Disco's dialects share a name, so only among them does the user's choice decide."""
    if suite is None:
        return chosen
    if suite in DISCO_SUITES:
        return DISCO_SUITES[suite] if chosen.is_noise else chosen
    read_suite(suite).require_no_fault()
    dialect = noise_dialect(suite)
    assert dialect is not None
    return dialect


def noise_dialect(suite: str) -> Dialect | None:
    """25519 stands in for any DH function that we lack."""
    stand_in = NOISE_DIALECTS.get(f"25519_{suite.partition('_')[2]}")
    return NOISE_DIALECTS.get(suite) or (stand_in and replace(stand_in, name=suite))


def is_stand_in(dialect: Dialect) -> bool:
    """Whether it runs 25519 in place of the DH function that its name has."""
    return dialect.suite is not None and dialect.name != dialect.suite.name


def named_dh(dialect: Dialect) -> str:
    return dialect.name.partition("_")[0] if dialect.is_noise else dialect.dh_name


def full_name(pattern_name: str, dialect: Dialect) -> str:
    """A name that selects standard Noise by itself. Disco's needs no more than the pattern."""
    return f"Noise_{pattern_name}_{dialect.name}" if dialect.is_noise else pattern_name


def dialect_option(dialect: Dialect) -> list[str]:
    """What a command needs beside `full_name`."""
    return [] if dialect.is_noise or dialect.name == "spec" else ["--dialect", dialect.name]
