"""An attack, saved so that anyone can rerun it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.steps import Execution, Step, StepError
from mirrorball.protocol import Protocol
from mirrorball.support.errors import BadInputError
from mirrorball.support.files import describe, read_json
from mirrorball.support.hexadecimal import Hex
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.errors import UsageError
from mirrorball_ref.jka.variants import VARIANTS
from mirrorball_ref.notation import parse_pattern

MAX_FILE_BYTES = 1_000_000
MAX_STEPS = 200


class AttackFile(BaseModel):
    format_version: Literal[1]
    protocol: str
    dialect: str | None = None
    pattern: str | None = None  # in Noise notation, so that the file stands alone
    goal: str
    seed: Hex
    steps: list[Step] = Field(max_length=MAX_STEPS)


def attack_file(
    protocol: Protocol[Any], goal: object, steps: list[Step], seed: bytes
) -> AttackFile:
    lines = protocol.script.pattern.lines() if isinstance(protocol, DiscoProtocol) else []
    return AttackFile(
        format_version=1,
        protocol=protocol.name,
        dialect=protocol.dialect_name,
        pattern="\n".join(lines) or None,
        goal=protocol.goal_name(goal),
        seed=seed,
        steps=steps,
    )


def rerun(path: Path) -> tuple[Protocol[Any], object, Execution]:
    try:
        saved = AttackFile.model_validate(read_json(path, MAX_FILE_BYTES))
        protocol = _protocol_of(saved)
        goal = protocol.find_goal(saved.goal)
        if goal is None:
            raise UsageError(f"{protocol.name} has no goal {saved.goal[:80]!r}")
        return protocol, goal, protocol.execute(goal, saved.steps, saved.seed)
    except ValidationError as error:
        raise BadInputError(f"{path}: {describe(error)}") from error
    except (UsageError, StepError) as error:
        raise BadInputError(f"{path}: {error}") from error


def _protocol_of(saved: AttackFile) -> Protocol[Any]:
    if saved.pattern is not None and saved.dialect in DIALECTS:
        return DiscoProtocol(parse_pattern(saved.pattern, saved.protocol), DIALECTS[saved.dialect])
    if saved.pattern is None and saved.protocol in VARIANTS:
        return JkaProtocol(VARIANTS[saved.protocol])
    raise UsageError("the file names neither a JKA variant, nor a pattern and a known dialect")
