"""Finds the protocol that a user names. A new family is listed here, and nowhere above."""

import difflib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from mirrorball.model.claims import Claim
from mirrorball.model.protocol import AnyProtocol
from mirrorball.support.errors import BadInputError
from mirrorball.support.files import read_text
from mirrorball_ref.catalogue import NAMES, find_pattern, named_pattern
from mirrorball_ref.dialects import DIALECTS, Dialect
from mirrorball_ref.errors import PatternError, UsageError
from mirrorball_ref.jka.notation import is_agreement_notation
from mirrorball_ref.jka.variants import AGREEMENTS, Variant, variant_from
from mirrorball_ref.notation import MAX_NAME_LENGTH, parse_pattern
from mirrorball_ref.pattern import Pattern

from .agreement.protocol import JkaProtocol
from .noise.protocol import PatternProtocol

MAX_PATTERN_FILE_BYTES = 16_384
CATALOGUE = (*NAMES, *AGREEMENTS)
_ALIASES = {"MTI/A0": "MTI-A0"}  # a name is also a file's, so it cannot have the slash
# Between them these meet each difference that a dialect makes to a verdict.
_DIALECT_SAMPLES = ("XX", "IX", "NNpsk0")


def suggestion(name: str, known: Sequence[str]) -> str:
    by_folded = {candidate.lower(): candidate for candidate in known}
    close = difflib.get_close_matches(name.lower(), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]}?" if close else ""


def _described_by(name: str) -> Pattern | Variant:
    """A catalogue name, or else a file, or else the description itself on one line."""
    try:
        if found := AGREEMENTS.get(_ALIASES.get(name, name)) or find_pattern(name):
            return found
        if os.path.exists(name):  # noqa: PTH110 (Path raises on long names)
            text = read_text(Path(name), MAX_PATTERN_FILE_BYTES)
            stem = re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9+]", "", Path(name).stem)[:MAX_NAME_LENGTH]
            if is_agreement_notation(text):
                return variant_from(text, stem.replace("+", "-") or "Custom")
            return parse_pattern(text, stem or "Custom")
        if is_agreement_notation(name):
            return variant_from(name)
        if re.search("->|→", name):
            return parse_pattern(name.replace(":", ":\n", 1).replace(";", "\n"))
    except PatternError as error:
        line = f":{error.line}" if error.line else ""
        raise BadInputError(f"{name[:300]}{line}: {error.reason}") from error
    hint = suggestion(name, CATALOGUE)
    raise BadInputError(f"{name[:100]!r} is neither a protocol's name nor a file{hint}")


def pattern_from(name: str) -> Pattern:
    found = _described_by(name)
    if isinstance(found, Variant):
        raise BadInputError(f"{found.name} is a JKA variant, and this needs a Noise pattern")
    return found


def patterns_from(names: Sequence[str], dialect: Dialect) -> list[Pattern]:
    """With no names, every catalogue pattern that the dialect supports."""
    patterns = [pattern_from(name) for name in names]
    for pattern in patterns:
        dialect.require_support(pattern)
    return patterns or list(filter(dialect.supports, map(named_pattern, NAMES)))


def protocol_from(name: str, dialect: Dialect) -> AnyProtocol:
    found = _described_by(name)
    return JkaProtocol(found) if isinstance(found, Variant) else PatternProtocol(found, dialect)


def protocols_from(names: Sequence[str], dialect: Dialect) -> list[AnyProtocol]:
    names = names or [*(pattern.name for pattern in patterns_from([], dialect)), *AGREEMENTS]
    return [protocol_from(name, dialect) for name in names]


def dialect_samples() -> list[AnyProtocol]:
    patterns = list(map(named_pattern, _DIALECT_SAMPLES))
    return [
        PatternProtocol(pattern, dialect)
        for dialect in DIALECTS.values()
        for pattern in filter(dialect.supports, patterns)
    ]


def saved_protocol(name: str, dialect: str | None, notation: str | None) -> AnyProtocol:
    """The protocol that had this `name`, `dialect_name` and `notation`."""
    if notation is not None and dialect in DIALECTS:
        return PatternProtocol(parse_pattern(notation, name), DIALECTS[dialect])
    if notation is None and name in AGREEMENTS:
        return JkaProtocol(AGREEMENTS[name])
    if notation is not None and dialect is None and is_agreement_notation(notation):
        return JkaProtocol(variant_from(notation, name))
    raise UsageError("the file names neither a JKA variant, nor a pattern and a known dialect")


def claim_from(protocol: AnyProtocol, name: str) -> Claim[str]:
    claims = {claim.id: claim for claim in protocol.named_claims}
    if name not in claims:
        hint = suggestion(name, list(claims)) or "; `analyze --claims` lists them"
        raise BadInputError(f"{protocol.name} has no claim {name[:100]!r}{hint}")
    return claims[name]
