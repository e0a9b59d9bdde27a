"""What each message is made of, in the paper's notation."""

from mirrorball.model.steps import Step
from mirrorball_ref.jka.variants import Opening, Variant

_OPENINGS = {Opening.NONCE: "nonce", Opening.EPHEMERAL: "E1", Opening.COMMITMENT: "hash(E1)"}


def message_label(variant: Variant, step: Step) -> str:
    number = step.message or 0
    second = "E2" if variant.has_ephemerals else "nonce"
    third = "E1, app1" if variant.is_committed else "app1"
    return {1: _OPENINGS[variant.opening], 2: second, 3: third, 4: "app2"}.get(number, "")
