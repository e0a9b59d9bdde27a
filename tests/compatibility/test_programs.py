"""A program written against a release keeps working."""

import json
import subprocess
import sys

import pytest

from compatibility.surface import PARTS
from mirrorball.support.programs import CC
from mirrorball.targets.toolchain import C_FLAGS, core_sources


@pytest.mark.parametrize("part", PARTS)
def test_no_name_flag_or_key_is_lost(release, part):
    released = json.loads((release / "surface.json").read_bytes())[part]
    assert set(released) - set(PARTS[part]()) == set()


def test_no_python_function_needs_a_new_argument(release):
    released = json.loads((release / "surface.json").read_bytes())["python_names"]
    required = {line for line in PARTS["python_names"]() if line.endswith("required)")}
    assert {line for line in required - set(released) if line.split("(")[0] in released} == set()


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
    source = release / "programs" / f"adapter.{language}"
    command = [sys.executable, source]
    if language == "c":
        command = [tmp_path / "adapter"]
        CC.run([*C_FLAGS, *core_sources(), source, "-o", *command])
    result = cli("conform", "--pattern", "NK", "--timeout", 60, "--json", "--", *command)
    assert (result.status, result.json["failures"]) == (0, [])
    assert result.json["passed"] >= 40
