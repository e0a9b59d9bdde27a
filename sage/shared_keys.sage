"""Checks lemmas and attacks about two runs with one key, with none of Mirrorball's code.

Standard input is JSON: for each agreement its notation, its lemmas and its attacks. A field is a
point or a name as one run sees it, and the other run's are primed. H is what a handed hash takes.
"""

import json
import re
import sys
from itertools import combinations

from sage.misc.sage_eval import sage_eval

HASH = re.compile(r'(handed\()?hash\("([^"]*)", ([^)]*)\)')
RUNS = ("", "'")
POINTS = [point + run for run in RUNS for point in ("S1", "E1", "S2", "E2")]
FIELDS = POINTS + [name + run for run in RUNS for name in ("ID1", "ID2", "H")]


def plain(name):
    return name.replace("'", "_other")


def reached(start, edges):
    found = [start]
    for each in found:
        found += {v for u, v in edges if u == each and v not in found}
    return set(found)


class Runs:
    """The two runs, once `same` has said which of their fields coincide."""

    def __init__(self, text, same, more_names):
        lines = [line.split(" = ") for line in text.splitlines() if " = " in line][:-1]
        lines = [(name, value) for name, value in lines if name not in ("e1", "e2")]
        self.hashes = {name: HASH.match(value) for name, value in lines if HASH.match(value)}
        self.others = [(name, value) for name, value in lines if name not in self.hashes]
        both_ways = [*same, *((v, u) for u, v in same)]
        self.first = {u: min(reached(u, both_ways), key=FIELDS.index) for u in FIELDS}
        names = [point.lower() for point in POINTS] + [name + run for name in self.hashes for run in RUNS]
        self.ring = PolynomialRing(QQ, [plain(name) for name in names + more_names])
        self.digests, self.inputs = {}, {}  # each hash's output, and each output's label and fields
        for run in RUNS:
            for name, found in self.hashes.items():
                fields = ["H"] if found[1] else found[3].replace("N", "E").split(", ")
                hashed = found[2], tuple(self.first[field + run] for field in fields)
                twins = (output for output in self.inputs if self.inputs[output] == hashed)
                self.digests[name + run] = next(twins, self.variable(name + run))
                self.inputs[self.digests[name + run]] = hashed

    def variable(self, name):
        return self.ring(plain(name))

    def key(self, field):
        return self.variable(self.first[field].lower())

    def secrets(self, run, points):
        values = {name: self.digests[name + run] for name in self.hashes}
        values |= {name.lower(): points[self.first[name + run]] for name in POINTS[:4]}
        for name, value in self.others:
            values[name] = sage_eval(value, locals=dict(values)) + self.ring(0)
        return [values[name] for name, _ in self.others if name.startswith("D")]


def check_lemma(text, lemma):
    same = [(u, v) for kind, u, v in lemma["premises"] if kind == "Same"]
    secret = [u for kind, u, _ in lemma["premises"] if kind == "IsSecret"]
    runs = Runs(text, same, ["z"] + [f"{u}_{k}" for u in POINTS for k in [*secret, "G"]])
    first = runs.first
    facts = {
        (kind, *(" ".join(first[each] for each in side.split()) for side in sides))
        for kind, *sides in lemma["premises"]
    }
    later = {u: reached(u, [(x, y) for kind, x, y in facts if kind == "Before"]) for u in FIELDS}
    keys = {runs.key(u): u for kind, u, _ in facts if kind == "IsKey"}

    def differ(us, vs):
        if len(us) != len(vs) or any(u.startswith("ID") != v.startswith("ID") for u, v in zip(us, vs)):
            return True
        reasons = [("Unlike", " ".join(us), " ".join(vs)), *(("Differ", u, v) for u, v in zip(us, vs))]
        return any((kind, u, v) in facts or (kind, v, u) in facts for kind, u, v in reasons)

    points, owners = {u: variable for variable, u in keys.items()}, {}
    for u in {first[each] for each in POINTS} - set(points):
        lacked = [k for k in secret if ("Lacks", u, k) in facts or any(("Hides", v, k) in facts for v in later[u])]
        parts = {k: runs.variable(f"{u}_{k}") for k in [*secret, "G"] if k not in lacked}
        points[u] = sum(part * (1 if k == "G" else runs.key(k)) for k, part in parts.items())
        owners |= dict.fromkeys(parts.values(), u)

    def is_free(atom, other):
        if atom in keys:
            return differ([keys[atom]], [keys[other]]) if other in keys else other in runs.inputs or keys[atom] in secret
        label, fields = runs.inputs[atom]
        if other in runs.inputs:
            return label != runs.inputs[other][0] or differ(fields, runs.inputs[other][1])
        return other in keys or bool(later[owners[other]] & set(fields))

    def symbol(kind, *rest):
        if kind == "Digest":
            return runs.digests[list(runs.hashes)[rest[1]] + RUNS[not rest[0]]]
        return runs.key(rest[0]) if kind == "Atom" else runs.variable("_".join([*rest, "G"][:2]))

    own, other = (runs.secrets(run, points) for run in RUNS)
    kind, *rest = lemma["inverted"]
    if kind == "Gap":
        nonzero = points[rest[0]] - points[rest[1]] if differ(rest[:1], rest[1:]) else 1
    else:
        nonzero = own[rest[0]] if kind == "SecretOf" else points[first[rest[1] + RUNS[not rest[0]]]]
    rows = []
    for kind, *rest in lemma["steps"]:
        if kind == "Equal":
            rows.append(own[rest[0]] - other[rest[0]])
        elif kind == "Inverse":
            rows.append(runs.variable("z") * nonzero - 1)
        elif kind == "Eliminate":
            row, pivot, unknown = rows[rest[0]], rows[rest[1]], symbol(*rest[2])
            rows.append(pivot.derivative(unknown) * row - row.derivative(unknown) * pivot)
        else:
            row, atom = rows[rest[0]], symbol(*rest[1])
            if not all(is_free(atom, each) for each in row.variables() if each != atom):
                return False
            rows.append(row.coefficient({atom: rest[2]}))
    are_distinct = all(differ([j], [k]) for j, k in combinations(secret, 2))
    return are_distinct and len(rows[-1].monomials()) == 1 and set(rows[-1].variables()) <= {*keys, *runs.inputs}


def check_attack(text, attack):
    """Her points give the runs the same secrets, and use only what she has when she fixes them."""
    own = ["m", *(f"m_{number}" for number in range(2, 30))]
    runs = Runs(text, list(attack["classes"].items()), own + list(attack["definitions"]))
    symbols = runs.ring.gens_dict()

    def ratio(top, bottom):
        return sage_eval(f"({plain(top)})/({plain(bottom)})", locals=dict(symbols)) + runs.ring.fraction_field()(0)

    for name, parts in attack["definitions"].items():
        symbols[name] = ratio(*parts)
    order, secret = attack["order"], {runs.key(u) for u in attack["secrets"]}
    points = {runs.first[u]: runs.key(u) for u in POINTS}
    for index, u in enumerate(order):
        hidden_from, key = attack["hidden"] or (None, None)
        unseen = {*order[index:], *([key] if hidden_from in order[index:] else [])}
        late = {output for output, (_, fields) in runs.inputs.items() if unseen & set(fields)}
        points[u] = 0
        for base, parts in attack["points"][u].items():
            factor = ratio(*parts)
            used = {*factor.numerator().variables(), *factor.denominator().variables()}
            is_lacked = base in unseen or base in attack["secrets"] and u in attack["possessed"]
            if is_lacked or used & (secret | late | {runs.key(v) for v in order}):
                return False
            points[u] += factor * (1 if base == "G" else runs.key(base))
    own, other = (runs.secrets(run, points) for run in RUNS)
    are_apart = all(x != y for x, y in combinations([0, *points.values()], 2))
    return own == other and 0 not in own and are_apart


results = []
for each in json.load(sys.stdin):
    results += [bool(check_lemma(each["text"], lemma)) for lemma in each["lemmas"]]
    results += [bool(check_attack(each["text"], attack)) for attack in each["attacks"]]
print(json.dumps(results))
