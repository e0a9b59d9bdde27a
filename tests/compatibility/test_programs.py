"""A program written against a release keeps working, after the changelog's upgrade steps."""

import subprocess
import sys

import pytest

from mirrorball.support.programs import CC
from mirrorball.targets.toolchain import C_FLAGS, core_sources

# An adapter plays every mode with the vectors' keys, so it makes the choices that are named unsafe.
UPGRADES = {
    "c": {
        ".allow_cleartext": ".trusts_peer = mb_unsafe_trust_anyone, .unsafe_allow_cleartext",
        "MB_HALF_DUPLEX": "MB_UNSAFE_HALF_DUPLEX",
        "MB_OUT_OF_ORDER": "MB_UNSAFE_OUT_OF_ORDER",
    },
    "py": {
        "import sys\n": "import sys\nfrom mirrorball_ref import unsafe\n",
        "prologue=prologue,": "prologue=prologue, unsafe=unsafe.Unsafe.EVERYTHING,",
        ", allow_cleartext=True": "",
    },
}


def test_the_example_client_and_server(release, tmp_path):
    for side in ("client", "server"):
        sources = [release / "programs" / name for name in (f"{side}.c", "link.c")]
        CC.run([*C_FLAGS, "-D_DEFAULT_SOURCE", *core_sources(), *sources, "-o", tmp_path / side])
    with subprocess.Popen([tmp_path / "server"], stdout=subprocess.PIPE, text=True) as server:
        command = [tmp_path / "client", *server.stdout.readline().split(), "hello"]
        assert subprocess.check_output(command, text=True, timeout=60) == "hello\n"
    assert server.returncode == 0


@pytest.mark.parametrize("language", ["c", "py"])
def test_the_example_adapters(cli, release, tmp_path, language):
    source = tmp_path / f"adapter.{language}"
    text = (release / "programs" / source.name).read_text()
    for old, new in UPGRADES[language].items():
        text = text.replace(old, new)
    source.write_text(text)
    command = [sys.executable, source]
    if language == "c":
        command = [tmp_path / "adapter"]
        CC.run([*C_FLAGS, *core_sources(), source, "-o", *command])
    result = cli("conform", "--pattern", "NK", "--timeout", 60, "--json", "--", *command)
    assert (result.status, result.json["failures"]) == (0, [])
    assert result.json["passed"] >= 40
