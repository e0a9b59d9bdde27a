"""Another implementation's function, from an object or a linked ELF file, under our own rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS

from mirrorball.model.vectors import Buffers
from mirrorball.support.cache import cached_build
from mirrorball.support.cache_key import Inputs
from mirrorball.support.errors import BadInputError, CheckFailedError
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.support.paths import CORE
from mirrorball.support.programs import CC, CLANG, LLD
from mirrorball.targets.chip import Chip
from mirrorball.targets.elf_file import open_elf
from mirrorball.targets.toolchain import SIM, Firmware, defined_symbols, firmware, functions_among
from mirrorball_ref.dialects import SPEC

from .record import Figures
from .rows import ROWS
from .simulated import Measurement, profile

# The arguments that each row's function takes, in the usual order, and the buffer of each.
ARGUMENTS = {
    "x25519": {"out": "result", "scalar": "secret", "point": "point"},
    "x25519-base": {"out": "result", "scalar": "secret"},
    "xoodoo": {"state": "xoodoo"},
    "keccak": {"state": "keccak"},
}
_STACK_BYTES = 4096


@dataclass(frozen=True)
class OutsideCode:
    files: Sequence[Path]
    symbol: str
    row: str
    order: str | None = None  # of the arguments, with commas between
    is_interleaved: bool = False  # each lane of Keccak's state is its even bits, then its odd

    @property
    def name(self) -> str:
        """Of its figures, beside the row's."""
        return f"{self.row}-outside"

    def arguments(self) -> list[str | int]:
        """Each is a buffer's name, or a number."""
        buffers = ARGUMENTS[self.row]
        words = [word.strip() for word in self.order.split(",")] if self.order else list(buffers)
        names = [word for word in words if not (word.isdecimal() and len(word) < 5)]
        if sorted(names) != sorted(buffers) or len(words) > 4:
            raise BadInputError(
                f"--arguments for {self.row} must name {', '.join(buffers)} once each. "
                "It may add numbers below 10,000, up to four arguments in all"
            )
        return [buffers[word] if word in buffers else int(word) for word in words]

    def case(self, index: int = 0) -> Buffers:
        case = ROWS[self.row].case(lambda name, size: fixed_bytes(f"{name} {index}", size), SPEC)
        if not self.is_interleaved:
            return case
        before, after = (_interleaved(each["keccak"]) for each in (case.inputs, case.outputs))
        return Buffers({"keccak": before}, {"keccak": after})

    def check(self, case: Buffers, results: Mapping[str, bytes]) -> None:
        if results != case.outputs:
            raise CheckFailedError(
                f"{self.symbol} gave a result that the reference's {self.row} does not. "
                "If it takes its arguments in another order, give --arguments"
            )


def _interleaved(state: bytes) -> bytes:
    lanes = (f"{int.from_bytes(state[at : at + 8], 'little'):064b}" for at in range(0, 200, 8))
    return b"".join(int(bits[::2] + bits[1::2], 2).to_bytes(8, "little") for bits in lanes)


def _is_linked(code: OutsideCode, processor: str) -> bool:
    """Refuses files that are not for this processor, or that lack the function."""
    kinds, symbols = [], set[str]()
    for path in code.files:
        with open_elf(path) as elf:
            if elf["e_machine"] != processor:
                raise BadInputError(f"{path}: it is for {elf['e_machine']}, and not {processor}")
            kinds.append(elf["e_type"])
            symbols |= {each.name for each in defined_symbols(elf)}
    if code.symbol not in symbols:
        raise BadInputError(f"{', '.join(map(str, code.files))}: there is no {code.symbol}")
    is_linked = set(kinds) != {"ET_REL"}
    if is_linked and len(kinds) > 1:
        raise BadInputError("give one linked ELF file, or any number of object files")
    return is_linked


@contextmanager
def _linking() -> Iterator[None]:
    try:
        yield
    except CheckFailedError as error:
        raise BadInputError("these object files do not link", error.detail) from error


def host_library(code: OutsideCode, own: Path) -> Path:
    """`own` is a program for this machine."""
    with open_elf(own) as elf:
        processor = elf["e_machine"]
    if _is_linked(code, processor):
        return code.files[0].resolve()
    files = [path.resolve() for path in code.files]

    def link(folder: Path) -> None:
        CC.run(["-shared", "-Wl,-z,defs,-z,noexecstack", *files, "-o", folder / "outside.so"])

    with _linking():
        return cached_build("outside", Inputs(files, [CC], files), link) / "outside.so"


def _link(target: Chip, code: OutsideCode) -> Path:
    """With our own memcpy and memset, unless it brings its own."""
    build, files = target.build, [path.resolve() for path in code.files]

    def link(folder: Path) -> None:
        helpers = [SIM / "runtime.c", CORE / "src" / "bytes.c", CORE / "src" / "secrecy.c"]
        CLANG.run([*build.all_flags, "-c", *helpers], folder=folder)
        library = ["--start-lib", *map(str, sorted(folder.glob("*.o"))), "--end-lib"]
        layout = [*build.linker_flags, f"--entry={code.symbol}"]
        LLD.run([*layout, *files, *library, "-o", folder / "outside.elf"])

    with _linking():
        inputs = Inputs(
            [*files, *CORE.glob("*/")],
            [CLANG, LLD],
            (files, build.all_flags, build.linker_flags, code.symbol),
        )
        folder = cached_build("outside", inputs, link)
    return folder / "outside.elf"


def _load(path: Path, symbol: str, stack_top: int, end_of_ram: int) -> Firmware:
    with open_elf(path) as elf:
        defined = defined_symbols(elf)
        sections = [each for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
        segments = [(each["sh_addr"], each.data()) for each in sections]
    entry = {each.name: each["st_value"] for each in defined}.get(symbol)
    if entry is None:
        raise BadInputError(f"{symbol} must be a global symbol")
    limit, highest = stack_top - _STACK_BYTES, 2**16 if end_of_ram < 2**16 else 2**32
    for at, data in segments:
        if data and (at + len(data) > highest or (at < end_of_ram and limit < at + len(data))):
            raise BadInputError(
                f"{path}: a section at {at:#x} is beyond the simulated memory, or where the "
                f"stack must go ({limit:#x} to {end_of_ram:#x})"
            )
    return Firmware(
        path,
        {symbol: entry, "stack_top": stack_top, "stack_limit": limit},
        {0: "unnamed"} | functions_among(defined) | {entry & ~1: symbol},
        segments,
        sum(each["sh_size"] for each in sections if each["sh_type"] != "SHT_NOBITS"),
        sum(each["sh_size"] for each in sections if each["sh_flags"] & SH_FLAGS.SHF_WRITE),
    )


def _measure(target: Chip, image: Firmware, code: OutsideCode, index: int) -> Measurement:
    case, machine = code.case(index), target.machine(image)
    contents = {name: bytes(len(data)) for name, data in case.outputs.items()} | dict(case.inputs)
    # The buffers lie above the stack, and count as RAM, as our own rows' do.
    places, end = {}, image.symbols["stack_top"]
    for name, data in contents.items():
        machine.write(end, data)
        places[name], end = end, end + len(data)
    machine.pass_arguments([places[a] if isinstance(a, str) else a for a in code.arguments()])
    try:
        run = machine.measure(code.symbol)
    except CheckFailedError as error:
        raise CheckFailedError(str(error).replace("the core", code.symbol)) from error
    code.check(
        case, {name: machine.read(places[name], len(contents[name])) for name in case.outputs}
    )
    ram = image.static_ram_bytes + run.stack_bytes + end - image.symbols["stack_top"]
    figures = Figures(cycles=run.cycles, flash=image.flash_bytes, ram=ram)
    return Measurement(figures, profile(machine, run), None, b"")


def measure_outside(target: Chip, code: OutsideCode) -> Measurement:
    """The slower of two inputs, both checked."""
    own = firmware(target.build, (), ("mb_xoodoo",))
    processor = target.simulator.instruction_set.elf_machine
    path = code.files[0] if _is_linked(code, processor) else _link(target, code)
    end_of_ram = own.symbols["stack_top"]
    image = _load(path, code.symbol, end_of_ram - 256, end_of_ram)
    both = (_measure(target, image, code, index) for index in range(2))
    return max(both, key=lambda each: each.figures.cycles)
