"""The commands that the report offers. Each works in any folder, pasted into a POSIX shell."""

import shlex

from .protocol_report import Dossier


def command(*words: str) -> str:
    return shlex.join(["mirrorball", *words])


def rerun(dossier: Dossier, verb: str, *words: str) -> str:
    dialect = dossier.protocol.dialect_name
    options = ["--dialect", dialect] if dialect and dialect != "spec" else []
    return command(verb, dossier.argument, *words, *options)
