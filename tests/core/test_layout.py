"""The core's files depend on one another in one direction only."""

import re
from graphlib import TopologicalSorter

from elftools.elf.elffile import ELFFile

from mirrorball.support.programs import CC
from mirrorball.targets.toolchain import C_FLAGS, core_sources


def test_no_two_files_need_each_other(tmp_path):
    CC.run([*C_FLAGS, "-O0", "-c", *core_sources()], folder=tmp_path)
    homes, needs = {}, {}
    for path in tmp_path.iterdir():
        with path.open("rb") as file:
            symbols = list(ELFFile(file).get_section_by_name(".symtab").iter_symbols())
        shared = [symbol for symbol in symbols if symbol["st_info"]["bind"] == "STB_GLOBAL"]
        needs[path.stem] = {symbol.name for symbol in shared if symbol["st_shndx"] == "SHN_UNDEF"}
        homes |= {
            symbol.name: path.stem for symbol in shared if symbol.name not in needs[path.stem]
        }
    graph = {stem: {homes[name] for name in names & homes.keys()} for stem, names in needs.items()}
    for source in core_sources():
        defined = [name for name, home in homes.items() if home == source.stem]
        for stem in re.findall(r'#include "(\w+)\.h"', source.read_text()):
            # Inline functions are a dependency too, unless the header is the file's own.
            if stem in graph and not any(
                map((source.parent / f"{stem}.h").read_text().count, defined)
            ):
                graph[source.stem] |= {stem} - {source.stem}
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError on a cycle
    assert order.index("secrecy") < order.index("bytes")
