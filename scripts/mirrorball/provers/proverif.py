"""ProVerif: how to run it, and how to read what it prints."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mirrorball.model.prover_model import SANITY
from mirrorball.model.results import LemmaResult, LemmaStatus
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import MODELS
from mirrorball.support.programs import PROVERIF

from .interface import OUTPUT, AttackSearch, Language, ProverWarningError, UnusableOutputError
from .traces import TraceEvent, to_steps

# A comment that names the query, any variables, and the query.
_QUERY = re.compile(r"^ *\(\* (\w+):(?:(?!\*\)).)*\*\)\s*(?:query [^;.]*;)?[^;.]*[;.]", re.M | re.S)
_RESULT = re.compile(r"^RESULT (?!\().* (is true|is false|cannot be proved)\.$", re.M)
_FINDINGS = {"is true": LemmaStatus.PROVED, "is false": LemmaStatus.REFUTED}
# ProVerif shows that a run exists by refuting the query that none does.
_SANITY_FINDINGS = {"is false": LemmaStatus.PROVED, "is true": LemmaStatus.REFUTED}
_EVENT = re.compile(r"event (\w+)\((.*)\) at \{\d+\}")
_LATE_LEAK = re.compile(r"out\(network, ~M\w*\) with ~M\w* = (static_key\(\w+\)) at")
_SHARED = re.compile(r"exp\(exp\(g,(\w+|static_key\(\w+\))\),(\w+|static_key\(\w+\))\)")
_COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)
_NAMED_QUERY = re.compile(r"\(\*\s*(\w+):(?:(?!\*\)).)*\*\)\s*query\b", re.DOTALL)


def _query_names(text: str) -> list[str]:
    """ProVerif's queries have no names, so each takes one from the comment before it."""
    code, names = _COMMENT.sub(" ", text), _NAMED_QUERY.findall(text)
    if "*)" in code or "(*" in code:
        raise ValueError("a comment is not closed, or is inside another")
    if len(names) != len(re.findall(r"\bquery\b", code)):
        raise ValueError("each query needs a comment just before it, such as (* my_name: ... *)")
    return names


class ProVerif:
    name = "proverif"
    title = "ProVerif"
    suffix = ".pv"
    program = PROVERIF
    language = Language(
        MODELS / "proverif" / "templates",
        comment=_COMMENT,
        lemma=_QUERY,
        attack_search=AttackSearch.LATE_LEAKS,  # it cannot rebuild their traces in the full model
        lemma_names=_query_names,
    )

    def version(self) -> str:
        found = re.search(r"(?i)proverif (\d\S*?)\.? ", PROVERIF.run(["-help"]))
        if not found:
            raise CheckFailedError("`proverif -help` did not name its version")
        return found[1]

    def command(self, model: str) -> list[str]:
        # The graphs are kept as dot files, so that Graphviz is not needed.
        return [PROVERIF.require(), "-graph", ".", "-commandLineGraph", "true", model]

    def parse(self, lemmas: Sequence[str], files: Mapping[str, str]) -> dict[str, LemmaResult]:
        output, found, _ = files[OUTPUT].partition("\nVerification summary:")
        if not found:
            raise UnusableOutputError("ProVerif printed no summary")
        if warning := re.search(r"^Warning: (?!identifier \w+ rebound).*", output, re.M):
            raise ProverWarningError(f"ProVerif says: {warning[0]}")
        sections = output.split("\nStarting query ")[1:]
        statuses = [_RESULT.findall(section) for section in sections]
        if [len(status) for status in statuses] != [1] * len(lemmas):
            raise UnusableOutputError("ProVerif's results do not match the model's queries")
        results = {}
        for name, section, (status,) in zip(lemmas, sections, statuses, strict=True):
            findings = _SANITY_FINDINGS if name == SANITY else _FINDINGS
            result = LemmaResult(finding=findings.get(status, LemmaStatus.UNDECIDED))
            if result.finding is LemmaStatus.REFUTED and name != SANITY:
                result.trace = to_steps(list(_events(section)))
            results[name] = result
        return results


def _events(section: str) -> Iterator[TraceEvent]:
    trace = section.partition("\nA trace has been found.")[0].rpartition("traceDisplay = long.")[2]
    revealed = set()
    for line in trace.splitlines():
        if event := _EVENT.match(line):
            # ProVerif prints a DH result with its exponents in either order.
            text = _SHARED.sub(lambda dh: f"dh({'*'.join(sorted(dh.groups()))})", event[2])
            revealed |= {text} if event[1] == "Revealed" else set()
            yield TraceEvent(event[1], _arguments(text))
        elif (leak := _LATE_LEAK.match(line)) and f"exp(g,{leak[1]})" not in revealed:
            yield TraceEvent("Revealed", (f"exp(g,{leak[1]})",))


def _arguments(text: str) -> tuple[str, ...]:
    arguments, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += character
    return tuple(arguments)
