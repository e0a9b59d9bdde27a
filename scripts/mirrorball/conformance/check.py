"""Plays each side of a vector on a target, against the bytes that the file holds."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from os import cpu_count
from typing import Literal

from mirrorball.cases.player import Expectation
from mirrorball.families.lookup import player_of
from mirrorball.model.vectors import AnyVector, FunctionVector, Vector
from mirrorball.support.wording import printable
from mirrorball.targets.interface import (
    Call,
    HandshakeHash,
    Outcome,
    Receive,
    Rekey,
    Send,
    Sleep,
    Start,
    StoppedError,
    Target,
    UnsupportedError,
)
from mirrorball.targets.reference import Reference
from mirrorball_ref.dialects import DIALECTS, Dialect
from mirrorball_ref.errors import UsageError
from mirrorball_ref.modes import Mode

from .flags import FLAGS

STATUSES = ("passed", "failed", "skipped")
_OTHER_NOISE = "not a session of Noise revision 34 in one of its 16 suites"
_WORDS = {
    Start: ("start", ""),
    Rekey: ("rekey", ""),
    Sleep: ("save and restore", ""),
    Send: ("send", "ciphertext"),
    Receive: ("receive", "payload"),
    HandshakeHash: ("finish", "handshake_hash"),
    Call: ("run", "output"),
}


@dataclass(frozen=True)
class Result:
    status: Literal["passed", "failed", "skipped"]
    reason: str = ""  # for a pass, any policy that the target showed
    message: int | None = None  # counted from 1, as is `vector`
    diagnosis: str | None = None
    file: str = ""
    vector: int = 0
    protocol_name: str = ""
    case: str | None = None
    scope: str = ""  # the function that it calls, or its pattern and any special mode
    flags: tuple[str, ...] = ()
    was_wrongly_accepted: bool = False
    was_refused: bool = False

    def __str__(self) -> str:
        name = f"{self.protocol_name}, {self.case}" if self.case else self.protocol_name
        place = f"{self.file}: vector {self.vector} ({name})" if self.file else name
        message = f", message {self.message}" if self.message else ""
        return printable(f"{place}{message}: {self.reason}. {self.diagnosis or ''}".rstrip())


def with_status(results: Iterable[Result], status: str) -> list[Result]:
    return [result for result in results if result.status == status]


def check_vectors(
    file: str,
    vectors: Mapping[int, AnyVector | None],
    dialect: Dialect,
    target: Target,
    *,
    workers: int | None = None,
) -> Iterator[Result]:
    """`vectors` is keyed by their numbers in the file."""

    def check(number: int) -> Result:
        vector = vectors[number]
        if vector is None:
            return Result("skipped", _OTHER_NOISE, file=file, vector=number)
        if isinstance(vector, FunctionVector):
            name, case = vector.id, None
        else:
            name, case = vector.protocol_name, vector.case
        result = _check(vector, dialect, target)
        result = replace(result, file=file, vector=number, protocol_name=name, case=case)
        return replace(result, scope=_scope(vector), flags=tuple(vector.flags))

    # Threads, because the simulators do their work outside the interpreter.
    pool = ThreadPoolExecutor(workers or cpu_count())
    try:
        yield from pool.map(check, vectors)
    finally:
        pool.shutdown(cancel_futures=True)


def _scope(vector: AnyVector) -> str:
    if isinstance(vector, FunctionVector):
        is_jka = vector.function.startswith("jka-") and vector.inputs
        variant = f" {vector.inputs[0][:40].decode('latin-1')}" if is_jka else ""
        return vector.function + variant
    mode = [] if vector.mode is Mode.ORDERED else [vector.mode]
    return " ".join([vector.pattern_name, *mode, *vector.options])


def matching_dialects(vectors: Collection[AnyVector | None], used: Dialect) -> list[str]:
    """The dialects in which the reference fails none of them.

    There are none if `used` is one, for then the vectors are right and the target is at fault.
    """

    def fits(dialect: Dialect) -> bool:
        results = (_check(vector, dialect, Reference()) for vector in vectors if vector)
        return all(result.status != "failed" for result in results)

    return [] if fits(used) else [name for name, other in DIALECTS.items() if fits(other)]


def _check(vector: AnyVector, dialect: Dialect, target: Target) -> Result:
    expected: list[Expectation] = []
    try:
        expected = _expectations(vector, dialect, target)
        outcomes = target.run([each.operation for each in expected])
    except UsageError as error:
        return Result("failed", str(error))
    except StoppedError as error:
        return _after_stopping(vector, expected, error)
    if not isinstance(target, Reference):
        return _diagnosed(vector, expected, outcomes)
    result = _compare(expected, outcomes)
    if result.status == "passed" and isinstance(vector, Vector):
        fault = player_of(vector).fault_on_reference(vector, expected)
        return Result("failed", fault.reason, fault.message) if fault else result
    return result


def _expectations(vector: AnyVector, dialect: Dialect, target: Target) -> list[Expectation]:
    if isinstance(vector, Vector):
        return player_of(vector).expectations(vector, dialect, target)
    call = Call(vector.function, tuple(vector.inputs))
    output, flags = vector.output or b"", tuple(vector.flags)
    return [Expectation(vector.function, None, call, output, vector.verdict, flags)]


def _diagnosed(vector: AnyVector, expected: list[Expectation], outcomes: list[Outcome]) -> Result:
    result = _compare(expected, outcomes)
    if result.status == "failed" and not result.was_wrongly_accepted and isinstance(vector, Vector):
        found = player_of(vector).diagnose(expected, outcomes)
        return replace(result, diagnosis=found or result.diagnosis)
    return result


def _after_stopping(vector: AnyVector, expected: list[Expectation], error: StoppedError) -> Result:
    """A difference before the stop comes first, and may be its cause."""
    done = len(error.outcomes)
    earlier = _diagnosed(vector, expected[:done], list(error.outcomes))
    if earlier.status == "failed":
        return earlier
    if isinstance(error, UnsupportedError):
        return Result("skipped", str(error))
    doing = _WORDS[type(expected[done].operation)][0]
    reason = f"asked to {doing}, it {error}"
    known = [
        flag for flag in expected[done].flags if flag in FLAGS and FLAGS[flag].is_seen_to_crash
    ]
    return Result("failed", reason, expected[done].message, _notes(known))


def _compare(expected: list[Expectation], outcomes: list[Outcome]) -> Result:
    pairs = list(zip(expected, outcomes, strict=True))
    wrong = [(each, outcome) for each, outcome in pairs if not each.is_met_by(outcome)]
    if not wrong:
        choices = [
            (each.flags, bool(outcome.error)) for each, outcome in pairs if each.expect == "either"
        ]
        if not choices or expected[-1].expect == "failure":  # then it chose only when to refuse
            return Result("passed")
        verb = "refused" if any(refused for _, refused in choices) else "accepted"
        return Result("passed", f"{' '.join(choices[0][0])} is {verb}")
    first, outcome = min(wrong, key=lambda pair: _order(pair[0]))
    return Result(
        "failed",
        _explain(first, outcome),
        first.message,
        _notes(first.flags),
        was_wrongly_accepted=first.expect == "failure",
        was_refused=bool(outcome.error),
    )


def _order(expectation: Expectation) -> tuple[bool, int, bool]:
    """As the events of a real session: a message is sent before it is received."""
    operation = expectation.operation
    return (
        isinstance(operation, HandshakeHash),
        expectation.message or 0,
        isinstance(operation, Receive),
    )


def _notes(flags: Iterable[str]) -> str | None:
    return " ".join(FLAGS[flag].note for flag in flags if flag in FLAGS) or None


def _explain(expectation: Expectation, outcome: Outcome) -> str:
    who, (doing, result) = expectation.who, _WORDS[type(expectation.operation)]
    if outcome.error:
        return f"{who} could not {doing}: {outcome.error}"
    if expectation.expect == "failure":
        return f"{who} should have refused to {doing} it"
    ours, theirs = outcome.output, expectation.output
    if len(ours) != len(theirs):
        return f"{who}'s {result} has {len(ours)} bytes, the vector's {len(theirs)}"
    at = next(i for i in range(len(ours)) if ours[i] != theirs[i])
    return (
        f"{who}'s {result} differs from byte {at}: "
        f"computed {ours[at : at + 8].hex()}, the vector has {theirs[at : at + 8].hex()}"
    )
