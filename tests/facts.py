"""Asks whether a message has its facts, whatever sentence they are in."""

import re


def mentions(text, facts):
    """`facts` are names, numbers and key words, between spaces. Each must stand whole in `text`."""
    return all(re.search(rf"(?<!\w){re.escape(fact)}(?!\w)", text) for fact in facts.split())


def line_with(text, facts):
    """The one line that mentions them all."""
    (line,) = [line for line in text.splitlines() if mentions(line, facts)]
    return line


def counts(result):
    """Of `vectors check --json` or `conform --json`."""
    return tuple(result.json[status] for status in ("passed", "failed", "skipped"))
