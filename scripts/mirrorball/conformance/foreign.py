"""Recognises a file that is not our vectors, and a key that was meant to be one of ours."""

import difflib
import re
from collections.abc import Collection

# Each format, by keys that its top-level object has.
_FORMATS = {
    ("vsId", "testGroups"): "a NIST ACVP vector set",
    ("acvVersion",): "a NIST ACVP vector set",
    ("testGroups",): "a Wycheproof vector file",
    ("proto_string", "operations"): "a strobe-rs known-answer file",
    ("test_vectors",): "a StrobeGo known-answer file",
    ("goal", "steps"): "a saved attack, which `mirrorball attack --rerun` reads",
    ("model_sha256", "lemmas"): "a ledger entry",
    ("$defs", "properties"): "a JSON schema",
}
# Other Noise tools write these, and they are no slip for any key of ours.
_OTHER_TOOLS_KEYS = {"pattern", "init_semiephemeral", "resp_semiephemeral"}


def foreign_format(content: object) -> str | None:
    head = content[0] if isinstance(content, list) and content else content
    if not isinstance(head, dict) or "vectors" in head:
        return None
    return next((name for keys, name in _FORMATS.items() if head.keys() >= set(keys)), None)


def _bare(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


def refuse_misspelt_keys(given: Collection[str], known: Collection[str]) -> None:
    """Any other unknown key is ignored. One of these would silently switch a check off."""
    unknown = [key for key in given if key not in known and key not in _OTHER_TOOLS_KEYS]
    absent = {_bare(key): key for key in known if key not in given} if unknown else {}
    for key in unknown:
        if close := difflib.get_close_matches(_bare(key[:100]), absent, n=1, cutoff=0.82):
            raise ValueError(f"unknown key {key[:40]!r}; did you mean {absent[close[0]]}?")
