"""The parts of the manual that the report shows too."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markupsafe import Markup

from mirrorball.support.paths import DOCS

from .glossary import anchor, definitions

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def glossary() -> dict[str, Markup]:
    return {term: Markup(_MARKDOWN.renderInline(text)) for term, text in definitions().items()}


def meanings(heading: str) -> Markup:
    """The manual's table that says what each row, or each peer, is."""
    manual = (DOCS / "performance.md").read_text("utf-8")
    (table,) = re.findall(rf"^\| {heading} \| Is \|\n(?:\|.*\n)+", manual, re.MULTILINE)
    return _from_markdown(table)


def soundness() -> Markup:
    """The report has no other page of the manual, so a link to one becomes its name."""
    manual = (DOCS / "soundness.md").read_text("utf-8")
    manual = re.sub(r"\[(\w+\.md)\]\([^)]*\)", r"`docs/\1`", manual)
    return _from_markdown(re.sub(r"\[([^]]+)\]\((\w+\.md)[^)]*\)", r"\1 (`docs/\2`)", manual))


def _from_markdown(text: str) -> Markup:
    """Headings get anchors. Cells get their column's heading, which a phone shows beside them."""
    tokens = _MARKDOWN.parse(text)
    headings: list[str] = []
    cells = 0
    for token, following in pairwise(tokens):
        match token.type:
            case "heading_open":
                token.attrSet("id", anchor(following.content))
            case "table_open":
                token.attrSet("class", "stacking")
                headings, cells = [], 0
            case "th_open":
                headings.append(following.content)
            case "td_open":
                token.attrSet("data-heading", headings[cells % len(headings)])
                cells += 1
            case _:
                pass
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
