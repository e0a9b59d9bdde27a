"""Writes a report into a folder, and never replaces or removes a file that it did not write."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from mirrorball.support.errors import BadInputError
from mirrorball.support.files import read_text, write_atomically

MANIFEST = "mirrorball-report.json"
MAX_MANIFEST_BYTES = 4_000_000
_Inside = Annotated[str, StringConstraints(pattern=r"^([a-z]+/)?[A-Za-z0-9][A-Za-z0-9+.-]*$")]


class _Manifest(BaseModel):
    generated_by: Literal["mirrorball report"]
    format_version: Literal[1]
    files: dict[_Inside, list[str]]  # the SHA-256 of each; two while it is being replaced


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _refusal(path: Path) -> BadInputError:
    return BadInputError(
        f"{path} is not as `mirrorball report` left it, so nothing was written; "
        "move it, or choose another --out"
    )


def _own_files(folder: Path) -> dict[str, str]:
    """The hashes of the files that an earlier report wrote, and that nobody has changed."""
    path = folder / MANIFEST
    if not path.exists():
        return {}
    try:
        listed = _Manifest.model_validate_json(read_text(path, MAX_MANIFEST_BYTES)).files
    except ValidationError as error:
        raise _refusal(path) from error
    present = (name for name in listed if (folder / name).is_file())
    hashes = {name: _file_sha256(folder / name) for name in present}
    return {name: found for name, found in hashes.items() if found in listed[name]}


def require_room(folder: Path, names: Iterable[str]) -> dict[str, str]:
    own = _own_files(folder)
    for name in names:
        path = folder / name
        if path.is_symlink() or (path.exists() and name not in own):
            raise _refusal(path)
        if blocker := next((up for up in path.parents if up.exists() and not up.is_dir()), None):
            raise BadInputError(f"{blocker} is not a folder; choose another --out")
    return own


def _write_manifest(folder: Path, *versions: Mapping[str, str]) -> None:
    files: dict[str, list[str]] = {}
    for version in versions:
        for name, sha256 in version.items():
            files.setdefault(name, []).append(sha256)
    manifest = _Manifest(generated_by="mirrorball report", format_version=1, files=files)
    write_atomically(folder / MANIFEST, manifest.model_dump_json().encode())


def write_report(folder: Path, files: Mapping[str, bytes]) -> None:
    old = require_room(folder, files)
    new = {name: _sha256(data) for name, data in files.items()}
    _write_manifest(folder, old, new)  # so that an interrupted run can be repeated
    for name, data in files.items():
        if old.get(name) != new[name]:
            write_atomically(folder / name, data)
    for name in old.keys() - new.keys():
        (folder / name).unlink()
    _write_manifest(folder, new)
