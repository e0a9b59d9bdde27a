"""Vectors that call one function."""

from collections.abc import Iterator

from mirrorball.model.vectors import FunctionVector
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.functions import call
from mirrorball_ref.strobe import TAG_BYTES

from .forgeries import flipped, tag_forgeries


def answered_call(
    function: str, case: str, *inputs: bytes, flag: str | None = None
) -> FunctionVector:
    """It expects what the reference does."""
    try:
        output = call(function, inputs)
    except (RejectedError, UsageError):
        output = None
    flags = {"flags": [flag]} if flag else {}
    head = {"function": function, "id": f"{function}/{case}"}
    return FunctionVector.model_validate({**head, "inputs": inputs, "output": output, **flags})


def refused_call(function: str, case: str, flag: str, *inputs: bytes) -> FunctionVector:
    return FunctionVector(
        function=function, id=f"{function}/{case}", inputs=list(inputs), output=None, flags=[flag]
    )


def damaged_calls(
    function: str, place: str, message: bytes, *earlier_inputs: bytes
) -> Iterator[FunctionVector]:
    """`message` is the last input, and ends with a tag."""
    forged = list(tag_forgeries(message, len(message), TAG_BYTES))
    cases = [(f"tag/{name}", wrong, flag) for name, wrong, flag in forged]
    cases += [
        ("cut", message[:-1], "truncated"),
        ("cut-to-nothing", b"", "truncated"),
        ("extended", message + b"\0", "extended"),
    ]
    if len(message) > TAG_BYTES:
        cases.append(("altered", flipped(message, -TAG_BYTES - 1), "altered-ciphertext"))
    for case, wrong, flag in cases:
        yield refused_call(function, f"{place}/{case}", flag, *earlier_inputs, wrong)
