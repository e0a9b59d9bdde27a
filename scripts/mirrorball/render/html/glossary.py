"""Reads docs/glossary.md, and links the first use of each term on a page to it."""

import re
from functools import cache

from mirrorball.support.paths import DOCS

GLOSSARY_PAGE = "glossary.html"
_ROW = re.compile(r"^\| (.+?) \| (.+) \|$", re.MULTILINE)
_PROSE = re.compile(r"<(p|dd|td)\b.*?</\1>", re.DOTALL)
# Links, code and tags are passed over whole.
_PIECE = re.compile(r"(<a\b.*?</a>|<code\b.*?</code>|<[^>]*>)", re.DOTALL)


@cache
def definitions() -> dict[str, str]:
    """In Markdown, by term."""
    _heading, *rows = _ROW.findall((DOCS / "glossary.md").read_text("utf-8"))
    return dict(rows)


def anchor(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


@cache
def _any_term() -> re.Pattern[str]:
    longest_first = sorted(definitions(), key=len, reverse=True)
    return re.compile(rf"(?<![\w-])({'|'.join(longest_first)})s?(?![\w-])", re.IGNORECASE)


def with_terms_linked(page: str, root: str) -> str:
    seen: set[str] = set()

    def link(use: re.Match[str]) -> str:
        term = anchor(use[1])
        if term in seen:
            return use[0]
        seen.add(term)
        return f'<a class="term" href="{root}{GLOSSARY_PAGE}#{term}">{use[0]}</a>'

    def in_prose(prose: re.Match[str]) -> str:
        pieces = _PIECE.split(prose[0])
        pieces[::2] = [_any_term().sub(link, text) for text in pieces[::2]]
        return "".join(pieces)

    return _PROSE.sub(in_prose, page)
