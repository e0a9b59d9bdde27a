"""Coq's own rules for KEM tokens and for breaks, on terms written by hand."""

import random
import re
from itertools import cycle

import pytest

from mirrorball.families.noise.coq_terms import coq_list
from mirrorball.provers.coq import check_theorems
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Message, Pattern, Role, Token
from mirrorball_ref.validity import check_validity
from random_patterns import mixed_pattern
from subjects import IS_LONG_RUN

LIBRARIES = {
    "Disco": ("valid", "(Dialect true Never_keys false)"),
    "Noise": ("valid_in_noise", "standard"),
}
KEM_TOKENS = {"ekem": "Encapsulate E", "ekem1": "Encapsulate E1", "skem": "Encapsulate S"}
KEYS = {
    "s": "(Initiator, S)",
    "rs": "(Responder, S)",
    "e": "(Initiator, E)",
    "re": "(Responder, E)",
}
# Each is the keys that are known beforehand, a colon, and the messages.
VALIDITY = {
    "rs: skem": True,
    "s: e | ekem skem": True,
    "s rs: skem e | ekem skem": True,
    "rs: skem e s | ekem skem": True,
    ": e s | ekem skem s | skem": True,
    ": e | ekem | s | skem": True,
    ": ekem": False,  # K1
    ": e | ekem ekem": False,
    ": e | e ee ekem": False,  # K2
    "e: | ekem": False,
    "e rs: skem e": False,  # rule 2
    "rs: skem e | e": False,  # K3
    "s rs: skem e | skem ekem": False,
    "rs: skem e | e ee": True,
    "rs: psk skem e | ekem": False,  # K4
    "rs: skem psk": True,
    ": psk e1 | ekem1": False,
    "s rs: e es e1 ss | e ee ekem1 se": True,  # K5
    "s rs: e es e1 | e ee ss ekem1 se": False,
    "s rs: e ss e1 es | e ee ekem1 se": False,
    "rs: e es e1 s ss | e ee ekem1": False,
}
PQ_NK, PQ_NN, NK_HFS = "rs: skem e | ekem", ": e | ekem", "rs: e es e1 | e ee ekem1"
FIRST, SECOND = "(Field Initiator (Payload 1) Encrypted)", "(Field Responder (Payload 2) Encrypted)"
THIRD = "(transport Initiator)"
# The pattern, the property, the field and the times that are not Never, by the name of the goal.
HOLDING = {
    "m1_secrecy_dh": (PQ_NK, "Secrecy", FIRST, {"s", "re", "dh"}),
    "m2_authentication_re_kem_late": (PQ_NK, "Authentication", SECOND, {"s", "re", "kem_late"}),
    "m2_no_replay": (PQ_NK, "NoReplay", SECOND, {"s"}),
    "m3_secrecy_rs_late": (PQ_NK, "Secrecy", THIRD, {"s", "rs_late"}),
    "m3_secrecy_dh_late": (NK_HFS, "Secrecy", THIRD, {"s", "dh_late"}),
    "m3_secrecy_kem": (NK_HFS, "Secrecy", THIRD, {"s", "kem"}),
}
FAILING = {
    "m1_authentication": (PQ_NK, "Authentication", FIRST, {"e", "rs"}),
    "m1_secrecy_e_late": (PQ_NK, "Secrecy", FIRST, {"s", "re", "e_late"}),
    "m2_secrecy": (PQ_NN, "Secrecy", SECOND, {"s", "rs"}),
    "m3_secrecy_rs": (PQ_NK, "Secrecy", THIRD, {"s", "rs"}),
    "m3_secrecy_dh": (NK_HFS, "Secrecy", THIRD, {"s", "dh"}),
    "m3_secrecy_dh_late_kem_late": (NK_HFS, "Secrecy", THIRD, {"s", "dh_late", "kem_late"}),
}


def token_term(token):
    if token in ("e", "s", "e1"):
        return f"Key {token.upper()}"
    return (KEM_TOKENS | {"psk": "Psk"}).get(token, f"DH {' '.join(token.upper())}")


def script_term(text, rules):
    known, messages = text.split(":")
    tokens = coq_list(coq_list(map(token_term, each.split())) for each in messages.split("|"))
    return f"(script_of {rules} (Pattern {coq_list(map(KEYS.get, known.split()))} {tokens}))"


def goal_term(property, field, leaked):
    def when(key):
        return "Early" if key in leaked else "Late" if f"{key}_late" in leaked else "Never"

    keys, breaks = (" ".join(map(when, each.split())) for each in ("s e rs re", "dh kem"))
    return f"(Goal {property} {field} false false (Leaks {keys} [] {breaks}))"


def computed(library, terms):
    header = f"From Mirrorball.{library} Require Import Theorems.\n"
    return check_theorems(f"{header}Compute {coq_list(terms)}.\n", [])


@pytest.mark.parametrize("library", LIBRARIES)
def test_validity_follows_the_rules_for_kems(library):
    valid, rules = LIBRARIES[library]
    output = computed(library, (f"{valid} {script_term(text, rules)}" for text in VALIDITY))
    marks = [mark == "true" for mark in re.findall("true|false", output)]
    assert dict(zip(VALIDITY, marks, strict=True)) == VALIDITY


def is_valid_in_python(text):
    known, messages = text.split(":")
    names = {Role.INITIATOR: ("e", "s"), Role.RESPONDER: ("re", "rs")}
    keys = {role: [Token(key[-1]) for key in names[role] if key in known.split()] for role in Role}
    pre_messages = tuple(Message(role, tuple(keys[role])) for role in Role if keys[role])
    turns = zip(cycle(Role), messages.split("|"))
    sent = tuple(Message(role, tuple(map(Token, each.split()))) for role, each in turns)
    try:
        check_validity(Pattern("Near", pre_messages, sent))
    except PatternError:
        return False
    return True


def near_a_valid_pattern(chance):
    """One token is moved, dropped or added, or an ephemeral key is known beforehand."""
    pattern = mixed_pattern(chance)
    known = ["s" if each.sender is Role.INITIATOR else "rs" for each in pattern.pre_messages]
    words = " | ".join(" ".join(each.tokens) for each in pattern.messages).split()
    taken = words.pop(chance.randrange(len(words))) if chance.random() < 0.7 else ""
    added = chance.choice([taken, taken, "", chance.choice(list(Token))])
    words.insert(chance.randint(0, len(words)), added)
    known += chance.choice([[]] * 6 + [["e"], ["re"]])
    return f"{' '.join(sorted(known, key=['e', 's', 're', 'rs'].index))}: {' '.join(words)}"


@pytest.mark.parametrize("library", LIBRARIES)
def test_python_accepts_exactly_the_patterns_that_coq_does(library):
    (valid, rules), chance = LIBRARIES[library], random.Random(library)
    texts = [
        *VALIDITY,
        *(near_a_valid_pattern(chance) for _ in range(3000 if IS_LONG_RUN else 200)),
    ]
    output = computed(library, (f"{valid} {script_term(text, rules)}" for text in texts))
    marks = [mark == "true" for mark in re.findall("true|false", output)]
    assert 0.2 < sum(marks) / len(marks) < 0.8
    pairs = zip(texts, marks, strict=True)
    assert [(text, mark) for text, mark in pairs if is_valid_in_python(text) != mark] == []


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_checker_decides_goals_about_kems_and_breaks(library):
    goals = HOLDING | FAILING
    pairs = [
        f"{script_term(text, LIBRARIES[library][1])} {goal_term(*goal)}"
        for text, *goal in goals.values()
    ]
    output = computed(library, (f"(name_of {pair}, check {pair})" for pair in pairs))
    answers = dict(re.findall(r'"(\S+)",\s+(\w+)', output))
    assert answers == {name: str(name in HOLDING).lower() for name in goals}
