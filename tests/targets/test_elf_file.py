"""Every command that reads an ELF file has the same limits, which the manual states."""

import os
import struct

import pytest

from mirrorball.support.paths import DATA
from mirrorball.support.programs import CLANG, LLD
from mirrorball.targets import elf_file

COMMANDS = {
    "conform": ("conform", "--target", "cortex-m4"),
    "bench": ("bench", "--target", "cortex-m4", "--symbol", "_start"),
}
in_each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
SEGMENT_COUNT, SECTION_COUNT = 44, 48  # where a 32-bit file's header has them


def linked(folder, more=""):
    (folder / "a.s").write_text(f".global _start\n_start: bx lr\n{more}\n")
    CLANG.run(["--target=thumbv7em-none-eabi", "-c", "a.s"], folder=folder)
    LLD.run([folder / "a.o", "-o", folder / "a.elf"])
    return folder / "a.elf"


def refusal(cli, command, path):
    result = cli(*command, "--elf", path)
    assert (result.status, result.out) == (2, "") and str(path) in result.err
    return result.err


@in_each_command
def test_what_is_not_a_file_is_not_read(cli, command, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    for path in ("/dev/zero", tmp_path / "fifo"):
        assert "pipe" in refusal(cli, command, path)


@in_each_command
def test_a_file_that_is_too_long(cli, command, tmp_path):
    os.truncate(path := linked(tmp_path), elf_file.MOST_FILE_BYTES + 1)
    assert f"{elf_file.MOST_FILE_BYTES:,}" in refusal(cli, command, path)


@in_each_command
def test_a_short_file_that_takes_too_much_memory(cli, command, tmp_path):
    path = linked(tmp_path, f".bss\n.space {elf_file.MOST_MEMORY_BYTES}")
    assert f"{elf_file.MOST_MEMORY_BYTES:,}" in refusal(cli, command, path)


@in_each_command
@pytest.mark.parametrize(
    ("offset", "limit"),
    [(SEGMENT_COUNT, elf_file.MOST_SEGMENTS), (SECTION_COUNT, elf_file.MOST_SECTIONS)],
)
def test_too_many_parts(cli, command, tmp_path, offset, limit):
    data = bytearray((path := linked(tmp_path)).read_bytes())
    struct.pack_into("<H", data, offset, limit + 1)
    path.write_bytes(data)
    assert f"{limit:,}" in refusal(cli, command, path)


@in_each_command
def test_too_many_symbols(cli, command, tmp_path, monkeypatch):
    monkeypatch.setattr(elf_file, "MOST_SYMBOLS", 500)
    path = linked(tmp_path, "".join(f"label{number}:\n" for number in range(500)))
    assert {"symbols,", "500"} <= set(refusal(cli, command, path).split())


def test_the_manual_has_the_limits():
    lines = (DATA / "docs" / "commands.md").read_text().splitlines()
    (row,) = (line for line in lines if line.startswith("| An ELF file"))
    for limit in (elf_file.MOST_FILE_BYTES, elf_file.MOST_MEMORY_BYTES):
        assert f"{limit // 2**20} MiB" in row
    for limit in (elf_file.MOST_SEGMENTS, elf_file.MOST_SECTIONS, elf_file.MOST_SYMBOLS):
        assert f"{limit:,}" in row
