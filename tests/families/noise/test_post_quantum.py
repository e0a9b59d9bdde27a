"""The hfs and PQNoise patterns, through Coq and the attack search, in Disco and in Noise."""

import re

import pytest

from mirrorball.families.lookup import in_mode
from mirrorball.families.noise.claims import BREAK_CLAIMS, payload_claim_id
from mirrorball.model.claims import Verdict
from mirrorball.provers import DEFAULT_PROVER
from mirrorball.workflows.analyze import analyse_together
from mirrorball.workflows.compare import differences
from mirrorball_ref.catalogue import HFS_NAMES, PQ_NAMES
from mirrorball_ref.modes import Mode
from noise_grades import HIDING, noise_grades
from outside_data import ROOT
from subjects import IS_LONG_RUN, protocol

SHARDS = 4 if IS_LONG_RUN else 1
SAMPLE = (*HFS_NAMES, *PQ_NAMES) if IS_LONG_RUN else ("IKhfs", "pqN", "pqKN")
# For each, Noise 7.8's grade of the initiator's static key and of the responder's.
# An hfs pattern that is not here has those of its base.
KEM_HIDING = {
    **{"KNhfs": (None, None), "KXhfs": (None, 6), "pqN": (None, 3)},
    **{"pqNN": (None, None), "pqNK": (None, 3), "pqNX": (None, 1)},
    **{"pqXN": (2, None), "pqXK": (8, 3), "pqXX": (6, 1)},
    **{"pqKN": (None, None), "pqKK": (5, 5), "pqKX": (None, 6)},
    **{"pqIN": (0, None), "pqIK": (4, 3), "pqIX": (0, 6)},
}
RESULTS = (ROOT / "docs" / "post-quantum.md").read_text().partition("## Results")[2]
ROWS = re.findall(r"^\| `(\w+)` \| ([\d,]+ \| .*) \|$", RESULTS, re.MULTILINE)
STATED = {name: cells.split(" | ") for name, cells in ROWS}


def analysed(*subjects):
    found = analyse_together(subjects, [DEFAULT_PROVER])
    for each in found:
        assert Verdict.UNKNOWN not in each.analysis.verdicts.values(), each.protocol.argument
        assert each.analysis.faults == []
        assert set(each.protocol.breaking_leaks(each.analysis).values()) == {Verdict.BROKEN}
    return found


def kept(each, claim, with_psk=False):
    """The payloads for which it holds. It is broken for the others."""
    numbers, verdicts = each.protocol.script.message_numbers, each.analysis.verdicts
    return [n for n in numbers if verdicts[payload_claim_id(n, claim, with_psk)] is Verdict.HOLDS]


@pytest.mark.parametrize("shard", range(SHARDS))
def test_every_claim_is_decided_and_disco_agrees_with_noise(shard):
    names = SAMPLE[shard::SHARDS]
    discos, noises = (analysed(*(protocol(n, d) for n in names)) for d in ("spec", "noise"))
    for name, disco, noise in zip(names, discos, noises, strict=True):
        assert differences([disco, noise]).rows == {}, name
        if name in STATED:
            payloads = (", ".join(map(str, kept(disco, claim))) or "None" for claim in BREAK_CLAIMS)
            assert [f"{disco.explanation.cost.bytes:,}", *payloads] == STATED[name], name
        found = disco.explanation.json
        hiding = tuple(each and each["grade"] for each in found["identity_hiding"].values())
        assert hiding == KEM_HIDING.get(name, HIDING.get(name.removesuffix("hfs"), hiding)), name
        if name in HFS_NAMES:
            last = [(each, each.get("after_receiving", each)) for each in found["payloads"]]
            grades = [(each["source"], waited["destination"]) for each, waited in last]
            assert grades == noise_grades(name.removesuffix("hfs")), name


def test_the_manual_states_results_for_known_patterns():
    assert {"IKhfs", "pqN"} <= STATED.keys() <= {*HFS_NAMES, *PQ_NAMES}


def test_a_psk_alone_hides_the_first_payload_from_a_quantum_computer_only_in_noise():
    for dialect, expected in {"spec": [2, 3, 4], "noise": [1, 2, 3, 4]}.items():
        (each,) = analysed(protocol("pqNNpsk0", dialect))
        assert kept(each, "quantum-now", with_psk=True) == expected
        assert kept(each, "kem-fails", with_psk=True) == expected


@pytest.mark.parametrize("mode", Mode if IS_LONG_RUN else [Mode.DATAGRAM])
def test_a_transport_mode_keeps_the_claims_about_a_break(mode):
    hybrid, kem_only = analysed(*(in_mode(protocol(name), mode) for name in ("NKhfs", "pqKN")))
    assert [kept(hybrid, claim) for claim in BREAK_CLAIMS] == [[2, 3, 4], [3], [], [1, 3]]
    assert [kept(kem_only, claim) for claim in BREAK_CLAIMS] == [[2, 3, 4], [2, 4], [2, 4], []]
