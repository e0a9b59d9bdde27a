"""The core as a firmware engineer builds it."""

import subprocess

import pytest

from mirrorball.support.paths import CORE
from mirrorball.support.programs import CC, CLANG, run
from mirrorball.targets import SIMULATED
from mirrorball.targets.toolchain import C_FLAGS, core_sources, host_architecture
from mirrorball_ref.x25519 import KeyPair, x25519


def cmake(folder, *options):
    run(["cmake", "-S", CORE, "-B", folder, *options])
    run(["cmake", "--build", folder])


def test_the_example_client_and_server(tmp_path):
    cmake(
        tmp_path,
        f"-DMIRRORBALL_ARCH={host_architecture() or 'portable'}",
        "-DMIRRORBALL_XOODOO_ONLY=ON",
    )
    for wrong_key in (None, KeyPair(bytes(32)).public.hex()):
        with subprocess.Popen([tmp_path / "server"], stdout=subprocess.PIPE, text=True) as server:
            port, key = server.stdout.readline().split()
            command = [tmp_path / "client", port, wrong_key or key, "hello"]
            client = subprocess.run(
                command, capture_output=True, text=True, timeout=60, check=False
            )
        expected = (1, 1, "") if wrong_key else (0, 0, "hello\n")
        assert (server.returncode, client.returncode, client.stdout) == expected


@pytest.mark.parametrize("target", SIMULATED)
def test_cmake_cross_compiles_even_without_optimisation(tmp_path, target):
    flags = " ".join(f for f in SIMULATED[target].build.flags if f.startswith(("--target", "-m")))
    cmake(
        tmp_path,
        *("-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"),
        *(f"-DCMAKE_C_COMPILER={CLANG.require()}", f"-DMIRRORBALL_ARCH={target}", "-DCMAKE_AR=ar"),
        *(f"-DCMAKE_C_FLAGS={flags} -ffreestanding", f"-DCMAKE_ASM_FLAGS={flags}"),
    )
    members = run(["ar", "t", tmp_path / "libmirrorball.a"]).decode()
    assert "field.S" in members and "field.c" not in members


def test_a_pinned_key_from_the_header_command(cli, tmp_path):
    key = KeyPair(bytes(range(32))).public
    (tmp_path / "key.h").write_text(cli("header", "--pin", f"server={key.hex().upper()}").out)
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "key.h"\n'
        "int main(void) { uint8_t k[32] = {8}; mb_x25519_pinned(k, k, &server);"
        " fwrite(server.public_key, 1, 32, stdout); fwrite(k, 1, 32, stdout); }\n"
    )
    CC.run([*C_FLAGS, *core_sources(), tmp_path / "main.c", "-o", tmp_path / "main"])
    assert run([tmp_path / "main"]) == key + x25519(bytes([8]).ljust(32, b"\0"), key)


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("server", "NAME=KEY"),
        ("server=abcd", "64 hexadecimal"),
        ("a;b=09" + "00" * 31, "not a C identifier"),
        ("server=02" + "00" * 31, "not on Curve25519"),
        ("server=" + "00" * 32, "low order"),
        ("server=01" + "00" * 31, "low order"),
    ],
)
def test_a_key_that_cannot_be_pinned(cli, argument, cause):
    result = cli("header", "--pin", argument)
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_code_that_disagrees_about_the_size_of_a_state_does_not_link(tmp_path):
    (tmp_path / "main.c").write_text(
        '#define MB_XOODOO_ONLY\n#include "mirrorball.h"\n'
        "const mb_dialect *volatile used = &mb_dialect_lite;\nint main(void) { return 0; }\n"
    )
    command = [
        CC.require(),
        *C_FLAGS,
        "-O0",
        *core_sources(),
        tmp_path / "main.c",
        "-o",
        tmp_path / "a",
    ]
    assert (
        "xoodoo_only" in subprocess.run(command, capture_output=True, text=True, check=False).stderr
    )
