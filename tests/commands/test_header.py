"""One name in a header is one pattern, or one key."""

import subprocess

import pytest

from mirrorball.support.programs import CC

NN, NX = "-> e\n<- e, ee\n", "-> e\n<- e, ee, s, es\n"


def write(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize(
    ("first", "second"),
    [("v1/hs.noise", "v2/hs.noise"), ("hs-1.noise", "hs_1.noise"), ("1hs.noise", "hs.txt")],
)
def test_two_patterns_cannot_share_a_macro(cli, tmp_path, first, second):
    result = cli("header", write(tmp_path, first, NN), write(tmp_path, second, NX))
    assert (result.status, result.out) == (2, "") and "MB_PATTERN_hs" in result.err


def test_one_pattern_named_twice_is_defined_once(cli, tmp_path):
    result = cli("header", "NN", write(tmp_path, "NN.noise", f"# a copy\n{NN}"))
    assert result.status == 0 and result.out.count("#define MB_PATTERN_NN") == 1


def test_a_pattern_cannot_take_the_macro_of_one_that_ships(cli, tmp_path):
    result = cli("header", write(tmp_path, "XX.noise", NN))
    assert (result.status, result.out) == (2, "") and "MB_PATTERN_XX" in result.err


def test_two_keys_cannot_share_a_name(cli):
    result = cli("header", *["--pin", "server=09" + "00" * 31] * 2)
    assert (result.status, result.out) == (2, "")


@pytest.mark.parametrize("second", [NN, NX], ids=["alike", "different"])
def test_headers_made_apart_compile_together_only_if_they_agree(cli, tmp_path, second):
    headers = [cli("header", write(tmp_path, "hs.noise", text)).out for text in (NN, second)]
    source = write(tmp_path, "both.c", "".join(headers))
    compiled = subprocess.run([CC.require(), "-w", "-E", source], capture_output=True)
    assert (compiled.returncode == 0) == (second == NN)
