"""A progress bar on stderr, drawn only on a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    errors = Console(stderr=True)
    return track(
        items, description, total, console=errors, transient=True, disable=not errors.is_terminal
    )
