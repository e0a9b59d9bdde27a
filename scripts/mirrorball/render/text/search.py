"""`search` for a reader."""

from collections.abc import Sequence

from mirrorball.support.wording import counted
from mirrorball.workflows.analyze import AnalysedProtocol
from mirrorball.workflows.search import SearchResult

from .analysis import compare, show_caveats
from .console import say


def show_search(result: SearchResult, priced: Sequence[AnalysedProtocol]) -> None:
    say(f"Tried {counted(result.tried, 'valid pattern')}: {result.bounds}.")
    if not priced:
        return
    saving = "a DH or an encapsulation" if result.bounds.kem else "a DH"
    saving = "bytes" if result.by_bytes else saving
    say(f"Coq proves every required claim of these. A longer one is listed if it saves {saving}.")
    say()
    for each in priced:
        say(f"{each.protocol.title()}: {'; '.join((each.protocol.notation or '').splitlines())}")
    say()
    compare(priced)
    show_caveats(priced)
