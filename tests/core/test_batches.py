"""The gateway's batches: against the single calls and libsodium, and for leaks."""

import ctypes
import json
import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nacl.bindings import crypto_scalarmult
from nacl.exceptions import CryptoError

from core.programs import HERE, SHARED_LIBRARY, x25519_sources
from core.test_constant_time import valgrind
from core.test_promises import SANITIZERS
from core.test_wipes import scan
from mirrorball.cases.low_order import low_order_keys
from mirrorball.conformance.format import load_vectors
from mirrorball.support.paths import CORE, VECTORS
from mirrorball.support.programs import CC, CLANG, run
from mirrorball.targets.toolchain import (
    core_sources,
    host_architecture,
    host_batch_obstacle,
    host_program,
)
from processes import COMMAND
from subjects import IS_LONG_RUN

with_avx2 = pytest.mark.skipif(bool(host_batch_obstacle()), reason="the AVX2 code cannot run here")
long_only = pytest.mark.skipif(not IS_LONG_RUN, reason="it is in make test-long")
KEYS = st.binary(min_size=32, max_size=32)


@cache
def library(*flags):
    return ctypes.CDLL(str(host_program(x25519_sources("x25519_batch"), [*SHARED_LIBRARY, *flags])))


def batch(core, pairs):
    outs = [ctypes.create_string_buffer(32) for _ in pairs]
    pointers = [
        each
        for out, pair in zip(outs, pairs, strict=True)
        for each in (ctypes.cast(out, ctypes.c_char_p), *pair)
    ]
    core.mb_x25519_batch((ctypes.c_char_p * len(pointers))(*pointers), ctypes.c_size_t(len(pairs)))
    return [out.raw for out in outs]


def by_libsodium(scalar, point):
    with suppress(CryptoError):  # it refuses a result of zero
        return crypto_scalarmult(scalar, point)
    return bytes(32)


@given(pairs=st.lists(st.tuples(KEYS, KEYS | st.sampled_from(low_order_keys(32))), max_size=9))
def test_against_libsodium(pairs):
    assert batch(library(), pairs) == [by_libsodium(*pair) for pair in pairs]


@pytest.mark.parametrize("flags", [(), ("-DMB_NO_AVX2",)], ids=["default", "no-avx2"])
def test_sages_vectors_in_every_lane(flags):
    core = library(*flags)
    assert core.mb_batch_width() == (1 if flags or host_batch_obstacle() else 4)
    vectors = [v for v in load_vectors(VECTORS / "curves.json").vectors if v.function == "x25519"]
    for some in (vectors[shift:] for shift in range(4)):
        assert batch(core, [each.inputs for each in some]) == [each.output for each in some]


@pytest.mark.parametrize(
    ("is_portable", "compiler", "flags"),
    [
        (False, CC, ()),
        pytest.param(False, CC, SANITIZERS, marks=long_only),
        pytest.param(True, CLANG, SANITIZERS, marks=long_only),
    ],
)
def test_a_batch_ends_as_the_single_calls_do(is_portable, compiler, flags):
    sources = [
        *core_sources(None if is_portable else host_architecture()),
        HERE / "batch_promises.c",
    ]
    assert run([host_program(sources, flags, compiler)]) == b"all kept\n"


@with_avx2
def test_the_vector_field_at_its_bounds():
    sources = x25519_sources()
    assert run([host_program([*sources, HERE / "avx2_extremes.c"], [])]) == b"all kept\n"


def planted(folder, before, after):
    shutil.copytree(CORE / "arch" / "x86_64", folder, dirs_exist_ok=True)
    source = (path := folder / "x25519_batch.c").read_text()
    assert before in source
    path.write_text(source.replace(before, after))
    return core_sources("x86_64", [path])


@with_avx2
@long_only
def test_valgrind_and_the_stack_scan_reach_the_vector_code(tmp_path):
    """Their clean runs are in test_constant_time.py and test_wipes.py."""
    line = "        previous = bits;\n"
    leaky = planted(tmp_path, line, f"{line} if (bits[1] != 0) {{ mb_fe_reduce(&x); }}\n")
    result = valgrind(leaky)
    assert result.returncode == 9 and "mb_x25519_batch" in result.stderr
    careless = planted(tmp_path, "MB_WIPE_STACK(LADDERS_STACK);", "")
    assert any("mb_x25519_batch leaves" in line for line in scan(careless, ["-O2"]))


@with_avx2
def test_bench_and_doctor_say_that_avx2_ran(cli):
    text = cli("bench", "--target", "host", "x25519-batch", "nk-server-batch").out
    assert text.count("AVX2") == 2 and "x25519-batch-libsodium" in text
    assert host_batch_obstacle() is None and "AVX2" in cli("doctor").out


@with_avx2
@long_only
def test_bench_and_doctor_say_that_it_did_not(tmp_path):
    (tmp_path / "cc").write_text(f'#!/bin/sh\nexec {shutil.which("cc")} "$@" -DMB_NO_AVX2\n')
    (tmp_path / "cc").chmod(0o755)
    changes = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "MIRRORBALL_CACHE": str(tmp_path)}

    def said(*arguments):
        return subprocess.check_output([*COMMAND, *arguments], env=os.environ | changes, text=True)

    assert "MB_NO_AVX2" in said("doctor")
    assert "AVX2" not in said("bench", "--target", "host", "x25519-batch")
    rows = json.loads(said("bench", "--target", "host", "x25519-batch", "--json"))
    assert rows["x25519-batch"]["code"] == "x86_64"
