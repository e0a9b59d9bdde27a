"""The audited build as a target for vectors."""

import io
from collections.abc import Mapping, Sequence

from mirrorball.targets.harness import CoreTarget
from mirrorball.targets.interface import Outcome
from mirrorball.targets.requests import part_for, read_response

from .build import HARNESS_BYTES
from .tracker import Tracker


class AuditedBuild(CoreTarget):
    """Not for several threads."""

    name = "the audited build"
    buffer_bytes = HARNESS_BYTES

    def __init__(self, trackers: Mapping[str, Tracker]) -> None:
        self._trackers = trackers  # for each part of the harness

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        outcomes = []
        for request in requests:
            tracker = self._trackers[part_for(request)]
            at = tracker.image.symbols
            tracker.write(at["harness_request"], request)
            list(tracker.call(part_for(request)))
            response = tracker.read(at["harness_response"], self.buffer_bytes)
            outcomes.append(read_response(io.BytesIO(response)))
        return outcomes
