"""Strobe Lite over Xoodoo[12]. The IoTDisco paper describes it in outline; these bytes are ours.

A block is 15 bytes of data and a frame byte. Every operation starts a block, and the frame byte
says what follows its block: more of the same operation, or a new one with these flags.
"""

from .strobe import CIPHER, Strobe

VERSION = "STROBEliteMBv1"
DATA_BYTES = 15
CONTINUES, BEGINS = 0x40, 0x80


class StrobeLite(Strobe):
    def ratchet(self, length: int = 16, *, meta: bool = False, more: bool = False) -> None:
        """Whatever `length` is, erase the whole 16-byte block at once. Erasing fewer between
        two permutations could be undone by guessing a block at a time."""
        self._operate(CIPHER, b"", meta, more)
        self.state[: DATA_BYTES + 1] = bytes(DATA_BYTES + 1)

    def _initialise(self) -> None:
        self._rate = DATA_BYTES
        domain = bytes(DATA_BYTES + 1) + VERSION.encode()
        self.state = bytearray(domain.ljust(self._permutation.state_bytes, b"\0"))

    def _frame(self, flags: int) -> None:
        self.state[self._position] ^= 0x01
        self._permute_with(BEGINS | flags)

    def _run_f(self) -> None:
        self._permute_with(CONTINUES)

    def _permute_with(self, frame: int) -> None:
        self.state[DATA_BYTES] ^= frame
        self.state = bytearray(self._permutation.apply(bytes(self.state)))
        self._position = 0
