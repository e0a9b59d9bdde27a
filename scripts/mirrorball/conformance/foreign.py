"""Recognises a file that is not our vectors."""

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


def foreign_format(content: object) -> str | None:
    head = content[0] if isinstance(content, list) and content else content
    if not isinstance(head, dict) or "vectors" in head:
        return None
    return next((name for keys, name in _FORMATS.items() if head.keys() >= set(keys)), None)
