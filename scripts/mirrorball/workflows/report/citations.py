"""What stands behind a verdict: each source, the text of its lemmas, and how to rerun it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from mirrorball.families.noise.coq_terms import coq_goal, coq_script
from mirrorball.model.analysis import Decision, Evidence
from mirrorball.model.claims import Verdict
from mirrorball.provers import PROVERS
from mirrorball.provers.coq import coq_version
from mirrorball.provers.interface import Finding

from .protocol_report import Dossier, ModelText
from .reruns import rerun

_LEMMA = {
    "tamarin": re.compile(r'^lemma (\w+)[^"]*"[^"]*"', re.MULTILINE),
    "proverif": re.compile(r"^\(\* (\w+):[^\n]*\*\)\nquery .*?\.$", re.MULTILINE | re.DOTALL),
}


@dataclass(frozen=True)
class Lemma:
    name: str
    text: str
    remark: str
    model_file: str | None = None


@dataclass(frozen=True)
class Citation:
    source: str
    freshness: str
    command: str
    lemmas: tuple[Lemma, ...] = ()
    attack_link: str | None = None


@lru_cache(maxsize=8)
def lemma_texts(model: ModelText) -> dict[str, str]:
    return {match[1]: match[0] for match in _LEMMA[model.prover].finditer(model.text)}


def freshness(dossier: Dossier) -> str:
    when = f"{dossier.made:%Y-%m-%d %H:%M} UTC"
    return f"reused from a run at {when}" if dossier.is_reused else f"fresh, run at {when}"


def citations(dossier: Dossier, decision: Decision) -> list[Citation]:
    cite = {"attack": _attack, "coq": _coq}
    return [cite.get(item.kind, _prover)(dossier, decision, item) for item in decision.evidence]


def _analyze(dossier: Dossier, decision: Decision, prover: str) -> str:
    holds = decision.verdict is Verdict.HOLDS
    check = ("--require", decision.claim.id) if holds else ("--claims",)
    return rerun(dossier, "analyze", "--prover", prover, *check)


def _attack(dossier: Dossier, decision: Decision, _evidence: Evidence) -> Citation:
    name = decision.claim.id
    command = rerun(dossier, "attack", name)
    return Citation("Executed attack", freshness(dossier), command, (), dossier.attack_link(name))


def _coq(dossier: Dossier, decision: Decision, evidence: Evidence) -> Citation:
    script = dossier.script
    assert script is not None  # Coq decides no claim about JKA
    lemmas = tuple(
        Lemma(
            name,
            f"holds ({coq_script(script)})\n  ({coq_goal(script, dossier.protocol.goals[name])})",
            "proved, as an instance of the theorem certify",
        )
        for name in evidence.lemmas
    )
    command = _analyze(dossier, decision, "coq")
    return Citation(f"Coq {coq_version()}", freshness(dossier), command, lemmas)


def _prover(dossier: Dossier, decision: Decision, evidence: Evidence) -> Citation:
    testimony = next(t for t in dossier.analysis.testimonies if t.prover == evidence.kind)
    proved, refuted = testimony.lemmas(Finding.PROVED), testimony.lemmas(Finding.REFUTED)
    own = {dossier.protocol.goal_name(goal) for goal in decision.claim.goals}
    lemmas = []
    for name in evidence.lemmas:
        run = refuted.get(name) or proved[name]
        model = next(m for m in dossier.models if m.sha256 == run.entry.model_sha256)
        remark, link = ("refuted", "weaker") if name in refuted else ("proved", "stronger")
        remark += f"; it is {link} than the claim, and so decides it" * (name not in own)
        lemmas.append(Lemma(name, lemma_texts(model)[name], remark, dossier.model_file(model)))
    how = "reused from a run on this machine" if evidence.cached else "fresh"
    is_patched = any(run.entry.patches for run in testimony.runs)
    return Citation(
        f"{PROVERS[evidence.kind].title} {evidence.version}{', patched' * is_patched}",
        "recorded in the ledger, not run" if evidence.recorded else how,
        _analyze(dossier, decision, evidence.kind),
        tuple(lemmas),
    )
