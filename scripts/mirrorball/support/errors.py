"""Failures that end a command with one message, and the exit status of each."""


class MirrorballError(Exception):
    exit_status = 1


class CheckFailedError(MirrorballError):
    """A check failed, or two sources disagree."""


class BadInputError(MirrorballError):
    exit_status = 2


class MissingProgramError(MirrorballError):
    exit_status = 3
