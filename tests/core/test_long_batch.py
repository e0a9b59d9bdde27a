"""Signatures in a batch that is too long for one equation."""

from core.programs import HERE
from mirrorball.support.programs import run
from mirrorball.targets.toolchain import core_sources, host_architecture, host_program


def test_each_forgery_is_named():
    sources = [*core_sources(host_architecture()), HERE / "long_batch.c"]
    assert run([host_program(sources, [])]) == b"all kept\n"
