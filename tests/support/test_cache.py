"""A damaged cache entry is made again, and never believed."""

import subprocess

import pytest

from mirrorball.support import cache
from mirrorball.support.paths import VECTORS
from processes import COMMAND
from subjects import IS_LONG_RUN

DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"\xff" * path.stat().st_size),
    "edited": lambda path: path.write_bytes(path.read_bytes().replace(b"holds", b"hoods")),
    "deleted": lambda path: path.unlink(),
}
with_each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@with_each_damage
@pytest.mark.parametrize("value", ["holds", "holds" * 100_000], ids=["inline", "in a file"])
def test_a_value(empty_cache, damage, value):
    cache.keep("key", value)
    assert (cache.find("key"), cache.find("other key")) == (value, None)
    for path in files_in(empty_cache):
        damage(path)
    assert cache.find("key") is None
    cache.keep("key", value)
    assert cache.find("key") == value


@with_each_damage
def test_a_build(empty_cache, damage):
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "Theorems.vo").write_text("it holds")

    output = cache.cached_build("proofs", [], "", build) / "Theorems.vo"
    cache.cached_build("proofs", [], "", build)
    damage(output)
    cache.cached_build("proofs", [], "", build)
    assert (output.read_text(), len(builds)) == ("it holds", 2)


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
