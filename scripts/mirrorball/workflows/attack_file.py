"""An attack, saved so that anyone can rerun it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from mirrorball.families.lookup import in_mode, saved_protocol
from mirrorball.model.steps import Step, StepError
from mirrorball.support.errors import BadInputError, CheckFailedError
from mirrorball.support.files import describe, read_json, write_new
from mirrorball.support.hexadecimal import Hex
from mirrorball_ref.errors import UsageError
from mirrorball_ref.modes import Mode

from .attack import FoundAttacks

MAX_FILE_BYTES = 1_000_000
MAX_STEPS = 200


class AttackFile(BaseModel):
    format_version: Literal[1]
    protocol: str
    dialect: str | None = None
    kem: str | None = None
    mode: Mode | None = None
    pattern: str | None = None  # in Noise notation, so that the file stands alone
    goal: str
    seed: Hex
    steps: list[Step] = Field(max_length=MAX_STEPS)


def save(path: Path, found: FoundAttacks, seed: bytes) -> None:
    """The first of the attacks goes into a new file."""
    attack = found.attacks[0] if found.attacks else None
    if attack is None or attack.goal is None:
        raise CheckFailedError("there is no attack on a claim to save")
    saved = AttackFile(
        format_version=1,
        protocol=found.protocol.name,
        dialect=found.protocol.dialect_name,
        kem=found.protocol.kem_name,
        mode=found.protocol.mode,
        pattern=found.protocol.notation,
        goal=attack.goal,
        seed=seed,
        steps=attack.execution.steps,
    )
    write_new(path, f"{saved.model_dump_json(indent=1, exclude_none=True)}\n".encode())


def rerun(path: Path) -> FoundAttacks:
    try:
        saved = AttackFile.model_validate(read_json(path, MAX_FILE_BYTES))
        protocol = saved_protocol(saved.protocol, saved.dialect, saved.pattern, saved.kem)
        protocol = in_mode(protocol, saved.mode)
        if not protocol.has_goal(saved.goal):
            raise UsageError(f"{protocol.name} has no goal {saved.goal[:80]!r}")
        return FoundAttacks(protocol, [protocol.rerun(saved.goal, saved.steps, saved.seed)])
    except ValidationError as error:
        raise BadInputError(f"{path}: {describe(error)}") from error
    except (UsageError, StepError) as error:
        raise BadInputError(f"{path}: {error}") from error
