"""The models of patterns with a KEM: what their lemmas guard, and that each new kind can fail."""

import re
from dataclasses import replace

import pytest

from mirrorball.families.lookup import in_mode
from mirrorball.families.noise.lemmas import lemma_for, peer_ephemerals
from mirrorball.provers.entries import Ledger
from mirrorball.provers.jobs import run_job
from mirrorball.provers.selection import jobs_for
from mirrorball.provers.supervision import Limits
from mirrorball.provers.traces import TraceEvent, to_steps
from mirrorball.workflows.analyze import search_for_attacks
from mirrorball_ref.modes import Mode
from subjects import IS_LONG_RUN, protocol

PROVERS = ("tamarin", "proverif")
# The initiator's static key is for DH, and the responder's for the KEM.
MIXED = "<- s;...;-> skem, e, s;<- e, ee, se, psk"
long = pytest.mark.skipif(not IS_LONG_RUN, reason="it runs in `make test-long`")
live = pytest.mark.parametrize(
    "prover",
    [
        pytest.param("tamarin", marks=[pytest.mark.needs("tamarin"), long]),
        pytest.param("proverif", marks=pytest.mark.needs("proverif")),
    ],
)


@pytest.mark.parametrize(
    ("name", "goal", "never", "not_yet"),
    [
        ("NKhfs", "m3_secrecy", "e e1 rs re rekem1 all_dh all_kem", ""),
        ("NKhfs", "m3_secrecy_dh_late", "e e1 rs re rekem1 all_kem", "all_dh"),
        ("NKhfs", "m3_secrecy_dh", "e e1 rs re rekem1 all_kem", ""),
        ("NKhfs", "m3_secrecy_kem", "e e1 rs re rekem1 all_dh", ""),
        ("NKhfs", "m3_secrecy_e_re_late", "rs all_dh all_kem", "re rekem1"),
        ("pqNK", "m1_secrecy", "skem e rs all_dh all_kem", ""),
        ("pqNK", "m2_authentication_re", "", "skem e rs all_dh all_kem"),
        ("NK", "m3_secrecy", "e rs re", ""),
    ],
)
def test_a_lemma_guards_all_that_its_goal_does_not_let_leak(name, goal, never, not_yet):
    subject = protocol(name)
    lemma = lemma_for(subject.script, subject.find_goal(goal), "")
    assert (lemma.never_leaked, lemma.not_leaked_yet) == (never.split(), not_yet.split())


def test_a_passive_attacker_leaves_every_ephemeral_key_and_ciphertext_honest():
    script = protocol("pqXX").script
    last = script.field(4)
    assert peer_ephemerals(script, last, last.sender) == ["re", "rskem"]
    assert peer_ephemerals(script, last, last.sender.peer) == ["rekem", "rskem"]


@pytest.mark.parametrize("prover", PROVERS)
def test_only_a_model_that_has_the_breaks_has_lemmas_about_them(prover):
    in_a_mode = in_mode(protocol("NK"), Mode.DATAGRAM)
    for subject in (protocol("NK"), in_a_mode, protocol("NKhfs"), protocol(MIXED, "noise")):
        model = subject.models(prover)[0]
        about_breaks = {name for name, goal in subject.goals.items() if goal.leaks.has_break}
        has_kem = subject.script.pattern.has_kem
        assert about_breaks & set(model.lemmas) == (about_breaks if has_kem else set())
        assert about_breaks and ("Revealed(all_dh)" in model.code(model.text)) == has_kem
    assert in_mode(protocol("NKhfs"), Mode.DATAGRAM).models(prover) == []


def test_a_break_is_one_step_however_many_keys_it_gives():
    events = [TraceEvent("Revealed", (key,)) for key in ("all_dh", "all_kem", "all_dh")]
    assert [(step.action, step.detail) for step in to_steps(events)] == [
        ("leak", "all-dh"),
        ("leak", "all-kem"),
    ]


@pytest.mark.parametrize("prover", PROVERS)
@pytest.mark.parametrize(
    ("name", "lemma", "detail"),
    [("NKhfs", "m1_secrecy_dh_late", "all-dh"), ("pqNK", "m1_secrecy_kem", "all-kem")],
)
def test_a_recorded_attack_has_the_break_and_no_other_leak(prover, name, lemma, detail):
    entries = [run.entry for run in Ledger().entries(prover, name) if run.entry.dialect == "spec"]
    (trace,) = [entry.lemmas[lemma].trace for entry in entries if lemma in entry.lemmas]
    assert [step.detail for step in trace if step.action == "leak"] == [detail]


def not_mixed(place):
    """Both parties leave out the secret that makes this state."""
    state = rf"((?:state|ck){place} = )"
    return {
        "tamarin": (state + r"<.*, (\w+)>", r"\1<'nothing', \2>"),
        "proverif": (state + r"absorb\((\w+), .*\) in", r"\1absorb(\2, g) in"),
    }


def never_broken(primitive):
    event = rf"Revealed\({primitive}\)"
    return {
        "tamarin": (rf"({event}.* \]->) \[ Out\(~x\) \]", r"\1 [ ]"),
        "proverif": (rf"(event {event}); out\(network, pass\({primitive}\)\)", r"\1"),
    }


COINS_SENT = {
    "tamarin": (r"Out\(<'2'", r"Out(~ekem), \g<0>"),
    "proverif": (r"event Sent2\(id", r"out(network, ekem); \g<0>"),
}
# The protocol, what is broken in it, the lemmas that then fail, and some that must survive.
FAULTS = {
    "no ekem1": ("NNhfs", not_mixed(7), ["m2_secrecy_passive_dh"], ["m2_secrecy_passive_kem"]),
    "no ee": ("NNhfs", not_mixed(5), ["m2_secrecy_passive_kem"], ["m2_secrecy_passive_dh"]),
    "no skem": ("pqNK", not_mixed(3), ["m1_secrecy_dh", "m2_authentication"], []),
    "no ekem": ("pqNK", not_mixed(7), ["m3_secrecy_passive_rs"], ["m3_secrecy_dh"]),
    "coins are sent": ("pqNN", COINS_SENT, ["private_key_secrecy"], []),
}


def findings(name, prover, lemmas, fault=None, dialect="spec", attacked=()):
    subject, found = protocol(name, dialect), {}
    for goal in filter(subject.has_goal, lemmas):
        subject.include_goal(goal)
    jobs = jobs_for(subject, prover, attacked, lemmas)
    for job in (each for each in jobs if set(each.lemmas) & set(lemmas)):
        text, count = re.subn(*fault[prover], job.text) if fault else (job.text, 1)
        assert count
        entry = run_job(replace(job, text=text), Limits(seconds=600), lambda: False).entry
        assert entry.failure is None
        found |= entry.lemmas
    return [found[lemma].finding for lemma in lemmas]


@live
@pytest.mark.parametrize("case", FAULTS)
def test_a_broken_protocol(prover, case):
    name, fault, lost, kept = FAULTS[case]
    lemmas = [*lost, *kept]
    assert findings(name, prover, lemmas) == ["proved"] * len(lemmas)
    assert findings(name, prover, lemmas, fault) == ["refuted"] * len(lost) + ["proved"] * len(kept)


@live
@pytest.mark.parametrize("lemma", ["m3_secrecy_dh_late", "m2_secrecy_passive_dh_late"])
def test_a_later_break_reads_a_hybrid_that_does_not_mix_in_its_kem(prover, lemma):
    assert findings("NKhfs", prover, [lemma]) == ["proved"]
    # ProVerif cannot rebuild an attack in which a late break opens an honest peer's messages.
    lost = "refuted" if prover == "tamarin" else "undecided"
    assert findings("NKhfs", prover, [lemma], not_mixed(9), attacked=[lemma]) == [lost]


@live
@pytest.mark.parametrize(("name", "primitive"), [("NKhfs", "dh"), ("pqNK", "kem")])
def test_without_its_break_an_attack_vanishes(prover, name, primitive):
    lemmas = [f"m1_secrecy_{primitive}"]
    assert findings(name, prover, lemmas) == ["refuted"]
    assert findings(name, prover, lemmas, never_broken(f"all_{primitive}")) == ["proved"]


@live
@long
@pytest.mark.parametrize(("name", "dialect"), [(MIXED, "spec"), ("pqN", "noise"), ("pqKN", "spec")])
def test_a_pattern_that_is_not_recorded_ends_as_the_attacks_do(prover, name, dialect):
    subject = protocol(name, dialect)
    attacked = search_for_attacks(subject).attacks
    lemmas = [lemma for job in jobs_for(subject, prover, attacked) for lemma in job.lemmas]
    failing = subject.models(prover)[0].failing(attacked)
    expected = ["refuted" if lemma in failing else "proved" for lemma in lemmas]
    assert findings(name, prover, lemmas, None, dialect, attacked) == expected
