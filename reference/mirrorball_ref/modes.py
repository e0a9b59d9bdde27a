"""The modes of the transport phase."""

from enum import StrEnum
from typing import assert_never

RESERVED_NONCE = 2**64 - 1


class Mode(StrEnum):
    ORDERED = "ordered"
    HALF_DUPLEX = "half-duplex"
    OUT_OF_ORDER = "out-of-order"
    DATAGRAM = "datagram"  # the bytes of out-of-order, and a replay window

    @property
    def has_nonces(self) -> bool:
        """Whether each message stands alone under a nonce, and so may be lost or late."""
        match self:
            case Mode.ORDERED | Mode.HALF_DUPLEX:
                return False
            case Mode.OUT_OF_ORDER | Mode.DATAGRAM:
                return True
            case _:
                assert_never(self)
