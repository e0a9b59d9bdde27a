"""`analyze --json`."""

from dataclasses import asdict

from mirrorball.model.analysis import Decision
from mirrorball.model.results import Origin
from mirrorball.workflows.analyze import AnalysedProtocol, SupportingLemma


def analysis_json(analysed: AnalysedProtocol) -> dict[str, object]:
    return {
        "format_version": 1,
        "protocol": analysed.protocol.name,
        **analysed.explanation.json,
        "claims": list(map(_claim, analysed.analysis.decisions)),
        "supporting_lemmas": list(map(_supporting_lemma, analysed.supporting_lemmas)),
    }


def _claim(decision: Decision) -> dict[str, object]:
    return {
        "id": decision.claim.id,
        "verdict": decision.verdict,
        "statement": decision.claim.statement,
        "evidence": [asdict(item) for item in decision.evidence],
        "undecided_by": decision.silent_provers,
    }


def _supporting_lemma(lemma: SupportingLemma) -> dict[str, object]:
    return {
        "name": lemma.name,
        "prover": lemma.results.prover,
        "recorded": lemma.results.origin is Origin.RECORDED,
        "finding": lemma.status,
    }
