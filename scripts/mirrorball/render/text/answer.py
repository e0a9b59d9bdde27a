"""`ask` for a reader."""

from mirrorball.render.verdicts import evidence_of
from mirrorball.workflows.ask import Answer

from .analysis import show_caveats
from .attacks import show_attacks
from .console import say


def show_answer(answer: Answer) -> None:
    analysed, decision = answer.analysed, answer.decision
    say(f"{analysed.protocol.name} is {analysed.explanation.summary}.")
    say(f"{decision.claim.id}: {decision.claim.statement}")
    evidence = evidence_of(analysed.analysis, decision) or "none"
    say(f"Verdict: {decision.verdict}. Evidence: {evidence}.", "bold")
    for caveat in answer.caveats:
        say(caveat)
    say()
    if answer.attacks.attacks:
        show_attacks(answer.attacks)
    show_caveats([analysed])
