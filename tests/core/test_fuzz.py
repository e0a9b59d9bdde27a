"""`make fuzz` runs this for ten minutes."""

import os
import subprocess
from pathlib import Path

from mirrorball.support.programs import CLANG
from mirrorball.targets.toolchain import core_sources, host_architecture, host_program
from outside_data import ROOT


def test_the_readers_and_restoring_under_libfuzzer():
    sources = [*core_sources(host_architecture()), Path(__file__).with_name("fuzz_readers.c")]
    flags = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    seconds = os.environ.get("MIRRORBALL_FUZZ_SECONDS")
    limit = [f"-max_total_time={seconds}"] if seconds else ["-runs=3000", "-seed=1"]
    options = [*limit, "-max_len=300", "-len_control=0", f"-artifact_prefix={ROOT / 'build'}/"]
    program = host_program(sources, flags, CLANG)
    result = subprocess.run([program, *options], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[-4000:]
    print(*result.stderr.splitlines()[-2:], sep="\n")
