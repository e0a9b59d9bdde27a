"""`analyze --json`."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import filterfalse, product

from mirrorball.model.analysis import Decision
from mirrorball.model.results import LemmaStatus, Origin
from mirrorball.protocol import AnyProtocol
from mirrorball.render.verdicts import caveats
from mirrorball.workflows.analyze import AnalysedProtocol
from mirrorball.workflows.compare import Differences


def analysis_json(analysed: AnalysedProtocol) -> dict[str, object]:
    return {
        "format_version": 1,
        "protocol": analysed.protocol.name,
        **kem_json(analysed.protocol),
        **analysed.explanation.json,
        "caveats": analysed.explanation.caveats,
        "claims": list(map(claim_json, analysed.analysis.decisions)),
        "supporting_lemmas": list(_supporting_lemmas(analysed)),
    }


def differences_json(found: Differences) -> dict[str, object]:
    protocols = [member.protocol for member in found.members]
    return {
        "format_version": 1,
        "protocols": [
            {"protocol": each.name, "dialect": each.dialect_name, **kem_json(each)}
            for each in protocols
        ],
        "caveats": caveats(found.members),
        "differences": {name: [each.text for each in row] for name, row in found.rows.items()},
    }


def kem_json(protocol: AnyProtocol) -> dict[str, str]:
    return {"kem": protocol.kem_name} if protocol.kem_name else {}


def claim_json(decision: Decision) -> dict[str, object]:
    return {
        "id": decision.claim.id,
        "alias": decision.claim.alias,
        "verdict": decision.verdict,
        "statement": decision.claim.statement,
        "evidence": [asdict(item) for item in decision.evidence],
        "undecided_by": decision.silent_provers,
    }


def _supporting_lemmas(analysed: AnalysedProtocol) -> Iterator[dict[str, object]]:
    """Those that belong to no claim."""
    for results, status in product(analysed.analysis.prover_results, LemmaStatus):
        source = {"prover": results.prover, "recorded": results.origin is Origin.RECORDED}
        for name in filterfalse(analysed.protocol.has_goal, results.lemmas(status)):
            yield {"name": name, **source, "finding": status}
