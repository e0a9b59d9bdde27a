"""The Python reference behind `mirrorball conform`: the shortest example of an adapter."""

import sys

from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.functions import FUNCTIONS, call
from mirrorball_ref.handshake import Handshake
from mirrorball_ref.notation import parse_pattern
from mirrorball_ref.pattern import Pattern, Role
from mirrorball_ref.transport import Mode, Transport
from mirrorball_ref.x25519 import KeyPair

TOKENS = {"e": "e", "s": "s", "p": "psk", "0": "ee", "1": "es", "2": "se", "3": "ss"}


def from_hex(word: str) -> bytes:
    return bytes.fromhex(word.strip("-"))


def pattern_of(name: str, tokens: str) -> Pattern:
    """An adapter for fixed patterns can go by the name, and ignore the tokens."""
    lines = [line for mark, line in (("I", "-> s"), ("R", "<- s")) if mark in tokens] + ["..."]
    for index, message in enumerate(tokens.lstrip("IR").split(".")[:-1]):
        arrow = "<-" if index % 2 else "->"
        lines.append(" ".join([arrow, *(TOKENS[mark] for mark in message)]))
    return parse_pattern("\n".join(lines), name)


class Session:
    def __init__(
        self, dialect: str, name: str, tokens: str, role: str, mode: str, *keys: str
    ) -> None:
        prologue, static, ephemeral, remote_static, psks = map(from_hex, keys)
        self.mode = Mode(mode)
        self.transport: Transport | None = None
        self.handshake = Handshake(
            pattern_of(name, tokens),
            Role(role),
            dialect=DIALECTS[dialect],
            prologue=prologue,
            static=KeyPair(static) if static else None,
            ephemeral=KeyPair(ephemeral) if ephemeral else None,
            remote_static=remote_static or None,
            psks=[psks[start : start + 32] for start in range(0, len(psks), 32)],
        )

    def perform(self, verb: str, words: list[str]) -> bytes:
        if verb == "hash":
            return self.handshake.handshake_hash()
        if verb != "rekey" and not self.handshake.is_complete:
            if verb == "send":
                return self.handshake.write_message(from_hex(words[0]), allow_cleartext=True)
            return self.handshake.read_message(from_hex(words[0]))
        self.transport = self.transport or self.handshake.split(self.mode)
        if verb == "rekey":
            self.transport.rekey(Role(words[0]))
            return b""
        transfer = self.transport.send if verb == "send" else self.transport.receive
        return transfer(from_hex(words[0]), *map(int, words[1:]))


def main() -> None:
    for line in sys.stdin:
        verb, *words = line.split()
        try:
            if verb == "start":
                session, reply = Session(*words), "ok"
            elif verb != "call":
                reply = f"ok {session.perform(verb, words).hex()}"
            elif words[0] in FUNCTIONS:
                reply = f"ok {call(words[0], list(map(from_hex, words[1:]))).hex()}"
            else:
                reply = "unsupported"
        except (RejectedError, UsageError) as error:
            reply = f"error {error}"
        print(reply, flush=True)


if __name__ == "__main__":
    main()
