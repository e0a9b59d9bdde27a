"""The lowering is held to the reference, which reads the pattern for itself."""

import pickle

import pytest

from mirrorball.families.noise.attacker import FORGED_PAYLOAD, Attacker, own_key
from mirrorball.families.noise.lowering import script_of
from mirrorball.families.noise.script import Content
from mirrorball.roles.keyring import QuickKeyPair
from mirrorball.roles.primitives import DH, DH_PRIVATE, DH_PUBLIC
from mirrorball.roles.terms import Name
from mirrorball.targets.reference import Party, key_pair_of, start_for
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import ALL_DIALECTS, DIALECTS, SPEC
from mirrorball_ref.pattern import Role
from outside_data import ROOT

CASES = [
    (name, dialect)
    for name in (
        "X",
        "XX",
        "IK",
        "IX",
        "NNpsk0",
        "IKpsk1+psk2",
        "X1X1",
        "IKhfs+psk2",
        "pqIK",
        "pqXXpsk3",
    )
    for dialect in (*DIALECTS, "noise", "448_AESGCM_BLAKE2b")
    if ALL_DIALECTS[dialect].supports(named_pattern(name))
]


@pytest.mark.parametrize(("name", "dialect"), CASES)
def test_each_program_writes_what_the_reference_reads_and_reads_what_it_writes(name, dialect):
    script = script_of(named_pattern(name), ALL_DIALECTS[dialect])
    starts = {role: start_for(script.pattern, script.dialect, role) for role in Role}
    statics = {
        role: key_pair_of(script.pattern, role, start.static) if start.static else own_key(script)
        for role, start in starts.items()
    }
    keys = {(role, Content.S): statics[role].public for role in Role}
    for role in Role:
        honest, mallory, messages = Party(starts[role.peer], QuickKeyPair), Attacker(script), []
        mallory.take([statics[role]])
        mallory.take_psks(dict(enumerate(starts[role].psks)))
        for number in script.message_numbers:
            if script.sender(number) is role:
                messages.append(mallory.follow(keys, messages).forge(number, low_order=False))
                assert honest.receive(messages[-1]) == FORGED_PAYLOAD
            else:
                messages.append(honest.send(FORGED_PAYLOAD))
                assert mallory.read(keys, messages)[script.field(number)] == FORGED_PAYLOAD
            overhead = sum(field.overhead for field in script.fields(number))
            assert len(messages[-1]) == overhead + len(FORGED_PAYLOAD)


def test_a_term_of_the_wrong_sort_is_refused():
    own, remote = Name("e", DH_PRIVATE, 32), Name("re", DH_PUBLIC, 32)
    assert DH(own, remote).size == 32
    with pytest.raises(TypeError, match="public DH key"):
        DH(remote, own)


def test_a_script_reaches_another_process():
    script = script_of(named_pattern("XX"), SPEC)
    assert pickle.loads(pickle.dumps(script)).all_fields == script.all_fields


def test_only_the_names_and_the_lowering_ask_whether_it_is_noise():
    sources = [*(ROOT / "scripts" / "mirrorball").rglob("*.py"), *(ROOT / "models").rglob("*.j2")]
    asking = {path.name for path in sources if "is_noise" in path.read_text()}
    assert asking == {"names.py", "lowering.py"}
