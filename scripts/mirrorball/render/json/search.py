"""`search --json`."""

from mirrorball.workflows.search import SearchResult


def search_json(result: SearchResult) -> list[dict[str, object]]:
    return [
        {
            "format_version": 1,
            "pattern": each.protocol.argument,
            "messages": cost.messages,
            "dhs": cost.dhs,
            "bytes": cost.bytes,
        }
        for each in result.found
        if (cost := each.explanation.cost)
    ]
