"""What each message is made of, in the paper's notation."""

from mirrorball.model.steps import Step
from mirrorball_ref.jka.variants import Variant


def message_label(variant: Variant, step: Step) -> str:
    if variant.is_committed:
        labels = ("hash(E1)", "E2", "E1, app1", "app2")
    elif variant.has_ephemerals:
        labels = ("E1", "E2", "app1", "app2")
    else:
        labels = ("nonce", "nonce", "app1", "app2")
    return dict(enumerate(labels, start=1)).get(step.message or 0, "")
