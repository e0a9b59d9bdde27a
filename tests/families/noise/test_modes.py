"""The transport modes: Coq and the executed attacks meet, and each notices a planted fault."""

import random
from dataclasses import replace
from itertools import product

import pytest

from facts import mentions
from mirrorball.families.lookup import in_mode
from mirrorball.families.noise.coq_terms import coq_bool, coq_list
from mirrorball.families.noise.transport.inverses import INVERSES
from mirrorball.families.noise.transport.protocol import ModeProtocol
from mirrorball.model.claims import Verdict
from mirrorball.model.steps import DEFAULT_SEED, Step, StepError
from mirrorball.provers.coq import check_theorems
from mirrorball.support.errors import CheckFailedError
from mirrorball.workflows.analyze import search_for_attacks
from mirrorball_ref.catalogue import NAMES
from mirrorball_ref.modes import Mode
from mirrorball_ref.noise.symmetric import CipherState
from mirrorball_ref.replay_window import ReplayWindow
from mirrorball_ref.strobe import KECCAK, XOODOO, Strobe
from mirrorball_ref.symmetric import StrobeCipher
from subjects import IS_LONG_RUN, each_by_coq, goal_of, protocol

ORDERED, HALF_DUPLEX, OUT_OF_ORDER, DATAGRAM = Mode
HOLDS, BROKEN = Verdict.HOLDS, Verdict.BROKEN
# Strobe sends no field of this handshake in disco-rs, so its transport has no direction yet.
UNDIRECTED = "-> psk, e; <- e"
KEYLESS = "-> e; <- e"
SAMPLE = [
    *product(["KK"], ["spec", "noise"], Mode),
    ("N", "spec", DATAGRAM),
    ("N", "noise", HALF_DUPLEX),
    ("NN", "lite", ORDERED),
    ("NK", "iotdisco", HALF_DUPLEX),
    ("XN", "libdisco", DATAGRAM),
    ("NNpsk0", "spec", OUT_OF_ORDER),
    ("Noise_NK_secp256k1_AESGCM_SHA256", "spec", DATAGRAM),
    (UNDIRECTED, "disco-rs", HALF_DUPLEX),
    (KEYLESS, "spec", HALF_DUPLEX),
]
CASES = list(dict.fromkeys([*SAMPLE, *product(NAMES * IS_LONG_RUN, ["spec", "noise"], Mode)]))
HEADER = "From Mirrorball.Transport Require Import Theorems.\n"


def subject(name, dialect, mode):
    return in_mode(protocol(name, dialect), mode)


@pytest.fixture(scope="module")
def analysed():
    batches = (CASES[start : start + 40] for start in range(0, len(CASES), 40))
    pairs = (pair for cases in batches for pair in each_by_coq([subject(*c) for c in cases]))
    return dict(zip(CASES, pairs, strict=True))


def test_every_claim_and_every_set_of_leaks_is_proved_or_attacked(analysed):
    for case, (pattern, analysis) in analysed.items():
        assert analysis.faults == [], case
        assert Verdict.UNKNOWN not in analysis.verdicts.values(), case
        assert set(pattern.breaking_leaks(analysis).values()) == {BROKEN}, case


def test_a_mode_changes_no_usual_verdict_but_replay_out_of_order(analysed):
    plain = list(dict.fromkeys(case[:2] for case in CASES))
    ordered = dict(zip(plain, each_by_coq([protocol(*each) for each in plain]), strict=True))
    for (name, dialect, mode), (_, analysis) in analysed.items():
        pattern, usual = ordered[name, dialect]
        for claim in pattern.claims:
            is_lost = mode is OUT_OF_ORDER and "transport-no-replay" in (claim.alias or "")
            expected = BROKEN if is_lost else usual.verdicts[claim.id]
            assert analysis.verdicts[claim.id] is expected, (name, dialect, mode, claim.id)


@pytest.mark.parametrize("dialect", ["spec", "noise"])
@pytest.mark.parametrize("mode", Mode)
def test_what_a_rekey_protects_and_what_can_be_replayed(analysed, dialect, mode):
    _, analysis = analysed["KK", dialect, mode]
    expected = {
        "no-replay": BROKEN if mode is OUT_OF_ORDER else HOLDS,
        "secret-leak-after-rekey": HOLDS,
        "secret-leak-without-rekey": BROKEN,
        "secret-leak-before-rekey": BROKEN,
        "authentic-leak-before-rekey": BROKEN,
    }
    for number in (3, 4):
        assert {
            name: analysis.verdicts[f"payload-{number}-{name}"] for name in expected
        } == expected


def test_no_claim_about_a_mode_holds_after_a_handshake_with_no_secret(analysed):
    _, analysis = analysed[KEYLESS, "spec", HALF_DUPLEX]
    for name in ("no-replay", "secret-leak-after-rekey", "secret-sent-at-once"):
        assert analysis.verdicts[f"payload-3-{name}"] is BROKEN


def test_a_window_does_not_stop_the_replay_of_a_whole_one_way_session(analysed):
    _, analysis = analysed["N", "spec", DATAGRAM]
    assert analysis.verdicts["payload-2-no-replay"] is BROKEN
    harm = search_for_attacks(subject("K", "spec", DATAGRAM)).attacks["m2_no_replay"].violation
    assert harm.startswith("B2 ") and mentions(harm, "2 B1 already")


def test_a_replayed_one_way_handshake_undoes_a_rekey_and_the_analysis_says_so(analysed):
    pattern, analysis = analysed["N", "spec", DATAGRAM]
    goal = goal_of(pattern, "payload-2-secret-leak-after-rekey")
    *rekeyed, _, learn = steps = next(pattern.plans(goal))
    of_bob = [step for step in rekeyed if step.session == "B1"]
    again = [step.model_copy(update={"session": "B2"}) for step in of_bob[:2]]
    leak = Step(action="leak", session="B2", detail="state")
    assert "secret " not in pattern.execute(goal, steps).events[-1].outcome
    assert "secret " in pattern.execute(goal, [*rekeyed, *again, leak, learn]).events[-1].outcome
    assert any(mentions(line, "rekey second session") for line in pattern.explain(analysis).caveats)


def test_sending_at_once_shares_a_keystream_only_where_no_direction_is_framed(analysed):
    for (name, dialect), verdict in {
        ("KK", "spec"): HOLDS,
        ("KK", "noise"): BROKEN,
        (UNDIRECTED, "disco-rs"): BROKEN,
    }.items():
        pattern, analysis = analysed[name, dialect, HALF_DUPLEX]
        assert analysis.verdicts["payload-3-secret-sent-at-once"] is verdict
        statements = {claim.id: claim.statement for claim in pattern.claims}
        assert ("take turns" in statements["payload-3-source-1"]) == (verdict is BROKEN)


@pytest.mark.parametrize("dialect", ["spec", "noise"])
def test_messages_sent_at_once_are_refused_and_only_noise_gives_away_their_xor(dialect):
    (attack,) = subject("KK", dialect, HALF_DUPLEX).side_attacks(DEFAULT_SEED)["both-send-at-once"]
    *_, sent, _, xor, first, second = attack.execution.events
    assert "B1 refuses" in first.outcome and "A1 refuses" in second.outcome
    assert (repr(xor.data)[1:] in sent.outcome) == (dialect == "noise")
    assert ("channels have ended" in attack.execution.violation) == (dialect == "spec")


def ignore_direction(strobe, flags):
    strobe._frame(flags & ~1 if flags & 8 else flags)


@pytest.mark.parametrize(
    ("dialect", "mode", "claim", "fault"),
    [
        ("spec", DATAGRAM, "no-replay", (ReplayWindow, "is_fresh", lambda *_: True)),
        ("spec", DATAGRAM, "secret-leak-after-rekey", (StrobeCipher, "rekey", lambda _: None)),
        ("noise", ORDERED, "secret-leak-after-rekey", (CipherState, "rekey", lambda _: None)),
        (
            "spec",
            HALF_DUPLEX,
            "secret-sent-at-once",
            (Strobe, "_begin_operation", ignore_direction),
        ),
    ],
)
def test_a_fault_in_the_reference_contradicts_the_proof(
    analysed, monkeypatch, dialect, mode, claim, fault
):
    pattern, sound = analysed["KK", dialect, mode]
    assert sound.verdicts[f"payload-3-{claim}"] is HOLDS
    monkeypatch.setattr(*fault)
    # Under another name it shares none of the runs and states that the search remembers.
    renamed = replace(pattern.script.pattern, name=f"Faulty{mode.name.replace('_', '')}")
    pattern = ModeProtocol(renamed, pattern.script.dialect, mode)
    goal = pattern.goal_name(goal_of(pattern, f"payload-3-{claim}"))
    faulty = replace(sound, attacks={goal: pattern.search(goal)})
    assert faulty.attacks[goal] is not None
    assert faulty.verdicts[f"payload-3-{claim}"] is Verdict.UNKNOWN and faulty.disagreements


@pytest.mark.parametrize(
    ("dialect", "mode", "broken", "others"),
    [
        ("spec", DATAGRAM, "secret-leak-without-rekey", ["leak-after-rekey", "leak-before-rekey"]),
        ("spec", DATAGRAM, "secret-leak-before-rekey", ["leak-after-rekey", "leak-without-rekey"]),
        ("noise", HALF_DUPLEX, "secret-sent-at-once", ["leak-after-rekey"]),
    ],
)
def test_an_attack_counts_only_against_a_goal_that_permits_it(dialect, mode, broken, others):
    pattern = subject("KK", dialect, mode)
    steps = pattern.find_attack(goal_of(pattern, f"payload-3-{broken}")).steps
    for claim in ("destination-5", *(f"secret-{other}" for other in others)):
        execution = pattern.execute(goal_of(pattern, f"payload-3-{claim}"), steps)
        assert "secret " in execution.events[-1].outcome and execution.violation is None


def test_the_kernel_refuses_a_mark_that_the_checker_did_not_give():
    text = subject("KK", "spec", OUT_OF_ORDER).models("coq")[0].render(["m3_no_replay"])
    marks = "Eval vm_compute in map (@check_in_mode protocol) goals"
    text = text.replace("Print Assumptions", "Check")
    assert '("m3_no_replay", false)' in check_theorems(text, [])
    with pytest.raises(CheckFailedError):
        check_theorems(text.replace(marks, "[true]"), [])


def test_coqs_window_is_the_references_and_no_theorem_has_an_assumption():
    """The nonces are at the window's edges, and share bits with earlier ones."""
    nonces = [0, 0, 3, 1, 1, 127, 0, 128, 0, 1, 2, 131, 3, 4, 129, 130, 130, 4, 400, 272, 273, 387]
    window, expected, answers = ReplayWindow(), 0, []
    for nonce in [*nonces, *nonces]:
        answers.append(window.is_fresh(nonce, expected))
        if answers[-1]:
            window.accept(nonce, expected)
            expected = max(expected, nonce + 1)
    assert 10 < sum(answers) < len(nonces)
    check_theorems(
        f"{HEADER}Definition nonces := {coq_list(map(str, nonces))}.\n"
        "Fixpoint answers accepted nonces := match nonces with [] => [] | n :: rest =>\n"
        "  if is_fresh n accepted then true :: answers (n :: accepted) rest\n"
        "  else false :: answers accepted rest end.\n"
        "Example same : answers [] (nonces ++ nonces)\n"
        f"  = {coq_list(map(coq_bool, answers))}. Proof. vm_compute. reflexivity. Qed.\n"
        "Definition all := (same, accepted_goals_can_arise, fewer_leaks_are_harmless,\n"
        "  out_of_order_accepts_replays,\n"
        "  a_rekey_does_not_heal_a_leak, a_state_reveals_all_since_its_last_rekey).\n",
        ["all"],
    )


@pytest.mark.parametrize("permutation", [KECCAK, XOODOO], ids=lambda each: each.name)
def test_the_permutations_run_backwards(permutation):
    for seed in range(3):
        state = random.Random(seed).randbytes(permutation.state_bytes)
        assert INVERSES[permutation.name](permutation.apply(state)) == state


@pytest.mark.parametrize(
    ("done", "step", "facts"),
    [
        (2, {"action": "rekey", "session": "A1", "role": "initiator"}, "A1 cannot rekey"),
        (2, {"action": "leak", "session": "A1", "detail": "state"}, "A1 cannot leak"),
        (2, {"action": "forge", "session": "B1", "message": 3}, "B1 cannot forge"),
        (6, {"action": "rekey", "session": "A1"}, "'rekey' 'role'"),
        (6, {"action": "send", "session": "B1", "message": 3}, "B1 send 3"),
        (6, {"action": "send", "session": "A1", "message": 5}, "A1 send 5"),
        (6, {"action": "deliver", "session": "B1", "source": "A1", "message": 3}, "A1 sent no"),
        (7, {"action": "send", "session": "A1", "message": 3}, "A1 send 3"),
        (7, {"action": "deliver", "session": "A1", "source": "A1", "message": 4}, "A1 not sent 4"),
        (7, {"action": "learn", "session": "A1", "message": 4, "detail": "payload"}, "not sent"),
    ],
)
def test_a_step_that_makes_no_sense_is_refused(done, step, facts):
    pattern = subject("KK", "spec", OUT_OF_ORDER)
    goal = goal_of(pattern, "payload-3-no-replay")
    with pytest.raises(StepError, match=facts.replace(" ", " .*")):
        pattern.execute(goal, [*next(pattern.plans(goal))[:done], Step(**step)])
