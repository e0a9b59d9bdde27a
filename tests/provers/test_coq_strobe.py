"""The permutations and framings of proofs/strobe, evaluated by Coq on the committed vectors."""

import pytest

from mirrorball.conformance.format import load_vectors
from mirrorball.provers.coq import check_theorems
from mirrorball.support.paths import VECTORS
from mirrorball_ref.functions import call

HEADER = "From Mirrorball.Strobe Require Import Theorems.\nOpen Scope N_scope.\n"


def coq_bytes(data):
    return f"[{'; '.join(map(str, data))}]"


def coq_agrees(equations):
    names = [f"vector{index}" for index in range(len(equations))]
    text = "".join(
        f"Theorem {name} : {left} = {coq_bytes(right)}. Proof. vm_compute. reflexivity. Qed.\n"
        for name, (left, right) in zip(names, equations, strict=True)
    )
    return check_theorems(HEADER + text, names).count("Closed")


def test_the_framings_are_injective_with_no_axiom():
    theorems = ["strobe_framing_is_injective", "lite_framing_is_injective"]
    assert check_theorems(HEADER, theorems).count("Closed") == 2


def test_the_permutations():
    vectors = load_vectors(VECTORS / "primitives.json").vectors
    chosen = [vector for vector in vectors if vector.function in ("keccak", "xoodoo")]
    assert coq_agrees([(f"{v.function} {coq_bytes(v.inputs[0])}", v.output) for v in chosen]) == 6


@pytest.mark.parametrize(
    ("function", "state", "rate"),
    [
        ("strobe", "strobe_state keccak 200", 166),
        ("strobe-xoodoo", "strobe_state xoodoo 48", 14),
        ("strobe-lite", "lite_state", 15),
    ],
)
def test_the_framing_gives_the_references_tags(function, state, rate):
    equations = []
    for length in (0, 1, *range(rate - 9, rate + 2)):
        operations = [(flags, bytes(range(length))) for flags in (0x02, 0x0A, 0x0E)] + [
            (0x0C, bytes(8))
        ]
        tag = call(function, [b"n", *(bytes([flags]) + data for flags, data in operations)])[-8:]
        listed = "; ".join(
            f"Operation {f} {coq_bytes(data)}" for f, data in [(0x12, b"n"), *operations]
        )
        equations.append((f"firstn 8 ({state} [{listed}])", tag))
    assert coq_agrees(equations) == 13
