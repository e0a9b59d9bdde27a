"""What stands behind a verdict: each source, the text of its lemmas, and how to rerun it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from mirrorball.families.noise.coq_terms import coq_goal, coq_script
from mirrorball.model.analysis import Decision, Evidence
from mirrorball.model.claims import Verdict
from mirrorball.provers import PROVERS
from mirrorball.provers.coq_libraries import coq_version
from mirrorball.provers.interface import LemmaStatus

from .protocol_report import ModelText, ProtocolReport
from .reruns import rerun

_LEMMA = {
    "tamarin": re.compile(r'^lemma (\w+)[^"]*"[^"]*"', re.MULTILINE),
    "proverif": re.compile(r"^\(\* (\w+):[^\n]*\*\)\nquery .*?\.$", re.MULTILINE | re.DOTALL),
}


@dataclass(frozen=True)
class CitedLemma:
    name: str
    text: str
    remark: str
    model_file: str | None = None


@dataclass(frozen=True)
class Citation:
    source: str
    freshness: str
    command: str
    lemmas: tuple[CitedLemma, ...] = ()
    attack_link: str | None = None


@lru_cache(maxsize=8)
def lemma_texts(model: ModelText) -> dict[str, str]:
    return {match[1]: match[0] for match in _LEMMA[model.prover].finditer(model.text)}


def freshness(report: ProtocolReport) -> str:
    when = f"{report.made:%Y-%m-%d %H:%M} UTC"
    return f"reused from a run at {when}" if report.is_reused else f"fresh, run at {when}"


def citations(report: ProtocolReport, decision: Decision) -> list[Citation]:
    cite = {"attack": _attack, "coq": _coq}
    return [cite.get(item.kind, _prover)(report, decision, item) for item in decision.evidence]


def _analyze(report: ProtocolReport, decision: Decision, prover: str) -> str:
    holds = decision.verdict is Verdict.HOLDS
    check = ("--require", decision.claim.id) if holds else ("--claims",)
    return rerun(report, "analyze", "--prover", prover, *check)


def _attack(report: ProtocolReport, decision: Decision, _evidence: Evidence) -> Citation:
    name = decision.claim.id
    command = rerun(report, "attack", name)
    return Citation("Executed attack", freshness(report), command, (), report.attack_link(name))


def _coq(report: ProtocolReport, decision: Decision, evidence: Evidence) -> Citation:
    script = report.script
    assert script is not None  # Coq decides no claim about JKA
    lemmas = tuple(
        CitedLemma(
            name,
            f"holds ({coq_script(script)})\n  ({coq_goal(script, report.protocol.goals[name])})",
            "proved, as an instance of the theorem certify",
        )
        for name in evidence.lemmas
    )
    command = _analyze(report, decision, "coq")
    return Citation(f"Coq {coq_version()}", freshness(report), command, lemmas)


def _prover(report: ProtocolReport, decision: Decision, evidence: Evidence) -> Citation:
    results = next(t for t in report.analysis.prover_results if t.prover == evidence.kind)
    proved, refuted = results.lemmas(LemmaStatus.PROVED), results.lemmas(LemmaStatus.REFUTED)
    own = {report.protocol.goal_name(goal) for goal in decision.claim.goals}
    lemmas = []
    for name in evidence.lemmas:
        run = refuted.get(name) or proved[name]
        model = next(m for m in report.models if m.sha256 == run.entry.model_sha256)
        remark, link = ("refuted", "weaker") if name in refuted else ("proved", "stronger")
        remark += f"; it is {link} than the claim, and so decides it" * (name not in own)
        lemmas.append(CitedLemma(name, lemma_texts(model)[name], remark, report.model_file(model)))
    how = "reused from a run on this machine" if evidence.cached else "fresh"
    is_patched = any(run.entry.patches for run in results.runs)
    return Citation(
        f"{PROVERS[evidence.kind].title} {evidence.version}{', patched' * is_patched}",
        "recorded in the ledger, not run" if evidence.recorded else how,
        _analyze(report, decision, evidence.kind),
        tuple(lemmas),
    )
