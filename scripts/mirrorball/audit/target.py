"""The audited build as a target for vectors."""

import io
from collections.abc import Sequence

from mirrorball.targets.harness import CoreTarget
from mirrorball.targets.interface import Outcome
from mirrorball.targets.requests import read_response

from .build import HARNESS_BYTES
from .tracker import Tracker


class AuditedBuild(CoreTarget):
    """Not for several threads."""

    name = "the audited build"
    buffer_bytes = HARNESS_BYTES

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        tracker, at, outcomes = self._tracker, self._tracker.image.symbols, []
        for request in requests:
            tracker.write(at["harness_request"], request)
            list(tracker.call("harness_serve"))
            response = tracker.read(at["harness_response"], self.buffer_bytes)
            outcomes.append(read_response(io.BytesIO(response)))
        return outcomes
