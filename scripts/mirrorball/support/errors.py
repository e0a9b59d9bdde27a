"""Failures that end a command with one message, and the exit status of each."""


class MirrorballError(Exception):
    """`detail` is what an outside program printed, and may have several lines."""

    exit_status = 1

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class CheckFailedError(MirrorballError):
    """A check failed, or two sources disagree."""


class BadInputError(MirrorballError):
    exit_status = 2


class MissingProgramError(MirrorballError):
    exit_status = 3
