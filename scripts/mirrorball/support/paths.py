"""Where the suite's own files are, and where it caches what it builds."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data folders inside the package; a checkout has them at its root.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]
CORE = DATA / "core"
DOCS = DATA / "docs"
MODELS = DATA / "models"
PROOFS = DATA / "proofs"
VECTORS = DATA / "vectors"


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("MIRRORBALL_CACHE") or user_cache_path("mirrorball")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()
