"""Watches a program call the proved routines, and finds the calls that no contract speaks of."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from mirrorball.provers.coq import check_theorems
from mirrorball.support.errors import CheckFailedError
from mirrorball.targets.machine import Call, Machine
from mirrorball.targets.toolchain import Firmware

from .proof import HEADER, contracts_term, coq_list
from .routines import Routine

_UNCOVERED = re.compile(r"^(\w+)_uncovered =\s+\[([-\d;\s]*)\]\s+: list Z$", re.MULTILINE)


def watch_calls(machine: Machine, routines: Sequence[Routine]) -> dict[Routine, set[Call]]:
    """The sets fill as the machine runs."""
    calls: dict[Routine, set[Call]] = {}

    def note(routine: Routine) -> None:
        call = machine.current_call()
        arguments = call.arguments[: routine.restricted_arguments]
        calls.setdefault(routine, set()).add(replace(call, arguments=arguments))

    for routine in routines:
        if routine.symbol in machine.image.symbols:
            machine.watch(routine.symbol, partial(note, routine))
    return calls


def _values(call: Call) -> str:
    """No contract allows -1, so one that restricts an argument that was left out is not met."""
    return coq_list([call.stack_pointer, *call.arguments, *[-1] * (5 - len(call.arguments))])


def uncovered_calls(calls: Mapping[Routine, set[Call]], image: Firmware) -> dict[str, Call]:
    """One for each routine that has any, by its symbol."""
    text = f"{HEADER}From Mirrorball.Machine Require Callers.\n"
    by_values = {}
    for routine, own in calls.items():
        by_values[routine.symbol] = seen = {_values(call): call for call in sorted(own)}
        text += (
            f"Definition {routine.symbol}_uncovered := Eval vm_compute in hd [] (Callers.uncovered "
            f"{routine.convention} ({contracts_term(routine, image)}) "
            f"{coq_list(list(seen))}).\nPrint {routine.symbol}_uncovered.\n"
        )
    output = check_theorems(text, [])
    printed = dict(_UNCOVERED.findall(output))
    if printed.keys() != by_values.keys():
        raise CheckFailedError("Coq's answers do not match the routines", output[-500:])
    return {
        symbol: by_values[symbol][coq_list(values.replace(";", " ").split())]
        for symbol, values in printed.items()
        if values
    }
