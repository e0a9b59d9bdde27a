"""Someone else's implementation, driven by the line protocol of docs/conform.md."""

import contextlib
import os
import re
import select
import selectors
import subprocess
import time
from collections.abc import Sequence
from typing import assert_never

from mirrorball.model.token_string import pattern_string
from mirrorball.support.errors import MissingProgramError
from mirrorball.support.processes import child_process

from .interface import (
    BreakdownError,
    Call,
    HandshakeHash,
    Operation,
    Outcome,
    Receive,
    Rekey,
    Send,
    Start,
    UnsupportedError,
)

MAX_REPLY_BYTES = 200_000
_REPLY = re.compile(rb"ok(?: (-|(?:[0-9a-fA-F]{2})*))?|(error|unsupported)(?: (.*))?")


def _hex(data: bytes | None) -> str:
    return data.hex() if data else "-"


def request_line(operation: Operation) -> str:
    match operation:
        case Start() as s:
            keys = (s.prologue, s.static, s.ephemeral, s.remote_static, b"".join(s.psks))
            name, tokens = pattern_string(s.pattern).split(":")
            words = ["start", s.dialect.name, name, tokens, s.role.value, s.mode, *map(_hex, keys)]
        case Send(data, nonce) | Receive(data, nonce):
            verb = "send" if isinstance(operation, Send) else "receive"
            words = [verb, _hex(data)] if nonce is None else [verb, _hex(data), str(nonce)]
        case Rekey(sender):
            words = ["rekey", sender.value]
        case HandshakeHash():
            words = ["hash"]
        case Call(function, inputs):
            words = ["call", function, *map(_hex, inputs)]
        case _:
            assert_never(operation)
    return " ".join(words)


class Adapter:
    """Not for several threads. After a breakdown the next vector gets a new process."""

    name = "adapter"

    def __init__(self, command: Sequence[str], seconds: float) -> None:
        self._command = command
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = contextlib.ExitStack()

    def run(self, operations: Sequence[Operation]) -> list[Outcome]:
        # Output that nobody asked for belongs to the last vector, and must not fail this one.
        output = self._process and self._process.stdout
        if output and select.select([output], [], [], 0)[0]:
            self.close()
        outcomes: list[Outcome] = []
        for operation in operations:
            try:
                outcome = self._ask(request_line(operation))
            except ChildProcessError as error:
                self.close()
                raise BreakdownError(str(error), outcomes) from error
            if not outcome.was_offered and not isinstance(operation, HandshakeHash):
                verb = request_line(operation).split()[0]
                what = operation.function if isinstance(operation, Call) else verb
                raise UnsupportedError(f"unsupported: {what}", outcomes)
            outcomes.append(outcome)
        return outcomes

    def close(self) -> None:
        self._process = None
        self._cleanup.close()

    def _ask(self, request: str) -> Outcome:
        line = self._exchange(request.encode() + b"\n")
        reply = _REPLY.fullmatch(line.strip())
        if not reply:
            raise ChildProcessError(f"answered {line[:60]!r}, which is not one reply")
        if reply[2] == b"unsupported":
            return Outcome(was_offered=False)
        if reply[2]:
            return Outcome(error=repr(reply[3][:100])[1:] if reply[3] else "error")
        return Outcome(bytes.fromhex((reply[1] or b"").decode().strip("-")))

    def _started(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            pipe = subprocess.PIPE
            try:
                self._process = self._cleanup.enter_context(
                    child_process(
                        self._command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                    )
                )
            except OSError as error:
                raise MissingProgramError(
                    f"cannot run {self._command[0]}: {error.strerror}"
                ) from error
        return self._process

    def _exchange(self, request: bytes) -> bytes:
        """Writes and reads together, so that neither a deaf nor a flooding process blocks us."""
        process = self._started()
        assert process.stdin and process.stdout
        to_it, from_it = process.stdin.fileno(), process.stdout.fileno()
        os.set_blocking(to_it, False)
        deadline, reply = time.monotonic() + self._seconds, b""
        with selectors.DefaultSelector() as selector:
            selector.register(to_it, selectors.EVENT_WRITE)
            selector.register(from_it, selectors.EVENT_READ)
            while b"\n" not in reply:
                ready = [key.fd for key, _ in selector.select(deadline - time.monotonic())]
                if not ready or time.monotonic() > deadline:
                    raise ChildProcessError(f"gave no answer in {self._seconds:g} s")
                if from_it in ready:
                    chunk = os.read(from_it, 65536)
                    reply += chunk
                    if not chunk:
                        raise ChildProcessError("crashed, or closed its output")
                    if len(reply) > MAX_REPLY_BYTES:
                        raise ChildProcessError(f"printed over {MAX_REPLY_BYTES:,} bytes in a line")
                elif to_it in ready:
                    try:
                        request = request[os.write(to_it, request) :]
                    except BrokenPipeError:
                        raise ChildProcessError("crashed, or closed its input") from None
                    if not request:
                        selector.unregister(to_it)
        return reply
