"""Small rules for the text that people read."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """One line, with each control code, line break and lone surrogate spelled as an escape."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def agreeing(count: int, singular: str, plural: str) -> str:
    """The count, then the words that agree with it: '1 is broken', '2 are broken'."""
    return f"{count} {singular if count == 1 else plural}"


def counted(count: int, noun: str) -> str:
    return agreeing(count, noun, f"{noun}s")


def listing(items: Sequence[str], last: str = " and ") -> str:
    """'A', 'A and B', or 'A, B and C'."""
    return last.join(filter(None, (", ".join(items[:-1]), items[-1])))


def as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
