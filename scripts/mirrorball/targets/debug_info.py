"""Which source line an address of the firmware belongs to."""

import os
from bisect import bisect_right
from functools import lru_cache
from pathlib import Path

from elftools.elf.elffile import ELFFile

from .toolchain import Firmware

SourceLine = tuple[Path, int]


def source_lines(image: Firmware) -> dict[int, SourceLine]:
    """By the address at which each begins. An instruction that is written as `.word` has none."""
    return _source_lines(image.path)


def source_line_at(image: Firmware, address: int) -> SourceLine | None:
    """Code that the compiler gave no line takes the one before it in its function."""
    lines = source_lines(image)
    starts = list(lines)
    index = bisect_right(starts, address) - 1
    if index < 0 or image.function_at(starts[index]) != image.function_at(address):
        return None
    return lines[starts[index]]


@lru_cache(maxsize=1)
def _source_lines(path: Path) -> dict[int, SourceLine]:
    found = {}
    with path.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False)
        for unit in dwarf.iter_CUs():
            table = dwarf.line_program_for_CU(unit)
            # Our builds ask for version 4. The rest is a library's, and is numbered differently.
            if table is None or table["version"] > 4:
                continue
            folder = unit.get_top_DIE().attributes["DW_AT_comp_dir"].value
            folders = [folder, *table["include_directory"]]
            paths = [
                Path(os.fsdecode(folders[each.dir_index]), os.fsdecode(each.name))
                for each in table["file_entry"]
            ]
            is_linked = None  # the lines of dropped code start from address 0
            for state in filter(None, (row.state for row in table.get_entries())):
                if is_linked is None:
                    is_linked = state.address > 1
                if state.end_sequence:
                    is_linked = None
                elif is_linked and state.line:
                    found[state.address] = (paths[state.file - 1], state.line)
    return dict(sorted(found.items()))
