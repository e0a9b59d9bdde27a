"""Remembers which recent nonces a datagram channel has accepted."""

from dataclasses import dataclass

WINDOW = 128


@dataclass
class ReplayWindow:
    """`expected` is one more than the highest nonce accepted so far."""

    seen: int = 0  # bit n mod WINDOW, for each n within WINDOW below `expected`

    def is_fresh(self, nonce: int, expected: int) -> bool:
        is_in_window = expected - nonce <= WINDOW
        return nonce >= expected or (is_in_window and not self.seen & _bit(nonce))

    def accept(self, nonce: int, expected: int) -> None:
        for skipped in range(expected, min(nonce, expected + WINDOW)):
            self.seen &= ~_bit(skipped)
        self.seen |= _bit(nonce)


def _bit(nonce: int) -> int:
    return 1 << nonce % WINDOW
