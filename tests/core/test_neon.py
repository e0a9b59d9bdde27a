"""What is particular to Cortex-A8: its counts, its run in QEMU, and where its secrets can go."""

import re

import pytest

from core.test_arithmetic import test_field_operations_on_the_edges as check_field_edges
from core.test_box import check_salsa20
from core.test_constant_time import SECRETS
from core.test_noise_primitives import check_poly1305
from core.test_vectors_on_targets import passes, results
from mirrorball.bench.record import recorded, recorded_counts
from mirrorball.bench.simulated import measure
from mirrorball.support.paths import CORE, DATA
from mirrorball.targets import CHIPS
from mirrorball.targets.decoders import thumb
from mirrorball.targets.decoders.instruction import Special
from mirrorball.targets.toolchain import firmware, symbols_of
from subjects import IS_LONG_RUN

A8 = CHIPS["cortex-a8"]
NEON_ROWS = ("x25519", "salsa20", "poly1305")


def test_neon_takes_at_most_half_of_the_portable_instructions(cli):
    rows = cli("bench", "--target", "cortex-a8", *NEON_ROWS, "--profile", "--json").json
    for name in NEON_ROWS:
        assert 2 * rows[name]["instructions"] <= rows[f"{name}-portable"]["instructions"]
        assert sum(rows[name]["profile"].values()) == rows[name]["instructions"]
        assert rows[name]["cycles"] is None


def test_no_count_is_worse_than_the_recorded_one(cli):
    names = () if IS_LONG_RUN else (*NEON_ROWS, "box")
    before = recorded_counts()["cortex-a8"]
    for name, row in cli("bench", "--target", "cortex-a8", *names, "--json").json.items():
        assert all(row[cost] <= limit for cost, limit in before[name]), name


def test_instructions_are_never_called_cycles(cli):
    text = cli("bench", "--target", "cortex-a8", "salsa20", "--profile").out
    title, _, tables = text.partition("\n")
    assert "instructions" in title and "Portable" in tables and "cycles" not in tables.lower()
    assert "cortex-a8" not in recorded()


def test_the_manual_has_the_recorded_counts():
    section = (DATA / "docs" / "performance.md").read_text().partition("## Cortex-A8")[2]
    shown = re.findall(r"^\| `([\w-]+)` \| (.*) \|$", section.partition("\n## ")[0], re.M)
    counts = recorded_counts()["cortex-a8"]
    assert {name for name, _ in shown} >= {*NEON_ROWS}
    for name, cells in shown:
        neon, portable = (counts[row].instructions for row in (name, f"{name}-portable"))
        assert cells == f"{neon:,} | {portable:,} | {neon / portable:.2f}"


def assembled(folder, *instructions, instruction_set=".thumb"):
    """The function f, with the variable `secret`."""
    head = (".syntax unified", ".bss", ".global secret", "secret: .space 512", ".text")
    head += (instruction_set, ".global f", ".type f, %function", "f:")
    (path := folder / "code.S").write_text("\n".join([*head, *instructions, ".size f, . - f\n"]))
    return firmware(A8.build, (path,), ("f", "secret"))


@pytest.mark.parametrize("instruction_set", [".thumb", ".arm"])
def test_instructions_of_every_width_count_as_one(tmp_path, instruction_set):
    loop = ("movs r0, #5", "1: vadd.i32 q0, q0, q0", "subs r0, #1", "bne 1b", "bx lr")
    machine = A8.machine(assembled(tmp_path, *loop, instruction_set=instruction_set))
    assert machine.measure("f").cycles == 1 + 5 * 3 + 1


@pytest.mark.parametrize("name", ["primitives.json", "curves.json", "box.json"])
def test_the_vectors_of_functions(name):
    assert passes(results(A8, name))


@pytest.mark.parametrize("row", ["x25519-base", "box", "box-open"])
def test_traces_and_stacks_do_not_depend_on_secrets(row):
    first, *others = (measure(A8, row, each, traced=True) for each in SECRETS[1:])
    assert all((each.trace, each.stack) == (first.trace, first.stack) for each in others)


def test_the_traces_show_the_address_of_a_neon_load(tmp_path):
    lookup = ("ldr r0, =secret", "ldrb r1, [r0]", "add r0, r1", "vld1.8 {d0}, [r0]", "bx lr")
    machine, traces = A8.machine(assembled(tmp_path, *lookup)), []
    for secret in (8, 8, 16):
        machine.write(machine.image.symbols["secret"], bytes([secret]))
        traces.append(machine.measure("f", traced=True).trace)
    assert traces[0] == traces[1] != traces[2]


@pytest.mark.parametrize("check", [check_field_edges, check_salsa20, check_poly1305])
def test_qemu_agrees(check):
    check(A8.independent)


# The two routines that are given a secret in a register, and not behind a pointer.
SECRET_ARGUMENTS = {"mb_fe_select": 2, "mb_fe_lookup": 2}
ON_PUBLIC_VALUES = {"b", "bx", "add", "sub", "tst", "mov", "movw", "movt"}


def escapes(image, routine):
    """The instructions by which data could reach a core register, and so a branch or an address."""
    (symbol,) = (each for each in symbols_of(image.path) if each.name == routine)
    code = A8.machine(image).read(symbol["st_value"] - 1, symbol["st_size"])
    assert code
    found = []
    for each in map(thumb.decode, thumb.split(code)):
        name, named = each.name, [n for n in each.registers if n < thumb.FIRST_OF_FPU]
        if place := each.place:
            named += [place.base, place.index.number] if place.index else [place.base]
        if Special("apsr_nzcv") in each.operands:
            named.append("the flags")
        if name == "vdup":  # which only reads its core register
            is_safe = True
        elif SECRET_ARGUMENTS.get(routine) in named:
            is_safe = False
        elif name.startswith("v"):
            is_safe = not named or name.startswith(("vld", "vst", "vpush", "vpop"))
        else:
            is_safe = name in ON_PUBLIC_VALUES
        found += [] if is_safe else [each.text]
    return found


def test_no_secret_leaves_the_vector_registers():
    text = "".join(path.read_text() for path in (CORE / "arch" / "cortex-a8").glob("*.S"))
    routines = re.findall(r"^(\w\w+):", text, re.M)
    image = firmware(A8.build, (), tuple(routines))
    assert {"mb_salsa20_blocks", *SECRET_ARGUMENTS} <= {*routines}
    assert not any(escapes(image, each) for each in routines)


@pytest.mark.parametrize(
    "leak", ["vmov.32 r3, d0[0]", "ldr r3, [r1]", "add r1, r2", "vmrs apsr_nzcv, fpscr"]
)
def test_a_secret_that_leaves_them_is_found(tmp_path, monkeypatch, leak):
    monkeypatch.setitem(SECRET_ARGUMENTS, "f", 2)
    assert escapes(assembled(tmp_path, "vdup.32 q0, r2", leak, "bx lr"), "f") == [leak]
