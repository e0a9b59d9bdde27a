"""The terminal. Markup is off, so that a user's text is never read as formatting."""

import json
import sys
from collections.abc import Iterable
from typing import TypeVar

import click
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

T = TypeVar("T")
_PIPED_WIDTH = 160


def console() -> Console:
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def say(text: str = "", style: str | None = None) -> None:
    console().print(text, style=style, soft_wrap=True)


def new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    return table


def show(table: Table) -> None:
    output = console()
    with output.capture() as capture:
        output.print(table)
    click.echo("".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()))


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    errors = Console(stderr=True)
    return track(
        items, description, total, console=errors, transient=True, disable=not errors.is_terminal
    )
