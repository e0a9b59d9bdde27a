import re
import shlex
import subprocess
import sys

import pytest

from mirrorball.generated import generated_files
from outside_data import ROOT

SHOWN = sorted(
    {
        command
        for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
        for command in re.findall(
            r"^\$ (?:\.venv/bin/)?mirrorball ([^#>\n]*)", page.read_text(), re.M
        )
    }
)


def test_generated_files_are_current_and_say_what_they_are():
    for path, text in generated_files():
        assert path.read_text() == text, f"{path} is stale: run `mirrorball regenerate`"
        assert "generated" in text.splitlines()[0].lower()


def test_the_reference_imports_nothing_else_of_ours():
    for path in (ROOT / "reference").rglob("*.py"):
        assert not re.search(r"^\s*(from|import) mirrorball\b", path.read_text(), re.M)


@pytest.mark.parametrize("command", SHOWN)
def test_commands_shown_in_the_docs_work(cli, monkeypatch, command):
    monkeypatch.chdir(ROOT)
    result = cli(*shlex.split(command))
    assert (result.status, result.err) == (0, "")


def test_an_installed_wheel_has_all_that_it_needs(tmp_path):
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check", "install"]
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", "-t", tmp_path, ROOT], check=True)
    program = (
        "from mirrorball import cli, paths; print(paths.DATA);"
        "cli.main(['analyze', 'NK']);"
        "cli.main(['vectors', 'check', str(paths.VECTORS / 'disco/iotdisco.json'),"
        " '--pattern', 'N', '--target', 'cortex-m4'])"
    )
    out = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert out.startswith(str(tmp_path))
    assert "checked by the kernel" in out and "recorded" in out and "5 passed" in out
