"""A user's firmware image in a simulator, as an adapter.

It is a process of its own, so that a hang or a fault is handled as any adapter's is.
"""

import pickle
import sys
from pathlib import Path

from mirrorball.support.errors import MirrorballError

from .chip import Chip, Simulator
from .user_image import read_image


def adapter_command(path: Path, chip: Chip) -> list[str]:
    # Now, so that a wrong file is bad input, and not a crash.
    read_image(path, chip.simulator.instruction_set.elf_machine)
    # -P keeps the user's folder, whose files may have any name, out of the search for modules.
    # The simulator goes whole, since that process knows of no chip that a program has added.
    return [sys.executable, "-P", "-m", __name__, str(path), pickle.dumps(chip.simulator).hex()]


if __name__ == "__main__":
    simulator: Simulator = pickle.loads(bytes.fromhex(sys.argv[2]))
    try:
        simulator.run_firmware(read_image(Path(sys.argv[1]), simulator.instruction_set.elf_machine))
    except MirrorballError as error:
        sys.exit(str(error))
