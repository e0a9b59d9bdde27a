"""A user's own firmware image, and the console through which it is driven."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS

from mirrorball.support.errors import BadInputError

from .elf_file import open_elf


@dataclass(frozen=True)
class UserImage:
    entry: int
    segments: Sequence[tuple[int, bytes]]  # where a programmer would put each
    regions: Sequence[range]  # every address that it occupies, once it runs too
    first_bytes: bytes  # of its lowest section, where a Cortex-M has its vectors


def read_image(path: Path, machine: str) -> UserImage:
    """`machine` is ELF's name for the processor, such as EM_ARM."""
    with open_elf(path) as elf:
        if elf["e_machine"] != machine or not elf.little_endian:
            raise BadInputError(
                f"{path}: it is for {elf.get_machine_arch()}, which is not this target"
            )
        loaded = list(elf.iter_segments("PT_LOAD"))
        if elf["e_type"] != "ET_EXEC" or not loaded:
            raise BadInputError(f"{path}: it is not a linked program")
        segments = [(each["p_paddr"], each.data()) for each in loaded if each["p_filesz"]]
        regions = [range(address, address + len(data)) for address, data in segments]
        regions += [range(each["p_vaddr"], each["p_vaddr"] + each["p_memsz"]) for each in loaded]
        sections = [
            each
            for each in elf.iter_sections("SHT_PROGBITS")
            if each["sh_flags"] & SH_FLAGS.SHF_ALLOC and each["sh_size"]
        ]
        lowest = min(sections, key=lambda each: each["sh_addr"], default=None)
        return UserImage(elf["e_entry"], segments, regions, lowest.data()[:8] if lowest else b"")


def read_console(most: int) -> bytes:
    """At least one byte, and no more than a line. The process ends when its input does."""
    return sys.stdin.buffer.readline(most) or sys.exit(0)


def write_console(data: bytes, *, is_error: bool = False) -> None:
    stream = (sys.stderr if is_error else sys.stdout).buffer
    stream.write(data)
    if is_error or b"\n" in data:
        stream.flush()
