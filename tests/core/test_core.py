import itertools
import random
from pathlib import Path

import pytest
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from mirrorball.programs import CC, run
from mirrorball.targets import TARGETS
from mirrorball.targets.harness import Opcode, request
from mirrorball.targets.host import Host
from mirrorball.targets.interface import Receive, Send, Start
from mirrorball.targets.toolchain import C_FLAGS, core_sources
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import SPEC
from mirrorball_ref.pattern import Role
from mirrorball_ref.x25519 import KeyPair, P, x25519

CORES = [name for name in TARGETS if name != "reference"]
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
EXTREMES = [0, 1, 37, 38, 2**16 - 1, 2**128, P - 1, P, 2**255 - 1, 2**255, 2 * P, 2**256 - 1]


def encoded(number):
    return number.to_bytes(32, "little")


@pytest.mark.parametrize("target", CORES)
def test_field_operations_on_extreme_limbs(target):
    source = random.Random(0)
    numbers = EXTREMES + [source.getrandbits(256) for _ in range(3)]
    pairs = list(itertools.product(numbers, repeat=2))
    outcomes = TARGETS[target].exchange([request(Opcode.FIELD, *map(encoded, p)) for p in pairs])
    for (a, b), outcome in zip(pairs, outcomes, strict=True):
        assert outcome.output == b"".join(encoded(x % P) for x in (a + b, a - b, a * b))


@pytest.mark.parametrize("target", CORES)
def test_x25519_on_odd_points(target):
    cases = [(bytes([255] * 32), encoded(u)) for u in (0, 1, 2, P + 9, 2**256 - 1)]
    outcomes = TARGETS[target].exchange([request(Opcode.X25519, *case) for case in cases])
    assert [outcome.output for outcome in outcomes] == [x25519(*case) for case in cases]


def one_way(role):
    key = bytes(range(32))
    keys = {"static": key} if role is Role.RESPONDER else {"remote_static": KeyPair(key).public}
    return Start(named_pattern("N"), SPEC, role, ephemeral=bytes(32), **keys)


def test_every_altered_or_shortened_message_is_rejected_cleanly():
    sender = [one_way(Role.INITIATOR), Send(b"hello"), Send(b"again")]
    _, *good = (outcome.output for outcome in TARGETS["reference"].run(sender))
    operations, expected = [], []
    for index, message in enumerate(good):
        flipped = [
            message[:i] + bytes([byte ^ 0x80]) + message[i + 1 :] for i, byte in enumerate(message)
        ]
        for bad in (*flipped, *(message[:i] for i in range(len(message))), message + b"\0"):
            operations += [one_way(Role.RESPONDER), *map(Receive, [*good[:index], bad, message])]
            expected += [None] * (1 + index) + ["MB_REJECTED", "MB_BAD_STATE"]
    assert [outcome.error for outcome in Host(SANITIZERS).run(operations)] == expected


@pytest.mark.parametrize("target", ["host", "cortex-m4"])
def test_the_length_limit(target):
    operations = [one_way(Role.INITIATOR)]
    operations += [Send(bytes(65535 - overhead)) for overhead in (47, 48, 15, 16)]
    ours, theirs = (TARGETS[name].run(operations) for name in (target, "reference"))
    assert [len(outcome.output) for outcome in ours] == [0, 0, 65535, 0, 65535]
    assert [outcome.output for outcome in ours] == [outcome.output for outcome in theirs]


def test_the_promises_of_the_header(tmp_path):
    source = Path(__file__).with_name("api_test.c")
    CC.run([*C_FLAGS, *SANITIZERS, *core_sources(), source, "-o", tmp_path / "test"])
    assert run([tmp_path / "test"]) == b"all kept\n"


def test_no_heap_and_no_global_state(tmp_path):
    flags = ["-ffreestanding", "-fno-pic", "-fno-stack-protector", "-r", "-nostdlib"]
    CC.run([*C_FLAGS, *flags, *core_sources(), "-o", tmp_path / "core.o"])
    with (tmp_path / "core.o").open("rb") as file:
        elf = ELFFile(file)
        writable = [s for s in elf.iter_sections() if s["sh_flags"] & SH_FLAGS.SHF_WRITE]
        assert sum(section["sh_size"] for section in writable) == 0
        symbols = elf.get_section_by_name(".symtab").iter_symbols()
        imported = {symbol.name for symbol in symbols if symbol["st_shndx"] == "SHN_UNDEF"}
    assert imported <= {"", "memcpy", "memset"}
