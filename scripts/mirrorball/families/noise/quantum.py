"""Tabulates what an attacker reads of a pattern once she has broken DH, or the KEM."""

from collections.abc import Mapping

from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Phrase, Section, Table, cells

from .claims import BREAK_CLAIMS, payload_claim_id
from .script import Script

_LEGEND = (
    "A quantum computer breaks DH, and no KEM, psk or cipher. Where a claim holds, the payload "
    "stays secret: if the attacker only records it and has that computer afterwards (passive), if "
    "she also interferes now (later), or if she has it already (now). In kem-fails every KEM is "
    "broken, and DH is not. The last three also fall wherever an attacker can simply be the "
    "recipient. The attack on a broken claim has its name, such as payload-1-quantum-now."
)
COMPARISON_LEGEND = (
    "'Quantum' is the strongest of quantum-passive, -later and -now that holds for transport, "
    "in each direction."
)


def break_verdicts(
    verdicts: Mapping[str, Verdict], number: int, with_psk: bool
) -> dict[str, Verdict]:
    return {name: verdicts[payload_claim_id(number, name, with_psk)] for name in BREAK_CLAIMS}


def quantum_section(script: Script, verdicts: Mapping[str, Verdict]) -> Section:
    cases = {False: ", psk leaked", True: ", with psk"} if script.pattern.psk_count else {False: ""}
    rows = []
    for with_psk, case in cases.items():
        for number in script.message_numbers:
            row = cells(f"Payload {number}{' (transport)' * script.is_transport(number)}{case}")
            for name, verdict in break_verdicts(verdicts, number, with_psk).items():
                claim = payload_claim_id(number, name, with_psk)
                row.append([Phrase(verdict, verdict, claim if verdict is Verdict.BROKEN else None)])
            rows.append(row)
    table = Table(["", *BREAK_CLAIMS], rows)
    return Section("What does a quantum computer read?", table, [Phrase(_LEGEND)])


def quantum_grades(script: Script, verdicts: Mapping[str, Verdict], with_psk: bool) -> str:
    return "  ".join(
        _grade(break_verdicts(verdicts, number, with_psk)) for number in script.transport_numbers
    )


def _grade(verdicts: Mapping[str, Verdict]) -> str:
    """As with Noise's grades, '?' marks a lower bound."""
    mark = ""
    for grade in ("now", "later", "passive"):
        if verdicts[f"quantum-{grade}"] is Verdict.HOLDS:
            return grade + mark
        if verdicts[f"quantum-{grade}"] is Verdict.UNKNOWN:
            mark = "?"
    return f"none{mark}"
