"""Decides many agreements at once: one run of Coq for all, and attacks only until one works."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate, repeat
from operator import getitem

from mirrorball.families.agreement import coq
from mirrorball.families.agreement.plans import synthesised_plans
from mirrorball.provers.coq import check_theorems
from mirrorball_ref.ristretto255 import IDENTITY, ORDER, Element
from mirrorball_ref.strobe import KECCAK


def proved_claims(subjects):
    """For each, the claims that Coq proves. Coq must also find that its honest run completes."""
    text = "From Mirrorball.Jka Require Import Theorems.\nSet Printing Depth 1000000.\n"
    for number, subject in enumerate(subjects):
        instance = coq.instance(subject.variant.description, subject.goals)
        lets = "".join(f"let c{n} := {term} in\n" for n, term in enumerate(instance.certificates))
        lets += "".join(f"let a{n} := {term} in\n" for n, term in enumerate(instance.arguments))
        lemmas = "".join(f"{term} ::\n" for term in instance.lemmas)
        tasks = "".join(f"{term} ::\n" for _, _, term in instance.tasks)
        answers = f"answers_of {instance.agreement} ({lemmas} nil) ({tasks} nil)"
        text += f"Definition m{number} := {lets} {answers}.\n"
        text += f"Eval vm_compute in m{number}.\n"
    printed = re.findall(r"= \[([^\]]*)\]", check_theorems(text, ["certify"]))
    for subject, answers in zip(subjects, printed, strict=True):
        proved = set(re.findall(r'"(\w+)",\s+true', answers))
        assert "sanity" in proved, subject.argument
        yield {claim.id for claim in subject.named_claims if proved.issuperset(claim.goals)}


def attacked_claims(subject, tries_the_rest):
    """With `tries_the_rest`, also by the plans that the algebra says must fail."""

    def is_attacked(goal):
        plans = subject.plans(goal) if tries_the_rest else synthesised_plans(subject.variant, goal)
        return any(subject.execute(goal, plan).violation for plan in plans)

    return {claim.id for claim in subject.claims if any(map(is_attacked, claim.goals))}


def remember_arithmetic(monkeypatch):
    """The same results sooner: the runs of one seed share their keys, and many of their hashes."""
    multiply, uses = Element.__rmul__, Counter()

    @lru_cache(maxsize=32)
    def table(coordinates):
        rows, point = [], Element(*coordinates)
        for _ in range(32):
            rows.append(list(accumulate(repeat(point, 255), initial=IDENTITY)))
            point += rows[-1][-1]
        return rows

    @lru_cache(maxsize=4096)
    def multiple(scalar, *coordinates):
        uses[coordinates] += 1
        if uses[coordinates] < 60:
            return multiply(Element(*coordinates), scalar)
        digits = (scalar % ORDER).to_bytes(32, "little")
        return sum(map(getitem, table(coordinates), digits), IDENTITY)

    monkeypatch.setattr(Element, "__rmul__", lambda p, n: multiple(n, p.x, p.y, p.z, p.t))
    permute = lru_cache(maxsize=20_000)(KECCAK.apply)
    monkeypatch.setitem(vars(KECCAK), "apply", lambda state: permute(bytes(state)))
