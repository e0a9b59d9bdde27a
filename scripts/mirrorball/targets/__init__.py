"""The implementations that vectors are checked against, by name."""

from collections import ChainMap

from .chips import CHIPS
from .host import Host
from .interface import Target
from .reference import Reference
from .toolchain import host_note

__all__ = ["CHIPS", "TARGETS", "target_note"]

_NATIVE: dict[str, Target] = {"reference": Reference(), "host": Host()}
# A chip that is added to CHIPS shows here too. Any other target that is added goes in the first.
TARGETS = ChainMap[str, Target]({}, CHIPS, _NATIVE)  # type: ignore[arg-type]


def target_note(target: Target) -> str | None:
    """What a pass on this target leaves unchecked, because of the machine that we are on."""
    return host_note() if isinstance(target, Host) else None
