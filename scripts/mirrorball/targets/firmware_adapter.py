"""A user's firmware image in a simulator, as an adapter.

It is a process of its own, so that a hang or a fault is handled as any adapter's is.
"""

import sys
from pathlib import Path
from typing import NoReturn

from mirrorball.support.errors import MirrorballError

from . import SIMULATED, cortex_a8, msp430, semihosting
from .cortex_m import CortexM
from .user_image import Console, UserImage, read_image


def _image(path: Path, target: str) -> UserImage:
    return read_image(
        path, "EM_MSP430" if isinstance(SIMULATED[target], msp430.Msp430) else "EM_ARM"
    )


def adapter_command(path: Path, target: str) -> list[str]:
    _image(path, target)  # so that a wrong file is bad input, and not a crash
    # -P keeps the user's folder, whose files may have any name, out of the search for modules.
    return [sys.executable, "-P", "-m", __name__, str(path), target]


def _serve(path: Path, name: str) -> NoReturn:
    image, target = _image(path, name), SIMULATED[name]
    if isinstance(target, CortexM):
        semihosting.run_firmware(image, target.cpu_model, Console())
    if isinstance(target, cortex_a8.CortexA8):
        semihosting.run_firmware(image, cortex_a8.CPU_MODEL, Console())
    assert isinstance(target, msp430.Msp430)
    msp430.run_firmware(image, target.multiplier, Console())


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]), sys.argv[2])
    except MirrorballError as error:
        sys.exit(str(error))
