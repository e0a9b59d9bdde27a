"""Runs core/audit/calls.c, and gathers what each of its calls leaks."""

import struct
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import assert_never

from mirrorball.support.errors import CheckFailedError
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.support.wording import counted
from mirrorball.targets.debug_info import source_line_at

from .build import CALL_PARTS
from .operations import Leak
from .tracker import Tracker


class _Event(IntEnum):
    """As in core/audit/events.h."""

    CONCEAL = 0
    PUBLISH = 1
    BEGIN = 2
    END = 3
    EXPECTATION = 4


class Kind(StrEnum):
    BRANCH = "branch"
    ADDRESS = "address"
    VARIABLE_TIME = "variable-time"
    HELPER = "helper"
    STACK = "stack"


@dataclass(frozen=True)
class Exposure:
    """A place at which a secret shows."""

    kind: Kind
    function: str
    file: str | None
    line: int | None
    call: str  # the first public function that showed it
    problem: str


@dataclass
class Calls:
    exposures: dict[object, Exposure] = field(default_factory=dict)  # one of a kind for each line
    secret_stack_bytes: int = 0  # the most that one call left
    functions: set[str] = field(default_factory=set)
    passed: int = 0
    failures: list[str] = field(default_factory=list)

    def count(self, is_right: bool, failure: str) -> None:
        if is_right:
            self.passed += 1
        else:
            self.failures.append(failure)


def watch_calls(trackers: Mapping[str, Tracker]) -> Calls:
    calls = Calls()
    for part in CALL_PARTS:
        _watch_part(calls, trackers[part], part)
    return calls


def _watch_part(calls: Calls, tracker: Tracker, part: str) -> None:
    at, call = tracker.image.symbols, ""
    stack = at["stack_limit"], at["stack_top"] - at["stack_limit"]
    has_followed = False

    def on_event() -> None:
        nonlocal call, has_followed
        number, address, count = struct.unpack("<3I", tracker.read(at["audit_event"], 12))
        match event := _Event(number):
            case _Event.CONCEAL:
                tracker.write(address, fixed_bytes("audit", count))
                tracker.mark(address, count, is_secret=True)
            case _Event.PUBLISH:
                has_followed |= any(tracker.secrets[address : address + count])
                tracker.mark(address, count, is_secret=False)
            case _Event.BEGIN:  # what happened since the last call was not the core's doing
                call = _text(tracker, address)
                tracker.mark(*stack, is_secret=False)
                tracker.forget_registers()
                list(tracker.take_leaks())
            case _Event.END:
                calls.functions.add(call)
                calls.count(bool(count), f"{call} returned the wrong status")
                _note_leaks(calls, tracker, call)
                _note_stack(calls, tracker, call)
            case _Event.EXPECTATION:
                calls.count(bool(count), f"after {call}, {_text(tracker, address)} is false")
            case _:
                assert_never(event)

    tracker.call(part, on_event)
    if not has_followed:
        raise CheckFailedError(
            "the audit followed no secret. Leave out any flag that drops symbols"
        )


def _text(tracker: Tracker, address: int) -> str:
    return tracker.read(address, 200).partition(b"\0")[0].decode(errors="replace")


def _note(calls: Calls, tracker: Tracker, call: str, at: int, kind: Kind, problem: str) -> None:
    function = tracker.image.function_at(at)
    path, line = source_line_at(tracker.image, at) or (None, None)
    exposure = Exposure(kind, function, str(path) if path else None, line, call, problem)
    calls.exposures.setdefault((kind, function, path, line), exposure)


def _note_leaks(calls: Calls, tracker: Tracker, call: str) -> None:
    for at, leaks, helper in tracker.take_leaks():
        if helper:
            name = tracker.image.function_at(helper)
            problem = f"a secret reaches the compiler's helper {name}"
            _note(calls, tracker, call, at, Kind.HELPER, problem)
            continue
        if Leak.BRANCH in leaks:
            _note(calls, tracker, call, at, Kind.BRANCH, "a branch depends on a secret")
        if Leak.ADDRESS in leaks:
            _note(calls, tracker, call, at, Kind.ADDRESS, "an address depends on a secret")
        if Leak.VARIABLE_TIME in leaks:
            name = tracker.instruction_at(at).text.split()[0]
            problem = f"a secret reaches {name}, whose time depends on its operands"
            _note(calls, tracker, call, at, Kind.VARIABLE_TIME, problem)


def _note_stack(calls: Calls, tracker: Tracker, call: str) -> None:
    limit, top = (tracker.image.symbols[name] for name in ("stack_limit", "stack_top"))
    used = bytes(tracker.secrets[limit:top]).lstrip(b"\0")
    left = [address for address, secret in enumerate(used, top - len(used)) if secret]
    calls.secret_stack_bytes = max(calls.secret_stack_bytes, len(left))
    pointer = tracker.register(tracker.instruction_set.stack_pointer)
    # One exposure for each function, at the instruction that stored its deepest byte.
    owners = {address: tracker.image.function_at(tracker.writer_of(address)) for address in left}
    for function, count in Counter(owners.values()).items():
        deepest = min(address for address in left if owners[address] == function)
        problem = (
            f"it leaves {counted(count, 'secret byte')} on the stack, "
            f"{pointer - deepest} bytes below the caller"
        )
        _note(calls, tracker, call, tracker.writer_of(deepest), Kind.STACK, problem)
