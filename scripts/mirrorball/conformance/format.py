"""The vector file. Unknown keys are ignored, as other Noise tools ignore ours."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    Discriminator,
    Field,
    PlainSerializer,
    Tag,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from mirrorball.support.errors import BadInputError
from mirrorball.support.files import describe, read_json
from mirrorball.support.hexadecimal import Hex, Hex32
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.pattern import Role
from mirrorball_ref.transport import Mode

from .flags import NOTES
from .foreign import foreign_format, refuse_misspelt_keys

MAX_FILE_BYTES = 200_000_000
_OTHER_SUITE = re.compile(
    r"Noise(PSK)?_[^_]+_[^_]+_(ChaChaPoly|AESGCM)_(SHA256|SHA512|BLAKE2s|BLAKE2b)"
)

# A decimal string, since many JSON readers lose the low bits of a 64-bit number.
Nonce = Annotated[
    int,
    Field(ge=0, lt=2**64),
    PlainSerializer(str),
    WithJsonSchema({"type": ["string", "integer"], "pattern": "^[0-9]+$"}),
]


class _SpellChecked(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _no_misspelt_key(cls, given: Any) -> Any:
        if isinstance(given, dict):
            refuse_misspelt_keys(given, cls.model_fields)
        return given


class VectorMessage(_SpellChecked):
    payload: Hex
    ciphertext: Hex
    nonce: Nonce | None = None
    rekey_before: bool = False
    expect: Literal["success", "failure", "either"] = "success"
    sender: Role | None = Field(None, description="if it is not the party whose turn it is")
    flags: list[str] = Field([], description="what this message tests; see the file's notes")


class StrobeStep(_SpellChecked):
    operation: str
    data: Hex
    state_after: Hex


class Vector(_SpellChecked):
    protocol_name: str
    id: str | None = None
    case: str | None = None
    side: Role | None = Field(None, description="the one party that this vector tests")
    pattern_notation: str | None = Field(None, description="for a pattern that Noise does not name")
    mode: Mode = Mode.ORDERED
    init_prologue: Hex = b""
    init_static: Hex32 | None = None
    init_ephemeral: Hex32 | None = None
    init_remote_static: Hex32 | None = None
    init_psks: list[Hex32] = []
    resp_prologue: Hex = b""
    resp_static: Hex32 | None = None
    resp_ephemeral: Hex32 | None = None
    resp_remote_static: Hex32 | None = None
    resp_psks: list[Hex32] = []
    handshake_hash: Hex32 | None = None
    messages: list[VectorMessage] = Field(min_length=1)
    strobe_trace: list[StrobeStep] = Field([], description="the initiator's, for debugging")

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(flag for message in self.messages for flag in message.flags))


class FunctionVector(_SpellChecked):
    function: str
    id: str
    inputs: list[Hex]
    output: Hex | None = Field(description="null if the call must fail")
    flags: list[str] = []


def _kind(vector: Any) -> str:
    is_function = isinstance(vector, FunctionVector) or (
        isinstance(vector, dict) and "function" in vector
    )
    if vector is None:
        return ""
    return "call" if is_function else "session"


AnyVector = Vector | FunctionVector
_Tagged = Annotated[
    Annotated[Vector, Tag("session")]
    | Annotated[FunctionVector, Tag("call")]
    | Annotated[None, Tag("")],
    Discriminator(_kind),
]


def _none_if_other_suite(vector: Any) -> Any:
    if isinstance(vector, dict):
        name = vector.get("protocol_name", vector.get("name"))
        if isinstance(name, str) and _OTHER_SUITE.fullmatch(name):
            return None
    return {} if vector is None else vector


class VectorFile(_SpellChecked):
    format_version: Literal[1] = 1
    dialect: str | None = None
    notes: dict[str, str] = {}
    vectors: list[Annotated[_Tagged, BeforeValidator(_none_if_other_suite)]]


def load_vectors(path: Path) -> VectorFile:
    """A vector of another Noise suite is loaded as None."""
    content = read_json(path, MAX_FILE_BYTES)
    if name := foreign_format(content):
        raise BadInputError(f"{path}: this is {name}, and not a file of Noise or Disco vectors")
    try:
        file = VectorFile.model_validate(content)
    except ValidationError as error:
        raise BadInputError(f"{path}: {describe(error, ('session', 'call'))}") from error
    if file.dialect is not None and file.dialect not in DIALECTS:
        raise BadInputError(f"{path}: unknown dialect {file.dialect[:40]!r}")
    return file


def _as_json(vector: AnyVector) -> dict[str, Any]:
    is_session = isinstance(vector, Vector)  # a function's null output means something
    return vector.model_dump(mode="json", exclude_unset=True, exclude_none=is_session)


def dump_vectors(dialect: str, vectors: Sequence[AnyVector]) -> str:
    """One vector a line, so that a change shows as a short diff."""
    notes = {flag: NOTES[flag] for vector in vectors for flag in vector.flags}
    head = {"generated_by": "mirrorball vectors generate", "format_version": 1, "dialect": dialect}
    lines = ",\n".join(json.dumps(_as_json(vector)) for vector in vectors)
    return f'{json.dumps(head | {"notes": notes})[:-1]}, "vectors": [\n{lines}\n]}}\n'


def json_schema() -> str:
    schema = {"$comment": "Generated by `mirrorball regenerate`."} | VectorFile.model_json_schema()
    return "{" + json.dumps(schema, indent=1)[2:].lstrip() + "\n"
