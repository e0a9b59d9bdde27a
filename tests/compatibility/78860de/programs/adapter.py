"""The Python reference behind `mirrorball conform`: the shortest example of an adapter."""

import sys

from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.handshake import Handshake
from mirrorball_ref.pattern import Role
from mirrorball_ref.strobe import Strobe
from mirrorball_ref.transport import Mode, Transport
from mirrorball_ref.x25519 import KeyPair


def from_hex(word: str) -> bytes:
    return bytes.fromhex(word.strip("-"))


class Session:
    def __init__(
        self, dialect: str, name: str, _tokens: str, role: str, mode: str, *keys: str
    ) -> None:
        prologue, static, ephemeral, remote_static, psks = map(from_hex, keys)
        self.mode = Mode(mode)
        self.transport: Transport | None = None
        self.handshake = Handshake(
            named_pattern(name),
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


def run_strobe(name: bytes, *operations: bytes) -> bytes:
    methods = {2: "ad", 6: "key", 7: "prf", 10: "send_clr", 11: "recv_clr", 14: "send_enc"}
    methods |= {15: "recv_enc", 12: "send_mac", 13: "recv_mac", 4: "ratchet"}
    strobe, output = Strobe(name), b""
    for operation in operations:
        flags, data = operation[0] & 15, operation[1:]
        argument = len(data) if flags in (4, 7, 12) else data
        result = getattr(strobe, methods[flags])(argument, meta=operation[0] > 15)
        output += result if flags in (7, 12, 14, 15) else b""
    return output


def main() -> None:
    for line in sys.stdin:
        verb, *words = line.split()
        try:
            if verb == "start":
                session, reply = Session(*words), "ok"
            elif verb != "call":
                reply = f"ok {session.perform(verb, words).hex()}"
            elif words[0] == "strobe":
                reply = f"ok {run_strobe(*map(from_hex, words[1:])).hex()}"
            else:
                reply = "unsupported"
        except (RejectedError, UsageError) as error:
            reply = f"error {error}"
        print(reply, flush=True)


if __name__ == "__main__":
    main()
