"""Every Strobe operation of a handshake with the state after it, to locate a first difference."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import zip_longest
from typing import Any

from mirrorball.cases.player import Expectation, Fault
from mirrorball.model.vectors import StrobeStep, Vector, VectorMessage
from mirrorball.targets.interface import Start
from mirrorball.targets.reference import Party, RememberingKeyPair
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.strobe import Strobe

_RECORDED = ("ad", "send_clr", "recv_clr", "send_enc", "recv_enc", "send_mac", "recv_mac")


def strobe_trace(start: Start, messages: Sequence[VectorMessage]) -> list[StrobeStep]:
    """Empty if the dialect does not use Strobe."""
    steps: list[StrobeStep] = []

    def record(strobe: Strobe, name: str) -> None:
        operation = getattr(strobe, name)

        def recorded(argument: bytes | int) -> Any:
            output = operation(argument)
            data = output if isinstance(argument, int) else argument
            steps.append(StrobeStep(operation=name, data=data, state_after=bytes(strobe.state)))
            return output

        setattr(strobe, name, recorded)

    @dataclass(frozen=True)
    class Traced(Dialect):
        def new_strobe(self, protocol_name: str) -> Strobe:
            strobe = super().new_strobe(protocol_name)
            name = protocol_name.encode()
            steps.append(StrobeStep(operation="init", data=name, state_after=bytes(strobe.state)))
            for operation in _RECORDED:
                record(strobe, operation)
            return strobe

    traced = Traced(*(getattr(start.dialect, field.name) for field in fields(Dialect)))
    party = Party(replace(start, dialect=traced), RememberingKeyPair)
    for expected, message in zip(start.pattern.messages, messages, strict=False):
        if expected.sender is start.role:
            party.send(message.payload)
        else:
            party.receive(message.ciphertext)
    return steps


def trace_fault(vector: Vector, expected: Sequence[Expectation]) -> Fault | None:
    start = expected[0].operation
    if vector.strobe_trace and isinstance(start, Start):
        steps = zip_longest(strobe_trace(start, vector.messages), vector.strobe_trace)
        for number, (ours, theirs) in enumerate(steps, start=1):
            if ours != theirs:
                return Fault(f"step {number} of its strobe_trace is wrong")
    return None
