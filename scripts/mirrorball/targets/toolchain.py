"""Compiles the core and its harness for each target."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ..builds import cached_build
from ..paths import CORE
from ..programs import CC, CLANG, LLD

SIM = CORE / "sim"
C_FLAGS = (
    *("-std=c99", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"),
    *(f"-I{CORE / 'include'}", f"-I{CORE / 'src'}"),
)
FIRMWARE_FLAGS = ("-ffreestanding", "-nostdlibinc", "-ffunction-sections", "-fdata-sections")


def core_sources(architecture: str | None = None) -> list[Path]:
    """The portable files, less those that a file of the same name under arch/ replaces."""
    special = (CORE / "arch" / architecture).glob("*.[cS]") if architecture else ()
    by_name = {path.stem: path for path in (*(CORE / "src").glob("*.c"), *special)}
    return sorted(by_name.values())


def _every_core_file() -> list[Path]:
    return [path for path in CORE.rglob("*") if path.is_file()]


@cache
def host_harness(buffer_bytes: int, extra_flags: tuple[str, ...] = ()) -> Path:
    flags = [*C_FLAGS, f"-DHARNESS_BYTES={buffer_bytes}", *extra_flags]

    def build(folder: Path) -> None:
        sources = [*core_sources(), SIM / "harness.c", SIM / "host_main.c"]
        CC.run([*flags, *sources, "-o", folder / "harness"])

    settings = f"{CC.run(['--version'])} {flags}"
    return cached_build("host", _every_core_file(), settings, build) / "harness"


@dataclass(frozen=True)
class Firmware:
    path: Path
    symbols: dict[str, int]
    segments: Sequence[tuple[int, bytes]]


@cache
def firmware(
    architecture: str, board: str, cpu_flags: tuple[str, ...], buffer_bytes: int
) -> Firmware:
    """`board` names the entry code and the linker script in core/sim."""
    flags = [*C_FLAGS, *FIRMWARE_FLAGS, *cpu_flags, f"-DHARNESS_BYTES={buffer_bytes}"]

    def build(folder: Path) -> None:
        harness = [SIM / "harness.c", SIM / "runtime.c", SIM / f"{board}.S"]
        CLANG.run([*flags, "-c", *core_sources(architecture), *harness], folder=folder)
        layout = ["--gc-sections", "--nmagic", f"-L{SIM}", f"-T{SIM / board}.ld"]
        LLD.run([*layout, *sorted(folder.glob("*.o")), "-o", folder / "harness.elf"])

    settings = f"{CLANG.run(['--version'])} {LLD.run(['--version'])} {flags}"
    path = cached_build(architecture, _every_core_file(), settings, build) / "harness.elf"
    with path.open("rb") as file:
        elf = ELFFile(file)
        symbols = {
            symbol.name: symbol["st_value"]
            for table in elf.iter_sections()
            if isinstance(table, SymbolTableSection)
            for symbol in table.iter_symbols()
        }
        segments = [(s["p_vaddr"], s.data()) for s in elf.iter_segments("PT_LOAD")]
    return Firmware(path, symbols, segments)
