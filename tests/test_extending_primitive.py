"""A new primitive is one record. A lowering that uses it needs nothing else."""

import subprocess
import zlib

import pytest

from mirrorball.families.noise.attacker import FORGED_PAYLOAD, Attacker
from mirrorball.families.noise.constructions import Noise
from mirrorball.families.noise.cost import handshake_cost
from mirrorball.families.noise.lowering import script_of
from mirrorball.families.noise.prover_models import PatternModels
from mirrorball.families.noise.script import Content
from mirrorball.model.prover_model import SANITY
from mirrorball.roles.primitives import PRIMITIVES
from mirrorball.roles.terms import BYTES, Primitive, Rule
from mirrorball.targets.reference import Party, start_for
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import NOISE
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.pattern import Role


def with_checksum(data):
    return data + zlib.crc32(data).to_bytes(4)


def without_checksum(checked):
    if with_checksum(checked[:-4]) != checked:
        raise RejectedError("the checksum is wrong")
    return checked[:-4]


CHECKED = Primitive(
    takes=(BYTES,),
    gives=BYTES,
    rules={
        "tamarin": Rule(
            "checked({0})", "functions: checked/1, bare/1\nequations: bare(checked(x)) = x"
        ),
        "proverif": Rule("checked({0})", "fun checked(bitstring): bitstring [data]."),
    },
    compute=with_checksum,
    undo=without_checksum,
    size=lambda size: size + 4,
    cost="checksum",
)


class CheckedNoise(Noise):
    """Noise, with a checksum inside each ciphertext."""

    def seal(self, plaintext, sender, *, in_transport):
        return super().seal(CHECKED(plaintext), sender, in_transport=in_transport)


NN = named_pattern("NN")
PLAIN, TOY = script_of(NN, NOISE), script_of(NN, NOISE, CheckedNoise)
NO_KEYS = {(role, Content.S): b"" for role in Role}


@pytest.fixture(autouse=True)
def listed():
    PRIMITIVES.append(CHECKED)
    yield
    PRIMITIVES.remove(CHECKED)


def model(script, prover):
    return PatternModels(script, prover, {}, "NN", str).models()[0].render([SANITY])


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_a_model_declares_it_and_uses_it(prover):
    text = model(TOY, prover)
    assert CHECKED.rules[prover].theory in text and "checked(payload2" in text
    assert "checked" not in model(PLAIN, prover)


@pytest.mark.needs("proverif")
def test_an_honest_run_of_that_model_completes(tmp_path):
    (tmp_path / "toy.pv").write_text(model(TOY, "proverif"))
    run = subprocess.run(["proverif", "toy.pv"], cwd=tmp_path, capture_output=True, check=True)
    assert b"is false" in run.stdout  # the query denies that there is one


def test_the_costs_count_it():
    assert handshake_cost(TOY).bytes == handshake_cost(PLAIN).bytes + 4
    assert TOY.programs[Role.INITIATOR].operations()["checksum"] == 3


def test_the_attacker_computes_it():
    alice = Party(start_for(NN, NOISE, Role.INITIATOR))
    forgery = Attacker(TOY).follow(NO_KEYS, [alice.send(b"hello")]).forge(2, low_order=False)
    assert alice.receive(forgery) == with_checksum(FORGED_PAYLOAD)


@pytest.mark.parametrize(("sent", "read"), [(with_checksum(b"hi"), b"hi"), (b"hi, Mallory", None)])
def test_the_attacker_undoes_it(sent, read):
    mallory, bob = Attacker(TOY), Party(start_for(NN, NOISE, Role.RESPONDER))
    first = mallory.follow(NO_KEYS, []).forge(1, low_order=False)
    bob.receive(first)
    assert mallory.read(NO_KEYS, [first, bob.send(sent)]).get(TOY.field(2)) == read
