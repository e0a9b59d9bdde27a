"""A seeded sample of `make mutants`, and the faults that once survived every test."""

import random

from mutation.judge import EQUIVALENT, NOT_BUILT, SURVIVED, fate
from mutation.mutants import SEED, control, draw, mutants_of, quotas

ONCE_SURVIVED = [
    ("core/arch/x86_64/field_macros.h", "sbb $0, %r11"),
    ("core/src/channel.c", "mb_wipe(&clone, sizeof clone);"),
    ("core/src/handshake.c", "mb_wipe(&clone, sizeof clone);"),
    ("core/src/toolbox.c", "mb_wipe(strobe, sizeof *strobe);"),
]


def test_a_sample_is_killed():
    for path in random.Random(SEED).sample(sorted(quotas()), 4):
        for mutant in draw(path, 1):
            expected_to_survive = mutant.name in EQUIVALENT
            assert (fate(mutant) in (SURVIVED, NOT_BUILT)) == expected_to_survive, mutant.name


def test_the_faults_that_once_survived_are_killed():
    mutants = [m for path, line in ONCE_SURVIVED for m in mutants_of(path) if m.before == line]
    assert len(mutants) == 5 and not {SURVIVED, NOT_BUILT} & set(map(fate, mutants))
    assert fate(control(ONCE_SURVIVED[0][0])) == SURVIVED


def test_every_equivalent_mutant_still_exists():
    for name in EQUIVALENT:
        assert name in {mutant.name for mutant in mutants_of(name.partition(": ")[0])}
