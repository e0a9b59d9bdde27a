"""Says what kills a mutant. Each runs in a process of its own, since it may crash or never end."""

import faulthandler
import multiprocessing
import resource
import tempfile
import tomllib
from functools import cache
from pathlib import Path

from mutation import core_judge, reference_judge
from mutation.core_judge import SAME_CODE, NotBuiltError

SURVIVED, NOT_BUILT = "survived", "did not build"
CPU_SECONDS = 10  # for each process; several times what a sound core takes
_REASONS = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text())
EQUIVALENT = {name: group["why"] for group in _REASONS["equivalent"] for name in group["mutants"]}


@cache
def prepare():
    with tempfile.TemporaryDirectory() as folder:
        core_judge.prepare(Path(folder))


def _make_checks(mutant, folder, pipe):
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    is_python = mutant.path.endswith(".py")
    if not is_python:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    try:
        for name in (reference_judge if is_python else core_judge).checks(mutant, folder):
            pipe.send(name)
    except NotBuiltError:
        pipe.send(NOT_BUILT)
    except core_judge.FAILURES:
        pass
    except Exception as error:  # a fault in the judge must not count as a kill
        pipe.send(RuntimeError(f"{mutant.name}: {error!r}"))
    else:
        pipe.send(SURVIVED)


def fate(mutant):
    """The check that killed it, or SURVIVED, SAME_CODE or NOT_BUILT."""
    prepare()
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder:
        process = context.Process(target=_make_checks, args=(mutant, Path(folder), theirs))
        process.start()
        process.join()
    reached = []
    while ours.poll():
        reached.append(ours.recv())
    if isinstance(reached[-1], Exception):
        raise reached[-1]
    return SAME_CODE if SAME_CODE in reached else reached[-1]
