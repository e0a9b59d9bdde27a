"""Has Coq's kernel check the general theorem's instance for one pattern."""

import re
from collections.abc import Sequence

from mirrorball.model.script import Script
from mirrorball.provers.coq import check_theorems
from mirrorball.support.errors import CheckFailedError

from .coq_terms import HEADER, coq_goal, coq_script
from .goals import Goal


def certificate(script: Script, goals: Sequence[Goal]) -> str:
    listed = " ::\n".join(coq_goal(script, goal) for goal in goals)
    return (
        f"{HEADER}"
        f"Definition goals :=\n{listed} :: nil.\n"
        f"Definition marks := Eval vm_compute in map (check ({coq_script(script)})) goals.\n"
        f"Theorem verdicts : certified ({coq_script(script)}) goals marks.\n"
        "Proof. apply certify. vm_compute. reflexivity. Qed.\n"
        "Set Printing Depth 1000000.\n"
        "Print marks.\n"
    )


def proved_goals(script: Script, goals: Sequence[Goal]) -> set[Goal]:
    output = check_theorems(certificate(script, goals), ["verdicts"])
    marks = re.findall(r"\b(?:true|false)\b", output)
    if len(marks) != len(goals):
        raise CheckFailedError(f"Coq gave {len(marks)} verdicts for {len(goals)} goals")
    return {goal for goal, mark in zip(goals, marks, strict=True) if mark == "true"}
