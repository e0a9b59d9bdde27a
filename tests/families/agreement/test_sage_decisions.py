"""Sage checks every certificate and every attack's identity, apart from Coq and the reference."""

import json
import subprocess

from mirrorball.families.agreement.claims import jka_claims
from mirrorball.families.agreement.decision import Certificate, Solution, decide
from mirrorball.families.agreement.formulas import known_secrets
from mirrorball.families.agreement.goals import SIDES
from mirrorball.families.agreement.obligations import scenarios_of
from mirrorball.families.agreement.scenarios import cases_of
from mirrorball_ref.jka.variants import AGREEMENTS
from outside_data import ROOT
from random_agreements import random_agreement


def ratios(named):
    return {name: (str(each.numerator), str(each.denominator)) for name, each in named.items()}


def decided(description, case):
    found, scenario = decide(description, case), case.scenario
    record = {
        "victim": SIDES[scenario.victim],
        "is_hidden": scenario.is_hidden,
        "is_honest": scenario.is_honest,
        "is_own_peer": case.is_own_peer,
        "copy_of": case.copy_of,
        "unleaked": case.secret_keys,
    }
    if isinstance(found, Certificate):
        record["certificate"] = [(str(f), d.secret, d.keys, d.hashes) for f, d in found.terms]
    elif isinstance(found, Solution):
        record["attack"] = ratios(found.multiples)
        record["formulas"] = list(map(ratios, known_secrets(description, case, found).values()))
    return record


def decisions(variant):
    goals = [goal for claim in jka_claims(variant) for goal in claim.goals]
    scenarios = dict.fromkeys(s for goal in goals for s in scenarios_of(variant.description, goal))
    cases = [decided(variant.description, case) for s in scenarios for case in cases_of(s)]
    return {"text": variant.text, "cases": cases}


def test_sage_accepts_each_decision_and_refuses_misplaced_ones():
    genuine = [decisions(v) for v in (*AGREEMENTS.values(), *map(random_agreement, range(12)))]
    # P05's certificate and P05-unbound's attack, each offered for the other.
    one, other = (decisions(AGREEMENTS[name]) for name in ("P05", "P05-unbound"))
    swapped = [
        {"text": a["text"], "cases": b["cases"][:1]} for a, b in ((one, other), (other, one))
    ]
    command = [ROOT / ".venv-sage/bin/python", ROOT / "sage/run.py", "decisions.sage"]
    output = subprocess.check_output(command, input=json.dumps(genuine + swapped), text=True)
    count = sum(len(each["cases"]) for each in genuine)
    assert count > 1000
    assert json.loads(output) == [True] * count + [False, False]
