"""Reading what users give us, and writing so that no reader sees half a file."""

import json
import os
import shutil
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .errors import BadInputError

_PIECE_BYTES = 2**20
_MARK_BYTES = 256


def read_text(path: Path, limit: int) -> str:
    try:
        data = bytearray()
        with path.open("rb") as file:
            # In pieces: read(n) allocates n bytes, however short the file is.
            while len(data) <= limit and (piece := file.read(_PIECE_BYTES)):
                data += piece
        if len(data) > limit:
            raise BadInputError(f"{path}: the file is over the limit of {limit:,} bytes")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path}: the file is not UTF-8 text; save it as UTF-8") from error


def read_json(path: Path, limit: int) -> Any:
    try:
        return json.loads(read_text(path, limit))
    except json.JSONDecodeError as error:
        raise BadInputError(f"{path}:{error.lineno}: not JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise BadInputError(f"{path}: not usable JSON: {error}") from error


def describe(error: ValidationError, internal_names: Collection[str] = ()) -> str:
    """The first fault, placed as a person counts: 'vector 2, message 1, payload: ...'."""
    fault = error.errors()[0]
    place: list[str] = []
    for part in fault["loc"]:
        if isinstance(part, int) and place:
            place[-1] = f"{place[-1].removesuffix('s')} {part + 1}"
        elif part not in internal_names:
            place.append(str(part))
    reason = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "model_type":
        reason = "expected a JSON object"
    return f"{', '.join(place)}: {reason}" if place else reason


def write_atomically(path: Path, data: bytes) -> None:
    """Writes through a symbolic link, and keeps the permissions of the file that it replaces."""
    try:
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:  # which may name the draft, or no file
        raise OSError(error.errno, error.strerror, str(path)) from error


def _is_stream(path: Path) -> bool:
    """A device or a pipe, or /dev/stdout and its kin wherever they lead."""
    is_special = path.exists() and not path.is_file()
    return is_special or path.absolute().parent in (Path("/dev"), Path("/dev/fd"))


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    is_there = os.path.lexists(path)
    if is_there:
        os.close(os.open(path, os.O_WRONLY))  # renaming alone would replace a read-only file
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.touch(0o600 if is_there else 0o666, exist_ok=False)
        draft.write_bytes(data)
        if is_there:
            _copy_permissions(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    for owner in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(PermissionError):  # only root may give a file away
            os.chown(new, *owner)
    shutil.copystat(old, new)  # with any access control list
    new.touch()


def require_replaceable(path: Path, mark: bytes, kind: str) -> None:
    """A slip in a file's name must not cost the user that file. A `kind` has `mark` early on."""
    if path.is_file() and not _is_stream(path):
        with path.open("rb") as file:
            start = file.read(_MARK_BYTES)
        if start and mark not in start:
            raise BadInputError(f"{path}: this is not {kind}, so it is not overwritten")


def write_new(path: Path, data: bytes) -> None:
    """Never replaces a file, and leaves none behind if the disk fills."""
    path.touch(exist_ok=False)
    try:
        write_atomically(path, data)
    except OSError:
        path.unlink()
        raise
