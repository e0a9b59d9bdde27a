"""No secret stays in ARM's vector registers. test_wipes.py looks at those of x86-64."""

import pytest
import unicorn
from unicorn import arm64_const, arm_const

from mirrorball.support.programs import CLANG, LLD
from mirrorball.targets.chips import CORTEX_A8
from mirrorball.targets.toolchain import (
    C_FLAGS,
    FIRMWARE_FLAGS,
    SIM,
    core_sources,
    firmware,
    read_firmware,
)


@pytest.mark.parametrize("function", ["mb_x25519", "mb_copy"])
def test_cortex_a8(function):
    def registers_after(secret):
        machine = CORTEX_A8.machine(firmware(CORTEX_A8.build, (), (function,)))
        at = machine.image.symbols["stack_top"] - 8192
        machine.write(at, secret * 32)
        machine.pass_arguments([at + 64, at, 32 if function == "mb_copy" else at])
        machine.call(function)
        assert any(machine.read(at + 64, 32))
        return [machine._cpu.reg_read(arm_const.UC_ARM_REG_D0 + n) for n in range(32)]

    assert registers_after(b"\x11") == registers_after(b"\x5a")


def test_aarch64(tmp_path):
    stems = ("bytes", "secrecy", "xoodoo")
    sources = [*(path for path in core_sources() if path.stem in stems), SIM / "runtime.c"]
    flags = ["--target=aarch64-none-elf", *C_FLAGS, *FIRMWARE_FLAGS]
    CLANG.run([*flags, "-c", *sources], folder=tmp_path)
    LLD.run(["-Ttext=0x1000", "--nmagic", *tmp_path.glob("*.o"), "-o", tmp_path / "core.elf"])
    image = read_firmware(tmp_path / "core.elf")
    data, end = 0x8_0000, 0x10_0000

    def registers_after(function, secret):
        cpu = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        cpu.mem_map(0, end)
        for address, contents in (*image.segments, (data, secret * 128)):
            cpu.mem_write(address, contents)
        for name, value in {"X0": data, "X1": data + 64, "X2": 64, "SP": end, "LR": 4}.items():
            cpu.reg_write(getattr(arm64_const, f"UC_ARM64_REG_{name}"), value)
        cpu.emu_start(image.symbols[function], 4)
        return [cpu.reg_read(arm64_const.UC_ARM64_REG_Q0 + n) for n in range(32)]

    for function in ("mb_copy", "mb_xoodoo"):
        assert registers_after(function, b"\x11") == registers_after(function, b"\x5a")
