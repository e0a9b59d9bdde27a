"""What every command promises of its output and its appetite."""

import errno
import json
import os
import resource
import subprocess

import pytest

from processes import COMMAND

HOSTILE = ["\udfff", "\x1b[2J", "x\n1 passed, 0 failed, 0 skipped\n", "\u2028\r\x9b\u202e"]


def run_limited(arguments, limit, value, **options):
    def set_limit():
        resource.setrlimit(limit, (value, value))

    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, preexec_fn=set_limit, stderr=subprocess.PIPE, text=True, check=False, **options
    )


@pytest.fixture
def one_vector(cli):
    content = cli("vectors", "generate", "N").json
    return content | {"vectors": content["vectors"][2:3]}


@pytest.mark.parametrize("text", HOSTILE, ids=ascii)
@pytest.mark.parametrize(
    "place", ["case", "protocol_name", "pattern_notation", "id", "function", "flags", "file name"]
)
def test_a_vectors_text_stays_text(cli, tmp_path, one_vector, place, text):
    (vector,) = one_vector["vectors"]
    vector["handshake_hash"] = "00" * 32
    call = {"function": "keccak", "id": "x", "inputs": [], "output": "00"}
    path = tmp_path / "v.json"
    if place == "file name":
        path = tmp_path / text.replace("\udfff", "\udcff")
    elif place == "flags":
        passing = json.loads(json.dumps(vector)) | {"handshake_hash": None}
        passing["messages"][0] |= {"expect": "either", "flags": [text]}
        one_vector["vectors"].append(passing)
    elif place in call:
        one_vector["vectors"].append(call | {place: text})
    else:
        vector[place] = text
    path.write_text(json.dumps(one_vector))
    result = cli("vectors", "check", path)
    assert result.status in (1, 2) and result.err.count("\n") == 1
    lines = (result.out + result.err).split("\n")
    assert all(line.isprintable() for line in lines)
    assert not any(line.startswith("1 passed, 0 failed") for line in lines)
    assert cli("vectors", "check", path, "--json").out.isascii()


def test_a_small_vector_needs_little_memory(tmp_path, one_vector):
    (tmp_path / "v.json").write_text(json.dumps(one_vector))
    arguments = ["vectors", "check", tmp_path / "v.json", "--json"]
    result = run_limited(arguments, resource.RLIMIT_AS, 250_000_000, stdout=subprocess.PIPE)
    assert (result.returncode, json.loads(result.stdout)["passed"]) == (0, 1)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", ["vectors generate N", "attack N", "analyze --help"])
def test_output_cut_short_is_a_failure(tmp_path, arguments, unbuffered):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with (tmp_path / "out").open("wb") as out:
        result = run_limited(
            arguments.split(), resource.RLIMIT_FSIZE, 500, stdout=out, env=environment
        )
    assert (result.returncode, result.stderr) == (2, f"mirrorball: {os.strerror(errno.EFBIG)}\n")


def test_an_attack_that_cannot_be_saved_leaves_no_file(tmp_path):
    arguments = ["attack", "N", "payload-1-source-1", "--save", tmp_path / "attack.json"]
    result = run_limited(arguments, resource.RLIMIT_FSIZE, 100, stdout=subprocess.PIPE)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])


def test_piped_tables_follow_columns(cli, monkeypatch):
    def width():
        table = cli("doctor").out.split("\n\n")[0]
        return max(map(len, table.splitlines()))

    monkeypatch.setenv("COLUMNS", "50")
    assert width() <= 50
    monkeypatch.delenv("COLUMNS")
    assert width() > 50
