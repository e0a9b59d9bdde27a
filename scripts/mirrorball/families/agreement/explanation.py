"""Tabulates a variant's results."""

from dataclasses import asdict

from mirrorball.model.analysis import Analysis
from mirrorball.model.explanation import Comparison, Explanation, MatrixRow, Phrase, Section
from mirrorball.model.results import LemmaStatus
from mirrorball.provers import DEFAULT_PROVER
from mirrorball_ref.jka.variants import Variant

from .algebra import Bound, bounds_of
from .claims import CLAIMS, D_UNIQUENESS

_OURS = "The hyphenated variants are Mirrorball's own, and are not in the paper."
_ONE_TRICK = (
    "The JKA proofs give the attacker one algebraic trick, cancelling t*S. They do not cover "
    "solving linear equations, dividing, or choosing t2 = -t1."
)


def explain_variant(variant: Variant, analysis: Analysis) -> Explanation:
    bounds, d_repeats = _checked_bounds(variant, analysis), _d_repeats(analysis)
    caveats = [_OURS] if variant.is_ours else []
    if variant.coefficients:
        caveats.append(_ONE_TRICK)
    notes = {
        claim: f"Coq's {bound.theorem} covers any linear attacker in one run, and alone proves no "
        f"claim: {bound.statement}."
        for claim, bound in bounds.items()
    }
    algebra = {claim: asdict(bound) for claim, bound in bounds.items()}
    repeats = Phrase(f"Whether D repeats between runs: {d_repeats}.")
    return Explanation(
        family="JKA",
        summary=variant.summary,
        comparison=_comparison(analysis, bounds, d_repeats),
        matrix=[MatrixRow({"Claim": {claim.id: claim.id for claim in CLAIMS}})],
        sections=[Section("The shared secret", notes=[repeats])],
        caveats=caveats,
        claim_notes=notes,
        json={"one_run_algebra": algebra} if algebra else {},
    )


def _checked_bounds(variant: Variant, analysis: Analysis) -> dict[str, Bound]:
    results = analysis.results_from(DEFAULT_PROVER)
    proved = results.lemmas(LemmaStatus.PROVED) if results else {}
    return {claim: bound for claim, bound in bounds_of(variant).items() if bound.theorem in proved}


def _d_repeats(analysis: Analysis) -> str:
    answers = set()
    for results in analysis.prover_results:
        if D_UNIQUENESS in results.lemmas(LemmaStatus.PROVED):
            answers.add("no")
        if D_UNIQUENESS in results.lemmas(LemmaStatus.REFUTED):
            answers.add("yes")
    return answers.pop() if len(answers) == 1 else "unknown"


def _comparison(analysis: Analysis, bounds: dict[str, Bound], d_repeats: str) -> Comparison:
    entries = {claim.id: Phrase("n/a") for claim in CLAIMS}
    for claim, verdict in analysis.verdicts.items():
        entries[claim] = Phrase(f"{verdict}+" if claim in bounds else verdict, verdict)
    entries["(D repeats)"] = Phrase(d_repeats)
    legend = "+ Coq also bounds, for one run, every attacker who uses linear algebra."
    return Comparison("Claim", entries, [legend] if bounds else [], is_a_column=True)
