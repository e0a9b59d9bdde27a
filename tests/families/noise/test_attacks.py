import pytest

from facts import mentions
from mirrorball.families.noise.goals import Goal, Leaks, Property, When
from mirrorball.families.noise.leak_sets import every_leak_goal
from mirrorball.families.noise.sentences import describe_leaks
from mirrorball.model.claims import Verdict
from mirrorball.model.steps import Step
from mirrorball.roles.keyring import QuickKeyPair
from mirrorball_ref.x25519 import KeyPair
from subjects import by_coq, goal_of, protocol


def attack(name, claim, dialect="spec"):
    subject = protocol(name, dialect)
    return subject.find_attack(goal_of(subject, claim))


def test_a_psk_alone_leaves_the_first_payload_in_clear():
    found = attack("NNpsk0", "payload-1-destination-2-with-psk")
    assert [step.action for step in found.steps if step.action != "start"] == ["send", "learn"]
    assert found.events[-1].data in found.events[-2].data
    assert attack("NNpsk0", "payload-1-destination-2-with-psk", "libdisco") is None


@pytest.mark.parametrize("dialect", ["libdisco", "disco-rs"])
def test_unabsorbed_cleartext_can_be_altered(dialect):
    found = attack("XX", "payload-2-source-1", dialect)
    assert [(s.message, s.detail) for s in found.steps if s.detail] == [(1, "payload")]
    assert attack("XX", "payload-2-source-1") is None


def test_an_equivalent_encoding_is_no_false_proof():
    # The static key is the only cleartext here, so nothing else can break agreement.
    pattern = "<- s; ...; -> e, s, es, ss; <- e, ee, se"
    broken = by_coq(protocol(pattern, "libdisco"))
    assert broken.verdicts["payload-2-source-1"] is Verdict.BROKEN
    found = attack(pattern, "payload-2-source-1", "libdisco")
    assert "static-key" in [step.detail for step in found.steps]
    assert by_coq(protocol(pattern)).verdicts["payload-2-source-1"] is Verdict.HOLDS


def test_replay_and_reflection():
    assert mentions(attack("IK", "payload-1-no-replay").violation, "B1 B2 already")
    assert "Alice's own" in attack("NNpsk0", "payload-2-no-reflection-with-psk").violation
    assert attack("KNpsk0", "payload-2-no-reflection-with-psk") is None


def test_a_low_order_key_serves_as_a_forged_ephemeral():
    subject = protocol("NN")
    attacks = subject.attacks(goal_of(subject, "payload-2-source-1"))
    (found,) = [each for each in attacks if each.steps[-1].detail == "low-order"]
    assert found.events[-1].data.startswith(bytes(32))


def test_a_forgery_without_the_key_is_refused_by_the_real_tag():
    subject = protocol("IK")
    goal = goal_of(subject, "payload-1-source-2")
    steps = [step for step in subject.find_attack(goal).steps if step.action != "leak"]
    execution = subject.execute(goal, steps)
    assert execution.violation is None
    assert mentions(execution.events[-1].outcome, "B1 refuses tag")


def test_the_judge_discounts_leaks_that_the_goal_forbids():
    subject = protocol("IK")
    weaker, stronger = (goal_of(subject, f"payload-2-destination-{g}") for g in (4, 5))
    steps = subject.find_attack(stronger).steps
    assert subject.execute(stronger, steps).violation
    assert subject.execute(weaker, steps).violation is None


def test_a_passive_goal_is_not_broken_by_a_forged_ephemeral():
    subject = protocol("NN")
    steps = attack("NN", "payload-2-destination-2").steps
    assert subject.execute(goal_of(subject, "payload-2-destination-1"), steps).violation is None


def test_attacks_do_not_depend_on_the_keys():
    subject = protocol("KK")
    goal = goal_of(subject, "payload-2-destination-5")
    steps = subject.find_attack(goal).steps
    one, other = (subject.execute(goal, steps, seed) for seed in (b"one", b"other"))
    assert one.violation and other.violation
    assert one.events[-1].data != other.events[-1].data


def test_minimal_leak_sets():
    subject = protocol("IK")
    found = subject.breaking_leaks(by_coq(subject))
    assert {
        describe_leaks(goal)
        for goal in found
        if goal.field.message == 2 and goal.property is Property.SECRECY
    } == {
        "initiator's s",
        "responder's s + initiator's s (late)",
        "initiator's s (late) + initiator's e (late)",
        "responder's s (late) + responder's e (late)",
    }


@pytest.mark.parametrize("name", ["K", "NK", "KNpsk2"])
def test_an_attack_exists_exactly_above_the_minimal_sets(name):
    subject = protocol(name)
    least_sets = subject.breaking_leaks(by_coq(subject))
    for goal in every_leak_goal(subject.script):
        if goal.field.message <= 2:
            is_above = any(
                least.property is goal.property and subject.implies(goal, least)
                for least in least_sets
            )
            assert (subject.find_attack(goal) is not None) == is_above, subject.describe(goal)


def test_a_late_leak_does_not_imply_an_early_one():
    subject = protocol("XX")
    field = subject.script.field(3)
    late, early = (
        Goal(field, Property.SECRECY, Leaks(peer_static=w)) for w in (When.LATE, When.EARLY)
    )
    assert subject.implies(early, late) and not subject.implies(late, early)


def test_a_steps_sentence_has_each_of_its_members():
    step = Step(action="deliver", session="B1", source="A1", message=1, detail="payload")
    assert mentions(str(step), "Mallory B1 A1's 1 payload altered")


@pytest.mark.parametrize("public", [bytes(32), b"\1" + bytes(31), b"\xff" * 32, bytes(range(32))])
def test_the_attacks_keys_compute_what_the_references_do(public):
    private = bytes(range(1, 33))
    quick, plain = QuickKeyPair(private), KeyPair(private)
    assert (quick.public, quick.dh(public)) == (plain.public, plain.dh(public))


def test_a_candidate_check_declares_the_psk_if_and_only_if_it_needs_it():
    def leaks(name):
        found = next(protocol(name).side_attacks(b"seed")["responder-candidates"])
        steps = [step.detail for step in found.execution.steps if step.action == "leak"]
        return steps, "psk" in found.description

    assert leaks("NKpsk0") == (["psk"], True)
    assert leaks("NKpsk2") == ([], False)


def test_in_noise_an_ephemeral_from_the_victims_own_role_is_not_passive():
    def breaks(dialect):
        subject = protocol("<- e; ...; -> e, ee", dialect)
        starts = [
            Step(action="start", session=s, party="Bob", role="initiator", peer="Al", source=other)
            for s, other in (("B1", "B2"), ("B2", "B1"))
        ]
        steps = [
            *starts,
            Step(action="send", session="B1", message=1),
            Step(action="send", session="B2", message=1, detail="chosen"),
            Step(action="learn", session="B1", source="B2", message=1, detail="payload"),
        ]
        goals = (goal_of(subject, f"payload-1-destination-{grade}") for grade in (1, 2))
        return [subject.execute(goal, steps).violation is not None for goal in goals]

    # Two initiators that cross their ephemerals share a keystream in Noise, and not in Disco.
    assert breaks("noise") == [False, True]
    assert breaks("spec") == [False, False]


def test_a_party_is_named_by_its_key_of_either_kind():
    """The responder's static key is a KEM's, and the initiator has none."""
    subject = protocol("<- s; ...; -> e; <- e, psk, ee; -> skem")
    assert subject.find_attack(goal_of(subject, "payload-2-no-reflection-with-psk")) is None
    nameless = protocol("-> e; <- e, psk, ee")
    assert nameless.find_attack(goal_of(nameless, "payload-2-no-reflection-with-psk"))
