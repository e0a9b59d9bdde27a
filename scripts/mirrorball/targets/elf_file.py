"""Opens a user's ELF file, within the limits that docs/commands.md states."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mirrorball.support.errors import BadInputError

MOST_FILE_BYTES = 256 * 2**20  # most of which may be debugging information
MOST_MEMORY_BYTES = 64 * 2**20
MOST_SEGMENTS, MOST_SECTIONS, MOST_SYMBOLS = 256, 20_000, 200_000


def _require(path: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadInputError(f"{path}: it has {count:,} {what}, and the limit is {limit:,}")


def _check_limits(path: Path, elf: ELFFile, file_bytes: int) -> None:
    """Each count is checked before what it counts is read."""
    _require(path, elf.num_segments(), MOST_SEGMENTS, "segments")
    _require(path, elf.num_sections(), MOST_SECTIONS, "sections")
    sections, segments = list(elf.iter_sections()), list(elf.iter_segments("PT_LOAD"))
    tables = [each for each in sections if isinstance(each, SymbolTableSection)]
    _require(path, sum(table.num_symbols() for table in tables), MOST_SYMBOLS, "symbols")
    loaded = [each for each in sections if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
    memory_bytes = max(
        sum(max(each["sh_size"], each.data_size) for each in loaded),
        sum(max(each["p_memsz"], each["p_filesz"]) for each in segments),
    )
    _require(path, memory_bytes, MOST_MEMORY_BYTES, "bytes to load")
    ends = [each["p_offset"] + each["p_filesz"] for each in segments if each["p_filesz"]]
    ends += [
        each["sh_offset"] + each["sh_size"] for each in loaded if each["sh_type"] != "SHT_NOBITS"
    ]
    if max(ends, default=0) > file_bytes:
        raise ELFError("the file is cut short")


@contextmanager
def open_elf(path: Path) -> Iterator[ELFFile]:
    """It is parsed as it is used, so a fault that is met later is bad input too."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadInputError(f"{path}: this is a folder, a device or a pipe, and not a file")
        _require(path, status.st_size, MOST_FILE_BYTES, "bytes")
        file = path.open("rb")
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    with file:
        try:
            elf = ELFFile(file)
            _check_limits(path, elf, status.st_size)
            yield elf
        # A wild offset fails in the seek, and pyelftools asserts some of what it expects.
        except (ELFError, OverflowError, ValueError, OSError, AssertionError) as error:
            raise BadInputError(
                f"{path}: this is not a whole ELF file ({error}). Give the compiler's or the "
                "linker's output, and not a .bin or .hex made from it"
            ) from error
