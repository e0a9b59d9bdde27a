"""What each call that handles a secret leaves on the stack."""

import platform
from itertools import product

import pytest

from core.programs import HERE, Native, Simulated
from core.test_constant_time import planted
from core.wipes import ROOTS, SOURCE, leftovers
from mirrorball.support.programs import CC, CLANG, run
from mirrorball.targets import CHIPS
from mirrorball.targets.toolchain import core_sources, host_program
from subjects import IS_LONG_RUN


@pytest.mark.parametrize("target", CHIPS)
def test_no_call_leaves_a_secret(target):
    assert leftovers(Simulated(CHIPS[target], [SOURCE], ROOTS)) == {}


on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the scan is for x86-64")
LEVELS = ("-O0", "-Og", "-O1", "-O2", "-O3", "-Os")
HOST_BUILDS = [(CC, "-O2", True), (CC, "-O2", False)]
if IS_LONG_RUN:
    HOST_BUILDS = list(product((CC, CLANG), LEVELS, (True, False)))
    HOST_BUILDS += [(CC, "-O2 -flto", True), (CC, "-O3 -flto", False), (CLANG, "-Oz", False)]
    HOST_BUILDS += [(CC, "-O3 -march=native", False), (CLANG, "-O3 -march=native", False)]


def scan(sources, flags, compiler=CC):
    program = [*sources, HERE / "stack_scan.c", HERE / "own_stack.c"]
    path = host_program(program, [*flags, "-Wl,-z,lazy"], compiler)
    return [line for code in ("adx", "plain") for line in run([path, code]).decode().splitlines()]


@on_x86_64
@pytest.mark.parametrize(("compiler", "level", "is_portable"), HOST_BUILDS)
def test_no_call_leaves_a_secret_on_the_host(compiler, level, is_portable):
    assert scan(core_sources(None if is_portable else "x86_64"), level.split(), compiler) == []


@on_x86_64
def test_the_scan_shows_what_keccak_leaves_without_its_wipe(tmp_path):
    careless = planted(tmp_path, "keccak_64.c", "mb_wipe_block_stack();", "")
    assert any("mb_hash leaves" in line for line in scan(core_sources(None, careless), ["-O0"]))


def test_a_bare_permutation_leaves_nothing_on_the_host():
    left = leftovers(Native.built_from([*core_sources(), SOURCE]))
    assert not left.keys() & {"step_keccak", "step_xoodoo"}
