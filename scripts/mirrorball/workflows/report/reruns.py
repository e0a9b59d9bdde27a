"""The commands that the report offers. Each works in any folder, pasted into a POSIX shell."""

import shlex

from .protocol_report import ProtocolReport


def command(*words: str) -> str:
    return shlex.join(["mirrorball", *words])


def rerun(report: ProtocolReport, verb: str, *words: str) -> str:
    dialect = report.protocol.dialect_name
    options = ["--dialect", dialect] if dialect and dialect != "spec" else []
    return command(verb, report.argument, *words, *options)
