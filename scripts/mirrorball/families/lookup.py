"""Finds the protocol that a user names."""

import difflib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mirrorball.model.claims import Claim
from mirrorball.protocol import Protocol
from mirrorball.support.errors import BadInputError
from mirrorball.support.files import read_text
from mirrorball_ref.catalogue import NAMES, find_pattern, named_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.errors import PatternError
from mirrorball_ref.jka.variants import VARIANTS
from mirrorball_ref.notation import MAX_NAME_LENGTH, parse_pattern
from mirrorball_ref.pattern import Pattern

from .agreement.protocol import JkaProtocol
from .noise.protocol import DiscoProtocol

MAX_PATTERN_FILE_BYTES = 16_384


def suggestion(name: str, known: Sequence[str]) -> str:
    by_folded = {candidate.lower(): candidate for candidate in known}
    close = difflib.get_close_matches(name.lower(), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]}?" if close else ""


def pattern_from(name: str) -> Pattern:
    """A catalogue name, or else a file, or else the pattern itself on one line."""
    try:
        pattern = find_pattern(name)
        if pattern is None and os.path.exists(name):  # noqa: PTH110 (Path raises on long names)
            text = read_text(Path(name), MAX_PATTERN_FILE_BYTES)
            stem = re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9+]", "", Path(name).stem)
            pattern = parse_pattern(text, stem[:MAX_NAME_LENGTH] or "Custom")
        elif pattern is None and re.search("->|→", name):
            pattern = parse_pattern(name.replace(":", ":\n", 1).replace(";", "\n"))
    except PatternError as error:
        line = f":{error.line}" if error.line else ""
        raise BadInputError(f"{name[:300]}{line}: {error.reason}") from error
    if pattern is None:
        if name in VARIANTS:
            raise BadInputError(f"{name} is a JKA variant, and this needs a Noise pattern")
        hint = suggestion(name, [*NAMES, *VARIANTS])
        raise BadInputError(f"{name[:100]!r} is neither a protocol's name nor a file{hint}")
    return pattern


def argument_for(protocol: Protocol[Any]) -> str:
    """A PROTOCOL argument that names it anywhere, with no need of the file that it came from."""
    if not isinstance(protocol, DiscoProtocol):
        return protocol.name
    pattern = protocol.script.pattern
    with suppress(PatternError):  # a user's pattern may be called NNpsk9
        if find_pattern(pattern.name) == pattern:
            return pattern.name
    return f"{pattern.name}: {'; '.join(pattern.lines())}"


def patterns_from(names: Sequence[str], dialect: Dialect) -> list[Pattern]:
    """With no names, every catalogue pattern that the dialect supports."""
    patterns = [pattern_from(name) for name in names]
    for pattern in patterns:
        dialect.require_support(pattern)
    return patterns or list(filter(dialect.supports, map(named_pattern, NAMES)))


def protocol_from(name: str, dialect: Dialect) -> Protocol[Any]:
    if name in VARIANTS:
        return JkaProtocol(VARIANTS[name])
    return DiscoProtocol(pattern_from(name), dialect)


def protocols_from(names: Sequence[str], dialect: Dialect) -> list[Protocol[Any]]:
    names = names or [*(pattern.name for pattern in patterns_from([], dialect)), *VARIANTS]
    return [protocol_from(name, dialect) for name in names]


def claim_from(protocol: Protocol[Any], name: str) -> Claim[Any]:
    claims = {claim.id: claim for claim in protocol.claims}
    if name not in claims:
        hint = suggestion(name, list(claims)) or "; `analyze --claims` lists them"
        raise BadInputError(f"{protocol.name} has no claim {name[:100]!r}{hint}")
    return claims[name]
