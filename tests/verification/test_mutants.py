"""One instruction of the linked code is removed, loses its carry, or has a bit flipped.

Coq must refuse the mutant, or else prove it: it then meets the same contract as the original. Each
one that is proved is also run, so that a checker that accepts too much fails here.
"""

import random
from collections import Counter
from dataclasses import replace

import pytest

from mirrorball.provers.coq import check_theorems
from mirrorball.support.paths import CORE
from mirrorball.targets import SIMULATED
from mirrorball.targets.debug_info import source_lines
from mirrorball.verification.counterexample import find_counterexample
from mirrorball.verification.image import code, describe, link
from mirrorball.verification.proof import (
    HEADER,
    contracts_term,
    coq_list,
    image_term,
    read_verdicts,
)
from mirrorball.verification.routines import PROCESSORS
from subjects import IS_LONG_RUN, in_this_run

FOR_EACH_ROUTINE = 15 if IS_LONG_RUN else 3
HELPERS = {
    "mul": ("combine", "difference", "multiply_half", "reduce"),
    "square": ("combine", "difference", "square_half", "reduce"),
}
PATCHED = """
Definition patched (start : Z) (units : list Z) : code :=
  let patch := linked start units in
  fun address => match patch address with None => image address | changed => changed end.
"""


def thumb_mutants(first, second):
    """Its units, then those that remove it, and those that drop its carry if it takes one."""
    if first >= 0xE800:
        plain = {0xEB40: 0xEB00, 0xEB60: 0xEBA0, 0xF140: 0xF100, 0xF160: 0xF1A0}.get(first & 0xFFE0)
        return [first, second], [0xBF00] * 2, plain and [plain | first & 0x1F, second]
    plain = {0x4140: 0x1800, 0x4180: 0x1A00}.get(first & 0xFFC0)
    return [first], [0xBF00], plain and [plain | (first & 0x3F) << 3 | first & 7]


def msp430_mutants(first, *rest):
    source = first >> 8 & 15 if first >= 0x4000 else first & 15
    mode = first >> 4 & 3
    more = (mode == 1 and source != 3) or (mode, source) == (3, 0)
    more += first >= 0x4000 and first >> 7 & 1
    units = [first, *rest[: 0 if first >> 13 == 1 else more]]
    plain = {6: 5, 7: 8}.get(first >> 12)
    nop = 0x4404  # mov r4, r4
    return units, [nop] * len(units), plain and [plain << 12 | first & 0xFFF, *units[1:]]


def mutants(target, image, routine):
    chance = random.Random(f"{target} {routine.symbol}")
    start, units = code(image)
    functions = {routine.symbol, *HELPERS.get(routine.contract, ())}
    forms = msp430_mutants if target.startswith("msp430") else thumb_mutants
    removed, carryless, flipped = [], [], []
    for address in sorted(source_lines(image)):
        owner = max((at for at in image.functions if at <= address), default=None)
        if image.functions.get(owner) in functions:
            following = [*units[(address - start) // 2 :][:3], 0, 0]
            own, nops, plain = forms(*following[: 3 if target.startswith("msp430") else 2])
            own[chance.randrange(len(own))] ^= 1 << chance.randrange(16)
            removed.append((address, nops))
            flipped.append((address, own))
            carryless += [(address, plain)] if plain else []
    third = FOR_EACH_ROUTINE // 3
    chosen = [
        mutant
        for kind in (removed, carryless)
        for mutant in chance.sample(kind, min(third, len(kind)))
    ]
    return chosen + chance.sample(flipped, min(FOR_EACH_ROUTINE - len(chosen), len(flipped)))


@pytest.mark.parametrize("target", in_this_run(PROCESSORS, IS_LONG_RUN))
def test_each_mutant_is_refused_or_meets_the_contract(target):
    processor, image = PROCESSORS[target], link(target, CORE)
    field = [routine for routine in processor.routines if not routine.is_compiled]
    cases = [(routine, *mutant) for routine in field for mutant in mutants(target, image, routine)]
    text = f"{HEADER}Definition image := {image_term(image)}.\n{PATCHED}"
    mutated = {f"mutant{number}": case for number, case in enumerate(cases)}
    for name, (routine, address, units) in mutated.items():
        text += (
            f"Definition {name}_verdict := Eval vm_compute in "
            f"check_all (Field.cpu {processor.convention(routine)}) "
            f"(patched {address} {coq_list(units)}) [] "
            f"({contracts_term(processor, routine, image)}).\nPrint {name}_verdict.\n"
        )
    refusals = read_verdicts(check_theorems(text, []), list(mutated))
    tally = Counter()
    for name, refusal in refusals.items():
        routine, address, units = mutated[name]
        patch = (address, b"".join(unit.to_bytes(2, "little") for unit in units))
        machine = SIMULATED[target].machine(replace(image, segments=[*image.segments, patch]))
        found = find_counterexample(machine, routine, tries=300)
        if refusal is None:
            mutant = f"{describe(image, address)} as {patch[1].hex()}"
            print("proved:", mutant)
            assert found is None, mutant
        tally["proved" if refusal is None else "broken" if found else "refused"] += 1
    print(target, len(cases), dict(tally))
    assert len(cases) >= FOR_EACH_ROUTINE * (len(field) - 1)
    assert tally["broken"] > len(cases) // 2
