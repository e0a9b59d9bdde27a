"""Things compiled from the suite's sources, cached by what went into them."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from .paths import cache_folder


def cached_build(
    name: str, sources: Iterable[Path], settings: str, build: Callable[[Path], None]
) -> Path:
    """Return the folder that `build` filled. It appears whole or not at all."""
    digest = hashlib.sha256(settings.encode())
    for source in sorted(sources):
        digest.update(source.name.encode() + hashlib.sha256(source.read_bytes()).digest())
    builds = cache_folder("builds")
    folder = builds / f"{name}-{digest.hexdigest()[:16]}"
    with FileLock(builds / f"{name}.lock"):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=builds) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                build(draft)
                draft.rename(folder)
    return folder
