"""Finds out which outside programs can be used."""

from dataclasses import dataclass

from mirrorball.provers import PROVERS
from mirrorball.support.errors import MirrorballError
from mirrorball.support.programs import PROGRAMS, Program
from mirrorball.targets import CHIPS


@dataclass(frozen=True)
class ProgramStatus:
    program: Program
    path: str | None
    version: str | None = None
    trouble: str | None = None  # why it cannot be used, although it is installed


def _status(program: Program) -> ProgramStatus:
    path = program.find()
    prover = next((each for each in PROVERS.values() if each.program == program), None)
    if not (path and prover):
        return ProgramStatus(program, path)
    try:
        return ProgramStatus(program, path, version=prover.version())
    except MirrorballError as error:
        return ProgramStatus(program, path, trouble=str(error))


def examine_programs() -> list[ProgramStatus]:
    simulators = filter(None, (chip.second_simulator for chip in CHIPS.values()))
    programs = [*PROGRAMS, *(each.program for each in PROVERS.values())]
    programs += [each.program for each in simulators]
    return list(map(_status, dict.fromkeys(programs)))
