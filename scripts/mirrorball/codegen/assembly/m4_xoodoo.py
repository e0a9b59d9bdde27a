"""Xoodoo on Cortex-M4, unrolled, with the state in twelve registers. No lane is moved."""

from mirrorball_ref.xoodoo import ROUND_CONSTANTS

from .listing import Thumb, registers
from .m4_rotations import Word, combine


def _theta(asm: Thumb, planes: list[list[Word]]) -> None:
    def effect_of(x: int, spare: str) -> Word:
        parity = combine(asm, "eor", spare, planes[0][x], planes[1][x])
        parity = combine(asm, "eor", spare, parity, planes[2][x])
        return combine(asm, "eor", spare, parity.rotated(5), parity.rotated(14))

    spares = ("r12", "lr")
    effect = effect_of(3, spares[1])
    for x in range(4):
        following = effect_of(x, spares[x % 2]) if x < 3 else effect
        for plane in planes:
            combine(asm, "eor", plane[x].register, plane[x], effect)
        effect = following


def write() -> str:
    asm = Thumb()
    planes = [[Word(name) for name in registers(4 * y, 4 * y + 3)] for y in range(3)]
    with asm.permutation("mb_xoodoo", 12):
        asm("push {r0, r4-r11, lr}", "ldm r0, {r0-r11}")
        for number, constant in enumerate(ROUND_CONSTANTS):
            asm.comment(f"Round {number}")
            _theta(asm, planes)
            planes[1] = [planes[1][x - 1] for x in range(4)]
            planes[2] = [lane.rotated(11) for lane in planes[2]]
            asm(f"eor r0, r0, #{constant:#x}")
            for column in zip(*planes, strict=True):
                for y, lane in enumerate(column):
                    term = combine(asm, "bic", "r12", column[(y + 2) % 3], column[(y + 1) % 3])
                    combine(asm, "eor", lane.register, lane, term)
            planes[1] = [lane.rotated(1) for lane in planes[1]]
            planes[2] = [planes[2][x - 2].rotated(8) for x in range(4)]
        asm("ldr r12, [sp], #4")
        lanes = [lane for plane in planes for lane in plane]
        asm(*(f"ror {w.register}, {w.register}, #{32 - w.owed}" for w in lanes if w.owed))
        asm(*(f"str {lane.register}, [r12, #{4 * i}]" for i, lane in enumerate(lanes)))
        asm("pop {r4-r11, pc}")
    return str(asm)
