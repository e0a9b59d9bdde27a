"""Wrong tags and commitments, and what it says of a comparison that it accepts some of them."""

from collections.abc import Collection, Iterator

PAYLOAD = b"payload"
PAYLOADS = {"empty": b"", "full": PAYLOAD}  # what the damaged messages carry
_BYTE, _XOR, _SUM, _OVERFLOW = "byte", "xor", "sum", "overflow"
# Two errors cancel only if they lie at the same place in two words, whatever a word's size.
_DISTANCES = (1, 2, 4, 8)


def flipped(data: bytes, index: int, bits: int = 1) -> bytes:
    altered = bytearray(data)
    altered[index] ^= bits
    return bytes(altered)


def _by_xor(tag: bytes, distance: int) -> bytes:
    """The same bits flipped in two bytes; if possible, so that the bytes' sum changes."""
    one, other = tag[0], tag[distance]
    uneven = (bits for bits in range(1, 128) if (one ^ bits) + (other ^ bits) != one + other)
    bits = next(uneven, 1)
    return flipped(flipped(tag, 0, bits), distance, bits)


def _by_sum(tag: bytes, distance: int) -> Iterator[bytes]:
    """What one byte gains another loses, with no carry, and so that the bytes' XOR changes."""
    for first in range(len(tag) - distance):
        one, other = tag[first], tag[first + distance]
        for step in range(max(-one, other - 255), min(255 - one, other) + 1):
            gained, lost = one ^ (one + step), other ^ (other - step)
            if gained != lost:
                yield flipped(flipped(tag, first, gained), first + distance, lost)


def forgeries(tag: bytes) -> Iterator[tuple[str, bytes, bool]]:
    """Each wrong value, with its name and whether its errors cancel."""
    for index in range(len(tag)):
        yield f"{_BYTE}-{index}", flipped(tag, index, 1 << index % 8), False
    for distance in _DISTANCES:
        yield f"{_XOR}-{distance}", _by_xor(tag, distance), True
        yield f"{_SUM}-{distance}", next(_by_sum(tag, distance)), True
    # The top bits of two words, which overflow when their differences are added up.
    for order, index in (("little", 7), ("big", 0)):
        yield f"{_OVERFLOW}-{order}", flipped(flipped(tag, index, 0x80), index + 8, 0x80), True


def tag_forgeries(message: bytes, end: int, length: int) -> Iterator[tuple[str, bytes, str]]:
    """The message with each forgery of the tag that ends at `end`, with its name and flag."""
    before, after = message[: end - length], message[end:]
    for name, forged, cancels in forgeries(message[end - length : end]):
        yield name, before + forged + after, "cancelling-tag" if cancels else "altered-tag"


def comparison_fault(subject: str, tried: Collection[str], accepted: Collection[str]) -> str | None:
    """What is wrong with the comparison of `subject`, judged by the forgeries' names."""
    singles = [name for name in tried if name.startswith(_BYTE)]
    kinds = {name.partition("-")[0] for name in accepted}
    if f"{_OVERFLOW}-big" not in tried:  # a sample is too little to judge by
        return None
    if _BYTE in kinds:
        checked = [name.partition("-")[2] for name in singles if name not in accepted]
        if not checked:
            return f"It never checks {subject}."
        share = f"{len(checked)} of the {len(singles)} bytes"
        return f"It checks only {share} of {subject}: {', '.join(checked)}."
    if _XOR in kinds and _SUM not in kinds:
        return f"It XORs the parts of {subject} together, so two errors cancel. Use OR."
    return (
        f"It adds the parts of {subject} together, so two errors cancel. Use OR." if kinds else None
    )
