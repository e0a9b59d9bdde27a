import json

import pytest

from facts import mentions
from mirrorball.support.errors import BadInputError
from mirrorball.workflows.report import folder
from mirrorball.workflows.report.folder import MANIFEST, write_report


def listing(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def test_only_its_own_unchanged_files_are_replaced_or_removed(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    write_report(tmp_path, {"index.html": b"1", "models/A.pv": b"1", "models/B.pv": b"1"})
    (tmp_path / "models/B.pv").write_bytes(b"edited")
    write_report(tmp_path, {"index.html": b"2"})
    expected = {"notes.txt": b"mine", "index.html": b"2", "models/B.pv": b"edited"}
    assert listing(tmp_path) == expected
    with pytest.raises(BadInputError, match=r"B\.pv"):
        write_report(tmp_path, {"index.html": b"3", "models/B.pv": b"3"})
    assert listing(tmp_path) == expected


def test_an_interrupted_run_can_be_repeated(tmp_path, monkeypatch):
    write_report(tmp_path, {"a": b"1", "b": b"1"})
    write = folder.write_atomically

    def write_until_b(path, data):
        if path.name == "b":
            raise KeyboardInterrupt
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_atomically", write_until_b)
        write_report(tmp_path, {"a": b"2", "b": b"2"})
    write_report(tmp_path, {"a": b"3", "b": b"3"})
    assert listing(tmp_path) == {"a": b"3", "b": b"3"}


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    write_report(tmp_path / "out", {"a": b"1"})
    (tmp_path / "a").write_bytes(b"1")
    manifest = json.loads((tmp_path / "out" / MANIFEST).read_text())
    manifest["files"]["../a"] = manifest["files"]["a"]
    (tmp_path / "out" / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(BadInputError):
        write_report(tmp_path / "out", {})
    assert (tmp_path / "a").exists()


@pytest.mark.parametrize(
    ("arguments", "facts"),
    [
        ("N --out .", "index.html move --out"),
        ("N --out index.html", "--out 'index.html' file"),
        ("N --out index.html/deeper", "index.html folder"),
        ("index.html --out fresh", "index.html:1:"),
    ],
)
def test_bad_input_gives_one_message_and_loses_nothing(
    cli, tmp_path, monkeypatch, arguments, facts
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_bytes(b"mine")
    result = cli("report", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert mentions(result.err, facts)
    assert listing(tmp_path) == {"index.html": b"mine"}
