import pytest

from mirrorball.support.paths import CORE
from mirrorball.support.programs import CC, run
from mirrorball.targets.toolchain import C_FLAGS, core_sources
from outside_data import ROOT


@pytest.fixture(scope="session")
def rust_programs():
    target = ROOT / "build" / "cargo"
    build = ["cargo", "build", "-q", "--release", "--bins", "--examples", "--target-dir", target]
    run(build, folder=ROOT / "reference" / "hacspec")
    return target / "release"


@pytest.fixture(scope="session")
def c_adapter(tmp_path_factory):
    program = tmp_path_factory.mktemp("adapter") / "adapter"
    CC.run([*C_FLAGS, *core_sources(), CORE / "adapter" / "adapter.c", "-o", program])
    return program
