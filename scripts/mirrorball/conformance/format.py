"""The vector file. Unknown keys are ignored, as other Noise tools ignore ours."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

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
from mirrorball.support.hexadecimal import Hex, Hex32, HexHash, HexKey
from mirrorball.targets.interface import Option
from mirrorball_ref.dialects import ALL_DIALECTS, NOISE_DIALECTS, SPEC, Dialect
from mirrorball_ref.modes import Mode
from mirrorball_ref.notation import pattern_name
from mirrorball_ref.pattern import Role

from .flags import NOTES
from .foreign import foreign_format, refuse_misspelt_keys

MAX_FILE_BYTES = 200_000_000
_NOISE_NAME = re.compile(r"Noise(?P<obsolete>PSK)?_(?P<pattern>[^_]+)_(?P<suite>[^_]+_[^_]+_[^_]+)")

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
    sleep_before: bool = Field(False, description="each party is first saved and restored")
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
    options: list[Option] = []
    fallback: bool = Field(
        False, description="the first message is refused, and a fallback follows"
    )
    fallback_pattern: str = "XXfallback"
    init_prologue: Hex = b""
    init_static: HexKey | None = None
    init_ephemeral: HexKey | None = None
    init_remote_static: HexKey | None = None
    init_remote_ephemeral: HexKey | None = None
    init_psks: list[Hex32] = []
    resp_prologue: Hex = b""
    resp_static: HexKey | None = None
    resp_ephemeral: HexKey | None = None
    resp_remote_static: HexKey | None = None
    resp_remote_ephemeral: HexKey | None = None
    resp_psks: list[Hex32] = []
    handshake_hash: HexHash | None = None
    messages: list[VectorMessage] = Field(min_length=1)
    strobe_trace: list[StrobeStep] = Field([], description="the initiator's, for debugging")

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(flag for message in self.messages for flag in message.flags))

    @property
    def pattern_name(self) -> str:
        named = _NOISE_NAME.fullmatch(self.protocol_name)
        return named["pattern"] if named else pattern_name(self.protocol_name)

    @property
    def suite(self) -> Dialect | None:
        """A name of standard Noise says its own dialect, whatever the file's is."""
        named = _NOISE_NAME.fullmatch(self.protocol_name)
        return NOISE_DIALECTS.get(named["suite"]) if named else None


class FunctionVector(_SpellChecked):
    function: str
    id: str
    inputs: list[Hex]
    output: Hex | None = Field(description="null if the call must fail")
    expect: Literal["either"] | None = Field(None, description="if refusing it is a policy")
    flags: list[str] = []

    @model_validator(mode="after")
    def _a_policy_has_an_output(self) -> Self:
        if self.expect and self.output is None:
            raise ValueError("a call that may be accepted needs its output")
        return self

    @property
    def verdict(self) -> Literal["success", "failure", "either"]:
        return self.expect or ("failure" if self.output is None else "success")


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


def _in_our_layout(vector: Any) -> Any:
    """None for another kind of Noise. noise-c has `name`, and names a fallback by its end."""
    if not isinstance(vector, dict):
        return {} if vector is None else vector
    name = vector.get("protocol_name", vector.get("name"))
    named = _NOISE_NAME.fullmatch(name) if isinstance(name, str) else None
    if not named:
        return vector
    if named["obsolete"] or named["suite"] not in NOISE_DIALECTS or vector.get("fail"):
        return None
    if vector.get("fallback") and "pattern" in vector:
        first = f"Noise_{vector['pattern']}_{named['suite']}"
        return vector | {"protocol_name": first, "fallback_pattern": named["pattern"]}
    stated = {key: value for key, value in vector.items() if value is not None}  # snow writes nulls
    return stated | {"protocol_name": name}


class VectorFile(_SpellChecked):
    format_version: Literal[1] = 1
    dialect: str | None = None
    notes: dict[str, str] = {}
    vectors: list[Annotated[_Tagged, BeforeValidator(_in_our_layout)]]

    @property
    def own_dialect(self) -> Dialect:
        return ALL_DIALECTS[self.dialect or SPEC.name]


def load_vectors(path: Path) -> VectorFile:
    """A vector of a suite that we do not have is loaded as None."""
    content = read_json(path, MAX_FILE_BYTES)
    if name := foreign_format(content):
        raise BadInputError(f"{path}: this is {name}, and not a file of Noise or Disco vectors")
    try:
        file = VectorFile.model_validate(content)
    except ValidationError as error:
        raise BadInputError(f"{path}: {describe(error, ('session', 'call'))}") from error
    if file.dialect is not None and file.dialect not in ALL_DIALECTS:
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
