"""Scans the stack after each call of wipes.c."""

import random
import re

from core.programs import HERE

SOURCE = HERE / "wipes.c"
STEPS = re.findall(r"^void (step_\w+)", SOURCE.read_text(), re.M)
ROOTS = (*STEPS, "secret", "failed")


def leftovers(program):
    """For each step that leaves any, how many bytes on the stack depend on the secret."""
    runs = []
    for seed in (1, 2):
        program.write("secret", random.Random(seed).randbytes(64))
        program.write("state", bytes(200))
        runs.append({})
        for step in STEPS:
            program.clear_stack()
            program.call(step)
            assert program.read("failed", 1) == b"\0", step
            runs[-1][step] = program.stack()
    counts = {step: sum(map(int.__ne__, runs[0][step], runs[1][step])) for step in STEPS}
    return {step: count for step, count in counts.items() if count}
