"""What the reference raises."""


class UsageError(ValueError):
    """The caller asked for something that the protocol does not allow."""


class PatternError(UsageError):
    """A pattern cannot be read, or breaks a rule of Noise."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason if line is None else f"line {line}: {reason}")
        self.reason = reason
        self.line = line


class RejectedError(Exception):
    """Bytes from the network were refused. No plaintext has been released."""


class NeedsPskError(UsageError):
    """Call `set_psk`, and then make the same call again."""
