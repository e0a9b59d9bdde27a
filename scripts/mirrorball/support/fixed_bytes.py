"""Bytes that look random and are the same every time, for vectors and benchmarks."""

import hashlib


def fixed_bytes(label: str, length: int = 32) -> bytes:
    return hashlib.shake_128(f"mirrorball vectors: {label}".encode()).digest(length)
