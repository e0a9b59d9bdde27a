"""Each device accepts the other's static key only with the root key's signature."""

import subprocess

import pytest

from mirrorball.support.paths import CORE
from mirrorball.targets.toolchain import core_sources, host_program

REFUSAL = "forged"
STATIC_KEY, ROOT_KEY = slice(1, 65), slice(129, 161)  # in an identity


@pytest.fixture(scope="module")
def programs():
    def build(name):
        own = (CORE / "example" / f"{part}.c" for part in (name, "link"))
        return host_program([*core_sources(), *own], ["-O0", "-DMB_XOODOO_ONLY"])

    return build("enrol"), build("signed_peer")


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


@pytest.fixture
def devices(programs, tmp_path):
    for root, name in (("root", "a"), ("root", "b"), ("other-root", "stranger")):
        assert run(programs[0], tmp_path / root, tmp_path / name).returncode == 0

    def mix(name, base, part, source):
        content = bytearray((tmp_path / base).read_bytes())
        content[part] = (tmp_path / source).read_bytes()[part]
        (tmp_path / name).write_bytes(content)

    # Both trust the true root, so that only the honest side has a reason to stop.
    mix("self-signed", "stranger", ROOT_KEY, "a")
    mix("borrowed-signature", "b", STATIC_KEY, "stranger")
    return tmp_path


def meet(peer, responder, initiator):
    """What each prints, on stdout and then stderr."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([peer, responder], **pipes) as listening:
        port, _ = listening.stdout.readline().split()
        calling = run(peer, initiator, port, "hello")
        return listening.stdout.read(), calling.stdout + calling.stderr


def test_two_devices_of_one_root(programs, devices):
    assert meet(programs[1], devices / "a", devices / "b") == ("hello\n", "")


@pytest.mark.parametrize("impostor", ["self-signed", "borrowed-signature"])
def test_an_impostor_is_refused_in_either_role(programs, devices, impostor):
    assert REFUSAL in meet(programs[1], devices / "a", devices / impostor)[0]
    by_impostor, by_honest = meet(programs[1], devices / impostor, devices / "a")
    assert "hello" not in by_impostor and REFUSAL in by_honest


def test_no_file_is_replaced_or_mistaken(programs, devices):
    before = {path: path.read_bytes() for path in devices.iterdir()}
    for result, word in (
        (run(programs[0], devices / "root", devices / "a"), "exists"),
        (run(programs[0], devices / "a", devices / "new"), "root"),
        (run(programs[1], devices / "root"), "enrol"),
    ):
        assert result.returncode != 0 and word in result.stderr
    assert {path: path.read_bytes() for path in devices.iterdir()} == before
