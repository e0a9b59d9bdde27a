"""With the real provers: each kind of lemma holds, and fails once the protocol is broken."""

import re
from dataclasses import replace

import pytest

from mirrorball.provers.jobs import run_job
from mirrorball.provers.selection import jobs_for
from mirrorball.provers.supervision import Limits
from subjects import protocol

pytestmark = pytest.mark.parametrize(
    "prover", [pytest.param(p, marks=pytest.mark.needs(p)) for p in ("tamarin", "proverif")]
)


def not_absorbed(*positions):
    """Both parties leave out the operation that makes each of these states."""
    state = rf"((?:state|ck)(?:{'|'.join(map(str, positions))}) = )"
    return {
        "tamarin": (state + r"<[^,]*, (\w+)>", r"\1<'nothing', \2>"),
        "proverif": (state + r"absorb\((\w+), .*\) in", r"\1absorb(\2, g) in"),
    }


def tag_unchecked(message):
    payload = f"payload{message}"
    return {
        "tamarin": (rf"(In\(<'{message}'.*)seal\(.*, {payload}\)", rf"\1{payload}"),
        "proverif": (rf"let .*{payload}: .*open\(.*, (field\d+)\)", rf"let {payload} = \1"),
    }


def sent_in_clear(key):
    return {
        "tamarin": (r"Out\(<'2'", rf"Out(~{key}), \g<0>"),
        "proverif": (r"event Sent2\(id", rf"out(network, {key}); \g<0>"),
    }


EPHEMERAL_REUSED = {
    "tamarin": (r", Unused\(~e\)", ", !Ephemeral(~e)"),
    "proverif": (r"new e\[\]: bitstring;", "let e = shared_key(s) in"),
}
KEY_BORROWED = {
    "tamarin": (r", !Static\(\$party, ~s\)", ", !Static($owner, ~s)"),
    "proverif": (
        r"let s = static_key\(me\)",
        "in(network, owner: party); let s = static_key(owner)",
    ),
}
KEY_IS_CONSTANT = {
    "tamarin": (r"(D = )<'D'.*|(key = )kdf\(.*", r"\1\2'constant'"),
    "proverif": (r"(let (?:D|key) = ).* in", r"\1g in"),
}
JKA_LEMMAS = [
    "d_uniqueness",
    "p1_key_secrecy",
    "p1_agreement",
    "p1_no_replay",
    "p1_key_uniqueness",
    "p1_no_unknown_key_share",
]
# The protocol, what is broken in it, the lemmas that then fail, and some that must survive.
CASES = {
    "e is sent": ("NK", sent_in_clear("e"), ["private_key_secrecy"], []),
    "s is sent": ("NK", sent_in_clear("s"), ["static_key_secrecy"], []),
    "no es": ("NK", not_absorbed(3), ["m1_secrecy", "m2_authentication"], ["channel_binding"]),
    "no ee": ("NK", not_absorbed(6), ["m3_secrecy_passive_rs"], ["m2_authentication"]),
    "no es before s": ("X", not_absorbed(3), ["m1_static_secrecy"], []),
    "no DH at all": ("NN", not_absorbed(4), ["session_key_secrecy", "channel_binding"], []),
    "a payload is not absorbed": ("NN", not_absorbed(2), ["channel_binding"], []),
    "a handshake tag is unchecked": ("NK", tag_unchecked(2), ["m2_authentication"], []),
    "a transport tag is unchecked": (
        "NK",
        tag_unchecked(4),
        ["initiator_injective_agreement", "m4_no_replay"],
        ["m2_no_replay"],
    ),
    "a tag with a psk is unchecked": ("NKpsk0", tag_unchecked(2), ["m2_no_reflection"], []),
    "an ephemeral is reused": (
        "NK",
        EPHEMERAL_REUSED,
        ["m2_no_replay", "initiator_injective_agreement"],
        ["m2_authentication"],
    ),
    "another party has the peer's key": ("NK", KEY_BORROWED, ["m2_authentication"], []),
    "no es in Noise": ("Noise_NK_25519_AESGCM_SHA256", not_absorbed(3), ["m2_authentication"], []),
    "no ee in Noise": ("Noise_NN_25519_AESGCM_SHA256", not_absorbed(4), ["channel_binding"], []),
    "a key agreement's key is constant": ("P02", KEY_IS_CONSTANT, JKA_LEMMAS, []),
}


def run(job, mutation=None):
    if mutation:
        text, count = re.subn(*mutation, job.text)
        assert count
        job = replace(job, text=text)
    return run_job(job, Limits(seconds=600), lambda: False).entry


def findings(job, lemmas, mutation=None):
    entry = run(job, mutation)
    assert entry.failure is None
    return [entry.lemmas[lemma].finding for lemma in lemmas]


@pytest.mark.parametrize("case", CASES)
def test_a_broken_protocol(prover, case):
    name, mutation, lost, kept = CASES[case]
    lemmas = [*lost, *kept]
    (job,) = jobs_for(protocol(name), prover, (), lemmas)
    assert findings(job, lemmas) == ["proved"] * len(lemmas)
    assert findings(job, lemmas, mutation[prover]) == ["refuted"] * len(lost) + ["proved"] * len(
        kept
    )


def test_a_reply_is_no_safer_after_a_message_whose_tag_is_unchecked(prover):
    lemmas = ["m4_secrecy_s_rs_late_after_receiving"]
    (job,) = jobs_for(protocol("KK"), prover, (), lemmas)
    assert findings(job, lemmas) == ["proved"]
    # In the full model, ProVerif cannot rebuild an attack whose leak comes late.
    lost = "refuted" if prover == "tamarin" else "undecided"
    assert findings(job, lemmas, tag_unchecked(3)[prover]) == [lost]


def test_parties_that_absorb_different_things_fail_the_sanity_lemma(prover):
    (job,) = jobs_for(protocol("NN"), prover, (), ["m2_secrecy_passive"])
    one_sided = replace(job, text=re.sub(*not_absorbed(4)[prover], job.text, count=1))
    assert "no honest run" in run(one_sided).failure


def test_a_dialect_that_drops_a_transcript_input_loses_agreement(prover):
    lemmas = ["m2_authentication", "channel_binding"]
    for dialect, expected in (("spec", "proved"), ("libdisco", "refuted")):
        (job,) = jobs_for(protocol("NK1", dialect), prover, (), lemmas)
        assert findings(job, lemmas) == [expected] * 2


def test_without_the_cancellation_rule_the_p05_attack_vanishes(prover):
    lemmas = ["p1_key_secrecy"]
    no_rule = {
        "tamarin": (r"x, t, S, sub\(pk\(m\), t, S\)\) \]", "x, 'never', S, pk(m)) ]"),
        "proverif": (r"  otherwise forall .*sub\(M, t, S\)\) = M\n", ""),
    }[prover]
    subject = protocol("P05-unbound")
    search, _full = jobs_for(subject, prover, lemmas, lemmas)
    assert findings(search, lemmas) == ["refuted"]
    assert findings(search, lemmas, no_rule) == ["proved"]
