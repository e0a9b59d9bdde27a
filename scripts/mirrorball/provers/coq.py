"""Coq: how to run it on a model, and how to read what it prints.

A model proves one theorem, prints that theorem's assumptions, and then prints a boolean for each
of its lemmas: true where the theorem shows that the lemma holds.
"""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from mirrorball.model.results import LemmaResult, LemmaStatus
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import MODELS, PROOFS
from mirrorball.support.programs import COQC

from .coq_libraries import coq_version, load_path
from .interface import OUTPUT, Language, UnusableOutputError

_CLOSED = "Closed under the global context"
_MARKS = re.compile(r"^ *= (\[[^\]]*\])\s+: list bool$", re.MULTILINE)
_IMPORT = re.compile(r"^From \S+ Require .*\n", re.MULTILINE)
_AUDIT = "Print Assumptions verdicts.\n"
_STATUSES = {"true": LemmaStatus.PROVED, "false": LemmaStatus.UNDECIDED}


class Coq:
    name = "coq"
    title = "Coq"
    suffix = ".v"
    program = COQC
    language = Language(
        MODELS / "coq" / "templates",
        comment=re.compile(r"\(\*.*?\*\)", re.DOTALL),
        lemma=re.compile(r"^ *\(\* (\w+):[^\n]*\*\)\n[^\n]*?(?= ::$)", re.MULTILINE),
        runs_a_checker=True,
        load_path=load_path,
        libraries=[PROOFS],
    )

    def version(self) -> str:
        return coq_version()

    def command(self, model: str) -> list[str]:
        return [COQC.require(), "-q", "-noglob", model]

    def parse(self, lemmas: Sequence[str], files: Mapping[str, str]) -> dict[str, LemmaResult]:
        if fault := _audit_fault(files[OUTPUT], theorems=1):
            raise UnusableOutputError(fault)
        marks = re.findall("true|false", "".join(_MARKS.findall(files[OUTPUT])))
        if len(marks) != len(lemmas):
            raise UnusableOutputError("Coq's results do not match the model's lemmas")
        statuses = (_STATUSES[mark] for mark in marks)
        return {name: LemmaResult(finding=s) for name, s in zip(lemmas, statuses, strict=True)}


def imports_of(text: str) -> str:
    return "".join(_IMPORT.findall(text))


def as_one_model(texts: Sequence[str]) -> str:
    """Models with the same imports, each in a module, and one audit of all their theorems."""
    modules = [
        f"Module M{index}.\n{_IMPORT.sub('', text).replace(_AUDIT, '')}End M{index}.\n"
        for index, text in enumerate(texts)
    ]
    theorems = ", ".join(f"M{index}.verdicts" for index in range(len(texts)))
    return f"{imports_of(texts[0])}{''.join(modules)}Definition verdicts := ({theorems}).\n{_AUDIT}"


def _audit_fault(output: str, theorems: int) -> str | None:
    if re.search("^(Axioms|Section Variables):", output, re.MULTILINE):
        return "a Coq theorem rests on an assumption"
    return None if output.count(_CLOSED) == theorems else "Coq printed no result"


def check_theorems(text: str, theorems: list[str]) -> str:
    """Return what `text` prints, if the kernel accepts it and the theorems use no axiom."""
    audit = "".join(f"Print Assumptions {theorem}.\n" for theorem in theorems)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "Instance.v").write_text(text + audit)
        output = COQC.run(["-q", "-noglob", *load_path(text), "Instance.v"], folder=Path(folder))
    if fault := _audit_fault(output, len(theorems)):
        raise CheckFailedError(fault, output[-500:])
    return output
