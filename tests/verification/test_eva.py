"""Frama-C's Eva on the message readers. docs/proofs.md states what is covered."""

import re
from pathlib import Path

import pytest

from mirrorball.support.paths import CORE
from mirrorball.support.programs import Program
from subjects import IS_LONG_RUN

pytestmark = pytest.mark.skipif(not IS_LONG_RUN, reason="Frama-C runs in `make test-long`")
FRAMA_C = Program(("frama-c",), "the long tests", "the Debian package frama-c-base")
LONGEST = 112
SOURCES = "handshake handshake_init pattern blank channel disco strobe buffers dialects secrecy"


def analyse(message, dialect, overrun=0):
    """The number of alarms, and the lengths at which a message can be accepted."""
    macros = (
        f"-I'{CORE}/include' -I'{CORE}/src' "
        f"-Dvolatile= -U__GNUC__ -DMB_LIMB_BITS=32 -DLONGEST={LONGEST} "
        f"-DANALYSED={message} -DDIALECT=mb_dialect_{dialect} -DOVERRUN={overrun}"
    )
    output = FRAMA_C.run(
        [
            *("-eva", "-machdep", "x86_32", f"-cpp-extra-args={macros}", "-eva-no-results"),
            *("-eva-slevel", "100000", "-eva-split-limit", "200", "-eva-split-return", "full"),
            Path(__file__).with_name("eva_readers.c"),
            *(CORE / "src" / f"{name}.c" for name in SOURCES.split()),
        ],
    )
    assert set(re.findall(r"using specification for function (\w+)", output)) == {
        "Frama_C_make_unknown",
        "Frama_C_interval",
    }
    accepted = {int(length) for length in re.findall(r"each_accepted: \{(\d+)\}", output)}
    return int(re.search(r"(\d+) alarms? generated", output)[1]), accepted


@pytest.mark.parametrize(("message", "shortest"), [(0, 32), (1, 96), (2, 64), (3, 16)])
def test_no_message_causes_undefined_behaviour(message, shortest):
    assert analyse(message, "lite") == (0, set(range(shortest, LONGEST + 1)))


def test_a_read_of_one_byte_too_many_raises_an_alarm():
    alarms, _ = analyse(0, "lite", overrun=1)
    assert alarms > 0
