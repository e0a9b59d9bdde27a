"""A reader who has only a claim's printed sentence attacks it, and must agree with its verdict.

The search here uses neither the goal nor the suite's plans and judge. Its parties send as early as
the sentence allows, so a premise that is proved and not printed shows as an attack.
"""

import re
from dataclasses import fields, replace
from typing import NamedTuple

import pytest

from mirrorball.families.lookup import in_mode
from mirrorball.families.noise.attacker import FORGED_PAYLOAD
from mirrorball.families.noise.goals import Leaks, Property, When
from mirrorball.families.noise.network import PatternNetwork
from mirrorball.families.noise.script import Content
from mirrorball.families.noise.transport.goals import Exposure
from mirrorball.model.claims import Verdict
from mirrorball.model.results import LemmaStatus
from mirrorball.model.steps import DEFAULT_SEED, Step
from mirrorball_ref.catalogue import HFS_NAMES, NAMES, PQ_NAMES
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role
from subjects import IS_LONG_RUN, each_by_coq, goal_of, protocol

SHARDS = 4 if IS_LONG_RUN else 1
EVERY = (*NAMES, *HFS_NAMES, *PQ_NAMES)
SAMPLE = EVERY if IS_LONG_RUN else ("K", "NX1", "NNpsk0", "NKhfs", "pqKN")
PARTIES = {Role.INITIATOR: "Alice", Role.RESPONDER: "Bob"}
SESSIONS = {Role.INITIATOR: "I", Role.RESPONDER: "R"}
ROLE = "initiator|responder"
KEY = rf"the (?:{ROLE})'s (?:static key|ephemeral key|ephemeral secrets)|the psk"
BREAKS = {"Diffie-Hellman": "all-dh", "the KEM": "all-kem"}
PRIMITIVE = "|".join(BREAKS)
AND = "(?:, | and )?"
KEYS = rf"(?:(?:{KEY}){AND})+"
SENTENCE = re.compile(
    r"(?:payload (?P<payload>\d+)"
    rf"|the (?:{ROLE})'s static key, as sent in message (?P<key>\d+),"
    rf"|each transport payload from the (?P<sender>{ROLE})"
    rf"|each transport payload that the (?P<replier>{ROLE}) sends after it has received one)"
    r" is (?:secret from (?P<attacker>a passive|an active) attacker"
    rf"|accepted only if (?:the|some honest) (?:{ROLE}) sent it with the same transcript"
    r"(?P<once>, and is accepted only once)?"
    r"(?P<own>, and is not the recipient's own unless that transcript names it)?)"
    rf"(?:, even if (?:(?P<early>{KEYS}) leaks? at any time)?{AND}"
    rf"(?:(?P<late>{KEYS}) leaks? after it is sent)?"
    rf"(?:{AND}(?P<broken>{PRIMITIVE}) is broken (?P<when>at any time|after it is sent))?)?"
    rf", provided that (?:the (?:{ROLE})'s static key is an honest party's{AND})?"
    rf"(?:(?:{PRIMITIVE}) is not broken{AND})*"
    r"no key of the session leaks(?: otherwise)?\.?",
    re.IGNORECASE,
)


class Run(NamedTuple):
    victim: Role
    numbers: list[int]  # the messages, up to the one that the sentence is about


def leaks(said, when):
    if said["when"] == {"early": "at any time", "late": "after it is sent"}[when]:
        yield Step(action="leak", detail=BREAKS[said["broken"]])
    for key in re.findall(KEY, said[when] or ""):
        if key == "the psk":
            yield Step(action="leak", detail="psk")
            continue
        role, kind = re.fullmatch(r"the (\w+)'s (\w+) \w+", key).groups()
        owner = {"party": PARTIES} if kind == "static" else {"session": SESSIONS}
        yield Step(action="leak", detail=kind, **{k: v[Role(role)] for k, v in owner.items()})


def starts(parties=PARTIES):
    return [
        Step(action="start", session=SESSIONS[r], role=r, party=parties[r], peer=parties[r.peer])
        for r in Role
    ]


def exchange(script, run, relayed, victim=None):
    """Mallory passes on the first messages, and plays the victim's peer from then on."""
    for index, number in enumerate(run.numbers):
        sender = script.sender(number)
        source, target = SESSIONS[sender], SESSIONS[sender.peer]
        if sender is run.victim:
            yield Step(action="send", session=victim or source, message=number)
        elif index >= relayed:
            yield Step(action="forge", session=target, message=number)
        elif not victim:
            yield Step(action="send", session=source, message=number)
        if index < relayed and not (victim and sender is run.victim):
            yield Step(action="deliver", session=victim or target, source=source, message=number)


def played(script, steps, secret=None):
    network = PatternNetwork(script, DEFAULT_SEED, secret)
    network.run(steps)
    return network


def is_disclosed(script, run, said):
    last = run.numbers[-1]
    field = script.field(last, Content.S if said["key"] else Content.PAYLOAD)
    session = SESSIONS[run.victim]
    detail = "static-key" if said["key"] else "payload"
    learn = Step(action="learn", session=session, message=last, detail=detail)
    honest = len(run.numbers) - 1
    for relayed in [honest] if said["attacker"] == "a passive" else range(honest + 1):
        steps = [*starts(), *leaks(said, "early"), *exchange(script, run, relayed)]
        network = played(script, [*steps, *leaks(said, "late"), learn], field)
        sent = network.sessions[session].view.get(field)
        if sent and network.learned.get((session, field)) == sent:
            return True
    return False


def is_deceived(script, run, said):
    assert not list(leaks(said, "late"))
    last, count, session = run.numbers[-1], len(run.numbers), SESSIONS[run.victim]
    field = script.field(last)
    for relayed in range(count):
        network = played(
            script, [*starts(), *leaks(said, "early"), *exchange(script, run, relayed)]
        )
        if network.sessions[session].view.get(field) == FORGED_PAYLOAD:
            return True
    honest = list(exchange(script, run, count))
    if said["once"]:
        (start,) = [step for step in starts() if step.session == session]
        twin = [start.model_copy(update={"session": "T"}), *exchange(script, run, count, "T")]
        return field in played(script, [*starts(), *honest, *twin]).sessions["T"].view
    if said["own"]:
        view = (
            played(script, [*starts(dict.fromkeys(Role, "Alice")), *honest]).sessions[session].view
        )
        return field in view and all(each.content is not Content.S for each in view)
    return False


def is_broken(script, sentence):
    said = SENTENCE.fullmatch(sentence)
    assert said, sentence
    role = said["sender"] or said["replier"]
    last = script.transport_from(Role(role)) if role else int(said["payload"] or said["key"])
    numbers = [number for number in script.handshake_numbers if number < last]
    if said["replier"]:
        numbers.append(script.transport_from(Role(role).peer))
    sender = script.sender(last)
    if said["attacker"]:
        return is_disclosed(script, Run(sender, [*numbers, last]), said)
    return is_deceived(script, Run(sender.peer, [*numbers, last]), said)


@pytest.mark.parametrize("dialect", ["spec", "noise"])
@pytest.mark.parametrize("shard", range(SHARDS))
def test_a_sentence_can_be_broken_exactly_if_its_verdict_says_so(shard, dialect):
    for subject, analysis in each_by_coq([protocol(n, dialect) for n in SAMPLE[shard::SHARDS]]):
        verdicts = {each.claim.statement: each.verdict for each in analysis.decisions}
        # The table of leaks: the largest sets that Coq finds harmless, and the least that break.
        proved = analysis.prover_results[0].lemmas(LemmaStatus.PROVED)
        harmless = filter(None, map(subject.find_goal, proved))
        table = dict.fromkeys(harmless, Verdict.HOLDS) | subject.breaking_leaks(analysis)
        verdicts |= {subject.describe(goal): verdict for goal, verdict in table.items()}
        for statement, verdict in verdicts.items():
            broken = any(is_broken(subject.script, each) for each in statement.split(". "))
            expected = Verdict.BROKEN if broken else Verdict.HOLDS
            assert verdict is expected, (subject.name, statement)


def test_the_reader_notices_a_condition_that_is_left_out():
    subject = protocol("NX1")
    sentence = subject.describe(goal_of(subject, "payload-5-destination-5-after-receiving"))
    without = re.sub(r"that the (\w+) sends after it has received one", r"from the \1", sentence)
    assert not is_broken(subject.script, sentence) and is_broken(subject.script, without)


def test_the_reader_notices_when_a_primitive_breaks():
    subject = protocol("NKhfs")
    sentence = subject.describe(goal_of(subject, "payload-3-quantum-later"))
    sooner = sentence.replace("after it is sent", "at any time")
    assert not is_broken(subject.script, sentence) and is_broken(subject.script, sooner)


def test_every_member_of_a_goal_shows_in_its_name_its_sentence_and_its_coq_term():
    subject = in_mode(protocol("KKpsk0+psk2", "noise"), Mode.HALF_DUPLEX)
    goal = subject.find_goal("m4_secrecy")
    changes = {
        "field": [subject.script.field(3)],
        "property": [each for each in Property if each is not goal.property],
        "leaks": [Leaks(**{key: w}) for key in Leaks._fields for w in (When.LATE, When.EARLY)],
        "is_passive": [True],
        "psks": [(When.EARLY, When.NEVER), (When.NEVER, When.EARLY), (When.NEVER, When.LATE)],
        "after_receiving": [True],
        "exposure": [Exposure.AFTERWARDS, Exposure.BEFORE_A_REKEY],
        "takes_turns": [True],
    }
    assert changes.keys() == {each.name for each in fields(goal)}
    goals = [goal, *(replace(goal, **{k: value}) for k in changes for value in changes[k])]
    for each in goals:
        subject.add_goal(each)
        assert subject.find_goal(each.name()) == each
    model = subject.models("coq")[0]
    terms = {model.code(model.render([each.name()])) for each in goals}
    assert len(terms) == len(set(map(subject.describe, goals))) == len(goals)
