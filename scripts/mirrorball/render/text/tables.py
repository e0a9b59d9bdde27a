"""The families' tables and sections on a terminal."""

from rich.text import Text

from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Cell, Phrase, Section, Table

from .console import new_table, say, show

_COLOURS = {Verdict.HOLDS: "green", Verdict.BROKEN: "red", Verdict.UNKNOWN: "yellow"}


def _text(phrase: Phrase) -> Text:
    return Text(phrase.text, _COLOURS[phrase.verdict] if phrase.verdict else "")


def _cell(cell: Cell) -> Text:
    return Text("\n").join(map(_text, cell))


def show_table(table: Table) -> None:
    drawn = new_table(*table.headings)
    for row in table.rows:
        drawn.add_row(*map(_cell, row))
    show(drawn)


def show_section(section: Section) -> None:
    say(section.title, "bold")
    if section.table:
        show_table(section.table)
    for note in section.notes:
        say(note.text)
    say()
