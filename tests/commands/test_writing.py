"""No command loses a user's text, link or permissions when it writes a file."""

import os
import resource
import stat
import subprocess

import pytest

from facts import mentions
from mirrorball.render.junit import junit
from mirrorball.support.errors import BadInputError
from mirrorball.support.files import require_replaceable, write_atomically
from mirrorball.support.paths import MODELS
from mirrorball.workflows.report.folder import MANIFEST, MAX_MANIFEST_BYTES, require_room
from processes import COMMAND, WITHOUT_PRIVILEGES

MINE = "lemma mine: it took me a week"
MODEL = ("model", "N", "--prover", "tamarin", "--out")
EDITS = {
    "at the start": lambda text: f"{MINE}\n{text}",
    "in the middle": lambda text: text.replace("\n\n", f"\n{MINE}\n", 1),
    "at the end": lambda text: text + MINE,
    "on the last line": lambda text: f"{text.rstrip()} {MINE}\n",
}
BESIDE_THE_SECTION = {
    "before": lambda text: text.replace("// BEGIN your", f"{MINE}\n// BEGIN your"),
    "after": lambda text: text.replace("END your own lemmas", f"END your own lemmas\n{MINE}"),
    "on its last line": lambda text: text.replace(
        "END your own lemmas", f"END your own lemmas {MINE}"
    ),
    "with no model": lambda _: f"{MINE}\n// BEGIN your own lemmas\n// END your own lemmas\n",
}


def assert_each_edit_is_kept(cli, path, command, edits):
    assert cli(*command, path).status == 0
    generated = path.read_text()
    for edit in edits.values():
        path.write_text(text := edit(generated))
        result = cli(*command, path)
        assert MINE in text and (result.status, path.read_text()) == (2, text)
        line = text[: text.index(MINE)].count("\n") + 1
        assert f"{path}:{line}:" in result.err or mentions(result.err, f"{path}: generated")


@pytest.mark.parametrize(
    "kind",
    [
        "N --prover coq",
        "N --prover coq --rekey",
        "P04 --prover coq",
        "N --prover tamarin",
        "N --prover tamarin --attack-search",
        "N --prover proverif",
        "N --prover proverif --attack-search",
    ],
)
def test_text_added_to_any_kind_of_model_is_not_lost(cli, tmp_path, kind):
    assert_each_edit_is_kept(cli, tmp_path / "model", ("model", *kind.split(), "--out"), EDITS)


def test_text_just_outside_the_section_is_not_lost(cli, tmp_path):
    assert_each_edit_is_kept(cli, tmp_path / "model", MODEL, BESIDE_THE_SECTION)


def test_a_model_that_nobody_edited_is_replaced(cli, tmp_path):
    path, wanted = tmp_path / "model", cli(*MODEL[:-1]).out
    others = [cli("model", "K", "--prover", prover).out for prover in ("coq", "proverif")]
    for earlier in (
        *others,
        others[1].replace("\n", " \r\n"),
        (MODELS / "tamarin" / "N.spthy").read_text(),
        "",
    ):
        path.write_text(earlier)
        assert (cli(*MODEL, path).status, path.read_text()) == (0, wanted)


def test_a_file_of_the_section_alone_gets_a_model_around_it(cli, tmp_path):
    path = tmp_path / "model"
    path.write_text(f"// BEGIN your own lemmas\n{MINE}\n// END your own lemmas\n")
    assert cli(*MODEL, path).status == 0
    assert MINE in path.read_text() and "lemma sanity" in path.read_text()


def test_junit_replaces_only_junit(cli, tmp_path):
    command = ("conform", "--pattern", "N", "--junit", path := tmp_path / "adapter.c", "--", "true")
    path.write_text(MINE)
    assert (cli(*command).status, path.read_text()) == (2, MINE)
    path.write_bytes(junit([]))
    require_replaceable(path, b"<testsuite", "a JUnit file")


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755], ids=oct)
def test_a_link_and_the_permissions_are_kept(cli, tmp_path, mode):
    link, real = tmp_path / "link", tmp_path / "real"
    link.symlink_to("real")
    real.touch()
    real.chmod(mode)
    os.utime(real, (0, 0))
    assert cli(*MODEL, link).status == 0
    assert link.is_symlink() and "lemma sanity" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == mode and real.stat().st_mtime > 0
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_new_file_follows_the_umask(tmp_path):
    write_atomically(tmp_path / "ours", b"")
    (tmp_path / "usual").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, b"text")
        assert reader.read() == b"text" and path.is_fifo()


@pytest.mark.parametrize("obstacle", ["full disk", "read-only file", "read-only folder"])
def test_a_failed_write_names_the_users_file_and_leaves_it(tmp_path, obstacle):
    path = tmp_path / "N.spthy"
    path.write_text("\n")
    if obstacle != "full disk":
        (path if obstacle == "read-only file" else tmp_path).chmod(0o555)
    room = 100 if obstacle == "full disk" else 2**24
    result = subprocess.run(
        [*WITHOUT_PRIVILEGES, *COMMAND, *MODEL, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2 and result.stderr.startswith(f"mirrorball: {path}: ")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "\n")


@pytest.mark.parametrize(
    ("arguments", "stream"),
    [("header", "stdout"), ("attack N", "stdout"), ("--help", "stdout"), ("attack ZZ", "stderr")],
)
def test_a_closed_pipe_is_not_a_failed_check(arguments, stream):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writer}
    result = subprocess.run([*COMMAND, *arguments.split()], **streams)
    os.close(writer)
    assert result.returncode == 141 and not result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "analyze FILE",
        "header FILE",
        "vectors check FILE",
        "attack --rerun FILE",
        "prove N --prover tamarin --own-lemmas FILE",
        "model N --prover tamarin --out FILE",
    ],
)
def test_every_reader_has_a_limit(cli, tmp_path, arguments):
    with (path := tmp_path / "huge").open("wb") as file:
        file.truncate(2**36)  # it is all a hole
    result = cli(*arguments.replace("FILE", str(path)).split())
    assert result.status == 2 and mentions(result.err, f"{path}: limit")


def test_a_reports_manifest_has_a_limit(tmp_path):
    (tmp_path / MANIFEST).symlink_to("/dev/zero")
    with pytest.raises(BadInputError, match=f"{MAX_MANIFEST_BYTES:,}"):
        require_room(tmp_path, [])
