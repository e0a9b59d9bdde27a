"""With the real provers: each lemma about a transport mode fails once the transport is broken."""

import re
from dataclasses import replace

import pytest

from mirrorball.families.lookup import in_mode
from mirrorball.model.prover_model import SANITY
from mirrorball.provers.jobs import run_job
from mirrorball.provers.selection import jobs_for
from mirrorball.provers.supervision import Limits
from mirrorball_ref.modes import Mode
from subjects import IS_LONG_RUN, protocol

PROVERS = [
    pytest.param("proverif", marks=pytest.mark.needs("proverif")),
    pytest.param(
        "tamarin",
        marks=[pytest.mark.needs("tamarin"), pytest.mark.skipif(not IS_LONG_RUN, reason="slow")],
    ),
]

# A psk and one ephemeral each: enough for every goal here to hold, and quick to prove.
DISCO = "NNpsk0"
NOISE = "Noise_NNpsk0_25519_AESGCM_SHA256"

REKEY_IS_REVERSIBLE = {
    "tamarin": (r", _restrict\(%\w+_epoch << %\w+_later %\+ %1\)", ""),
    "proverif": (r"if leaked <= later then", ""),
}
NONCE_REPEATS = {
    "tamarin": (r"%nonce %\+ %1", "%nonce"),
    "proverif": (r"event TakesNonce\(id, \w+, nonce, step\);", ""),
}
NO_WINDOW = {
    "tamarin": (r"(Window\(id, %nonce\) @ j ==> )#i", r"\1#j"),
    "proverif": (r"event TakesNonce\(.*(?=(\n.*){1,3}\n  event Accepted)", ""),
}
NO_DIRECTION = {
    "tamarin": (r"history, '(initiator|responder)'\)", "history, 'either')"),
    "proverif": (r"history, (initiator|responder)\) in", "history, either) in"),
}
NO_HISTORY = {
    "proverif": (r"epoch\), nonce, history,", "epoch), nonce, nothing,"),
}
WRONG_LANE = (r"state\(seed, \w+,(?=.*\n  let payload = open_message)", "state(seed, nothing,")
NO_TURNS = {
    "proverif": (r"event Turn\(seed, nonce, responder\);", ""),
}
CASES = {
    "a rekey is reversible": (DISCO, Mode.ORDERED, REKEY_IS_REVERSIBLE, "m3_secrecy_passive"),
    "a key seals twice": (NOISE, Mode.ORDERED, NONCE_REPEATS, "m3_secrecy_passive"),
    "there is no window": (DISCO, Mode.DATAGRAM, NO_WINDOW, "m3_no_replay"),
    "there is no direction": (DISCO, Mode.HALF_DUPLEX, NO_DIRECTION, "m3_secrecy_passive"),
    "no message is absorbed": (DISCO, Mode.HALF_DUPLEX, NO_HISTORY, "m3_authentication"),
    "both send at once": (NOISE, Mode.HALF_DUPLEX, NO_TURNS, "m3_secrecy_passive_taking_turns"),
}


def run(job, mutation=None):
    text, count = re.subn(*mutation, job.text) if mutation else (job.text, 1)
    assert count
    return run_job(replace(job, text=text), Limits(seconds=600), lambda: False).entry


@pytest.mark.parametrize("prover", PROVERS)
@pytest.mark.parametrize("case", CASES)
def test_a_broken_transport(prover, case):
    name, mode, mutation, lemma = CASES[case]
    if prover not in mutation:
        pytest.skip("Tamarin is slow to find an attack that needs several messages")
    subject = in_mode(protocol(name), mode)
    (job,) = jobs_for(subject, prover, (), [lemma])
    # Some faults stop the honest run too, and then a job with the sanity lemma decides nothing.
    lemmas = tuple(each for each in job.lemmas if each != SANITY)
    job = replace(job, lemmas=lemmas, text=subject.models(prover)[0].render(lemmas))
    assert run(job).lemmas[lemma].finding == "proved"
    broken = run(job, mutation[prover])
    # In the full model, ProVerif cannot rebuild an attack in which a state leaks.
    is_rebuilt = prover == "tamarin" or mutation is not REKEY_IS_REVERSIBLE
    assert broken.failure is None
    assert broken.lemmas[lemma].finding == ("refuted" if is_rebuilt else "undecided")


@pytest.mark.needs("proverif")
def test_a_receiver_with_the_wrong_lane_fails_the_sanity_lemma():
    (job,) = jobs_for(in_mode(protocol(DISCO), Mode.DATAGRAM), "proverif", (), [])
    assert "no honest run" in run(job, WRONG_LANE).failure
