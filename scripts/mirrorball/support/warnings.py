"""For input that is used as it stands, though the user may have meant something else."""

import sys

from .wording import printable


def warn(message: str) -> None:
    print(f"mirrorball: warning: {printable(message)}", file=sys.stderr)
