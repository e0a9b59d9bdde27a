"""A damaged cache entry is made again, and never believed."""

import os
import subprocess

import pytest

from mirrorball.support import cache
from mirrorball.support.cache_key import Inputs
from mirrorball.support.paths import VECTORS
from processes import COMMAND, WITHOUT_PRIVILEGES
from subjects import IS_LONG_RUN

DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"\xff" * path.stat().st_size),
    "deleted": lambda path: path.unlink(),
}
with_each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@with_each_damage
@pytest.mark.parametrize("value", [["holds"], ["holds" * 100_000]], ids=["inline", "in a file"])
def test_a_value(empty_cache, damage, value):
    cache.keep(Inputs(), value)
    assert (cache.find(Inputs()), cache.find(Inputs(settings="other"))) == (value, None)
    for path in files_in(empty_cache):
        damage(path)
    assert cache.find(Inputs()) is None
    cache.keep(Inputs(), value)
    assert cache.find(Inputs()) == value


@with_each_damage
def test_a_build(empty_cache, damage):
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "Theorems.vo").write_text("it holds")

    output = cache.cached_build("proofs", Inputs(), build) / "Theorems.vo"
    cache.cached_build("proofs", Inputs(), build)
    damage(output)
    cache.cached_build("proofs", Inputs(), build)
    assert (output.read_text(), len(builds)) == ("it holds", 2)


def test_a_build_whose_source_changed_meanwhile_is_not_reused(empty_cache, tmp_path):
    source = tmp_path / "a.c"

    def build(folder):
        source.write_text("edited")
        (folder / "a.o").write_text(str(next(numbers)))

    numbers, made = iter(range(2)), []
    for _ in range(2):
        source.write_text("first")
        made.append((cache.cached_build("core", Inputs([source]), build) / "a.o").read_text())
    assert made == ["0", "1"]


def test_a_key_knows_a_file_by_its_relative_path(tmp_path):
    def key(root, *names):
        for name in names:
            (tmp_path / root / name).parent.mkdir(parents=True)
            (tmp_path / root / name).write_text("the same")
        return Inputs([tmp_path / root]).key()

    assert key("here", "a/x.v") == key("there", "a/x.v") != key("moved", "b/x.v")


USES_THE_CACHE = """
import sys
from mirrorball.support import cache
from mirrorball.support.cache_key import Inputs

with cache.writable_cache():
    for name in sys.argv[1:]:
        def build(folder):
            print("built", name)
            (folder / "made").write_text(name)

        for size in (1, 100_000):
            inputs = Inputs(settings=(name, size))
            if cache.find(inputs) != [name * size]:
                print("computed", name)
                cache.keep(inputs, [name * size])
        assert (cache.cached_build("core", inputs, build) / "made").read_text() == name
"""


def test_a_read_only_cache_is_used_and_left_as_it_is(empty_cache):
    def run(*command):
        return subprocess.check_output([*WITHOUT_PRIVILEGES, *command], text=True)

    def use(*names):
        return run(COMMAND[0], "-c", USES_THE_CACHE, *names).split()[1::2]

    check = [*COMMAND, "vectors", "check", VECTORS / "jka.json", "--target", "host"]
    assert use("warm") == ["warm"] * 3
    checked = run(*check)
    subprocess.check_call(["chmod", "-R", "a-w", empty_cache])
    before = Inputs([empty_cache]).key()
    assert use("warm", "cold", "cold") == ["cold"] * 3
    assert run(*check) == checked
    assert Inputs([empty_cache]).key() == before
    os.environ["MIRRORBALL_CACHE"] += "/cannot be made"
    assert use("warm") == ["warm"] * 3


@pytest.mark.parametrize(
    ("arguments", "built"),
    [
        pytest.param(
            ["analyze", "P04"],
            "*.vo",
            marks=pytest.mark.skipif(not IS_LONG_RUN, reason="it is in make test-long"),
        ),
        (["vectors", "check", VECTORS / "jka.json", "--target", "host"], "program"),
    ],
    ids=["proofs", "core"],
)
def test_the_command_rebuilds_what_it_compiled(empty_cache, arguments, built):
    first = subprocess.check_output([*COMMAND, *arguments])
    DAMAGE["truncated"](min(empty_cache.rglob(built)))
    assert subprocess.check_output([*COMMAND, *arguments]) == first
