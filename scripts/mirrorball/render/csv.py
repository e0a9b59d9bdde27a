"""`analyze --csv`: one table, with a row for each claim or for each protocol."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mirrorball.model.explanation import Phrase
from mirrorball.support.wording import printable
from mirrorball.workflows.analyze import AnalysedProtocol
from mirrorball.workflows.compare import Differences

from .verdicts import evidence_of

_Row = tuple[AnalysedProtocol, Mapping[str, str]]  # its own cells, by heading
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def analyses_csv(analysed: Sequence[AnalysedProtocol], lists_claims: bool) -> str:
    if lists_claims or len(analysed) == 1:
        return _table(row for each in analysed for row in _claims(each))
    return _table((each, _texts(each.explanation.comparison.entries)) for each in analysed)


def differences_csv(groups: Sequence[Differences]) -> str:
    return _table(
        (member, _texts({name: row[index] for name, row in group.rows.items()}))
        for group in groups
        for index, member in enumerate(group.members)
    )


def _texts(phrases: Mapping[str, Phrase]) -> dict[str, str]:
    return {heading: phrase.text for heading, phrase in phrases.items()}


def _claims(analysed: AnalysedProtocol) -> Iterator[_Row]:
    for decision in analysed.analysis.decisions:
        claim = decision.claim
        cells = {
            "Claim": claim.id,
            "Alias": claim.alias or "",
            "Verdict": decision.verdict,
            "Evidence": evidence_of(analysed.analysis, decision),
            "Statement": claim.statement,
            "Note": analysed.explanation.claim_notes.get(claim.id, ""),
        }
        yield analysed, cells


def _table(given: Iterable[_Row]) -> str:
    """Each row has its caveats, so that sorting or filtering cannot part it from them."""
    rows = [
        (each, {"KEM": kem, **cells} if (kem := each.protocol.kem_name) else cells)
        for each, cells in given
    ]
    own = list(dict.fromkeys(heading for _, cells in rows for heading in cells))
    lines = [["Protocol", "Dialect", "Mode", *own, "Caveats", "Format version"]]
    for analysed, cells in rows:
        protocol = analysed.protocol
        subject = [protocol.name, protocol.dialect_name or "", protocol.mode or ""]
        caveats = " ".join(analysed.explanation.caveats)
        lines.append([*subject, *(cells.get(heading, "") for heading in own), caveats, "1"])
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(as_text, line) for line in lines)
    return text.getvalue()


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe leads."""
    shown = "\n".join(map(printable, cell.split("\n")))
    return f"'{shown}" if shown.lstrip().startswith(_STARTS_A_FORMULA) else shown
