"""`ask --json`."""

from mirrorball.workflows.ask import Answer

from .analysis import claim_json
from .attacks import attacks_json


def answer_json(answer: Answer) -> dict[str, object]:
    attacks = attacks_json(answer.attacks)
    del attacks["cancellation"]
    caveats = [*answer.caveats, *answer.analysed.explanation.caveats]
    return attacks | claim_json(answer.decision) | {"caveats": caveats}
