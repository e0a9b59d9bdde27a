from functools import lru_cache

import pytest

from mirrorball.families.agreement.vectors.maker import AgreementVectors
from mirrorball.families.noise.vectors.maker import PatternVectors
from mirrorball.support.paths import CORE
from mirrorball.support.programs import CC, run
from mirrorball.targets.toolchain import C_FLAGS, core_sources
from mirrorball.workflows import conform
from outside_data import ROOT


@pytest.fixture(scope="session")
def rust_programs():
    target = ROOT / "build" / "cargo"
    build = ["cargo", "build", "-q", "--release", "--bins", "--examples", "--target-dir", target]
    run(build, folder=ROOT / "reference" / "hacspec")
    return target / "release"


@pytest.fixture(autouse=True, scope="package")
def cases_made_once():
    """Making the cases takes `conform` longer than running them does, and tests repeat them."""

    def remembered(make):
        return lru_cache(maxsize=4)(lambda *given, **named: list(make(*given, **named)))

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in (
            (PatternVectors, "must_fail"),
            (PatternVectors, "longest_messages"),
            (AgreementVectors, "must_fail"),
            (conform, "function_cases"),
            (conform, "box_cases"),
        ):
            patch.setattr(owner, name, remembered(getattr(owner, name)))
        yield


@pytest.fixture(scope="session")
def c_adapter(tmp_path_factory):
    program = tmp_path_factory.mktemp("adapter") / "adapter"
    CC.run([*C_FLAGS, *core_sources(), CORE / "adapter" / "adapter.c", "-o", program])
    return program
