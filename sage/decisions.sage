"""Checks certificates and attacks over a polynomial ring, with none of Mirrorball's code.

Standard input is JSON: for each agreement its notation, and what was decided in each case. This
script reads the notation, and works out for itself which hashes coincide and which are late.
"""

import json
import re
import sys

from sage.misc.sage_eval import sage_eval

NAMES = {"P1": ("s1", "e1", "s2", "e2"), "P2": ("s2", "e2", "s1", "e1")}
HASH = re.compile(r'(handed\()?hash\("([^"]*)", ([^)]*)\)')


def check(text, case):
    definitions = [line.split(" = ") for line in text.splitlines() if " = " in line][:-1]
    definitions = [each for each in definitions if each[0] not in ("e1", "e2")]  # hashed exponents
    hashes = {name: HASH.match(value) for name, value in definitions if HASH.match(value)}
    ring = PolynomialRing(QQ, ["s1", "e1", "s2", "e2", "m", "x_s", "x_e", "x_rs", *hashes])
    symbols = ring.gens_dict()
    keys = dict(zip(("s", "e", "rs", "re"), (symbols[name] for name in NAMES[case["victim"]])))
    if case["is_own_peer"]:
        keys["rs"] = keys["s"]
    keys["re"] = keys[case["copy_of"]]
    values = dict(zip(NAMES[case["victim"]], keys.values()))
    values |= {f"id{side}": f"name of {values[f's{side}']}" for side in "12"}

    outputs, late = {}, set()
    for name, found in hashes.items():
        inputs = tuple(str(values[point.lower().replace("n", "e")]) for point in found[3].split(", "))
        values[name] = outputs.setdefault((found[2], inputs), symbols[name])
        is_handed = found[1] and case["victim"] == "P1"
        if not is_handed and (str(keys["re"]) in inputs or case["is_hidden"] and str(keys["e"]) in inputs):
            late.add(values[name])
    for name, value in definitions:
        if name not in hashes:
            values[name] = ring(sage_eval(value, locals=dict(values)))
    secrets = [values[name] for name, _ in definitions if name.startswith("D")]

    is_forged = case["copy_of"] == "re" and not case["is_honest"]
    unleaked = case["unleaked"]
    usable = [key for key in unleaked if is_forged and not (key == "e" and case["is_hidden"])]
    secret_keys = {keys[key] for key in unleaked}

    def with_forgery(multiples):
        forged = symbols["m"] + sum(factor * keys[key] for key, factor in multiples.items())
        return [secret.subs({keys["re"]: forged}) if is_forged else secret for secret in secrets]

    def read(polynomial):
        return ring(sage_eval(polynomial, locals=dict(symbols)))

    def ratio(top, bottom):
        return ring.fraction_field()(read(top), read(bottom))

    if "certificate" in case:
        general = with_forgery({key: symbols[f"x_{key}"] for key in usable})
        total = ring(0)
        for factor, secret, (one, other), by in case["certificate"]:
            by = [symbols[name] for name in by]
            if not ({keys[one], keys[other]} <= secret_keys and set(by) <= late):
                return False
            total += read(factor) * general[secret].derivative(keys[one], keys[other], *by)
        return total != 0 and set(total.variables()) <= set(outputs.values())
    if "attack" not in case:
        return 0 in secrets
    multiples = {key: ratio(*parts) for key, parts in case["attack"].items()}
    early = set(outputs.values()) - late
    for key, factor in multiples.items():
        needed = {*factor.numerator().variables(), *factor.denominator().variables()}
        if key not in usable or not needed <= early:
            return False
    # She computes each secret from the unleaked keys' points, with factors that are free of them.
    for secret, formula in zip(with_forgery(multiples), case["formulas"]):
        total = 0
        for point, (top, bottom) in formula.items():
            if secret_keys & {*read(top).variables(), *read(bottom).variables()}:
                return False
            total += ratio(top, bottom) * (1 if point == "G" else symbols[point.lower()])
        if total != secret or secret == 0:
            return False
    return True


agreements = json.load(sys.stdin)
print(json.dumps([check(each["text"], case) for each in agreements for case in each["cases"]]))
