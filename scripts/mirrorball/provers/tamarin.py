"""Tamarin: how to run it, and how to read what it prints."""

import json
import re
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

from mirrorball.model.prover_model import SANITY
from mirrorball.model.results import LemmaResult, LemmaStatus
from mirrorball.support.errors import CheckFailedError, MissingProgramError
from mirrorball.support.paths import MODELS
from mirrorball.support.programs import MAUDE, TAMARIN

from .interface import OUTPUT, AttackSearch, Language, ProverWarningError, UnusableOutputError
from .traces import TraceEvent, to_steps

_OLDEST = (1, 10)
_SUMMARY_LINE = re.compile(r"^ +(\w+) \((all-traces|exists-trace)\): (.*) \(\d+ steps\)$", re.M)
_FINDINGS = {
    "verified": LemmaStatus.PROVED,
    "falsified - found trace": LemmaStatus.REFUTED,
    "falsified - no trace found": LemmaStatus.REFUTED,
}
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
# Tamarin assumes these in other proofs, even when it has not verified them.
_ASSUMED = re.compile(r"^lemma (\w+) \[[^\]]*\b(?:reuse|sources)\b", re.M)
_RESTS_ON_SEARCH = {("all-traces", "verified"), ("exists-trace", "falsified - no trace found")}


def _lemma_names(text: str) -> list[str]:
    return re.findall(r"\blemma\s+(\w+)\s*[\[:]", _COMMENT.sub(" ", text))


class Tamarin:
    name = "tamarin"
    title = "Tamarin"
    suffix = ".spthy"
    program = TAMARIN
    language = Language(
        MODELS / "tamarin" / "templates",
        comment=_COMMENT,
        lemma=re.compile(r'^lemma (\w+)[^"]*"[^"]*"', re.MULTILINE),
        attack_search=AttackSearch.ALL,  # in the full model an attack can take it minutes
        lemma_names=_lemma_names,
    )

    def description(self) -> str:
        MAUDE.require()
        return TAMARIN.run(["--version"])

    def objection(self, output: str, patches: str | None) -> str | None:
        maude = re.search(r"^Maude version (\S+)(.*)", output, re.M)
        if not maude:
            return "Tamarin does not name its Maude"
        if "unsupported" in maude[2]:
            return (
                f"Tamarin does not support Maude {maude[1]}; install one that it does, such as 3.4"
            )
        revision = re.search(r"^Git revision: (.*)", output, re.M)
        if not patches and (not revision or re.search("UNKNOWN|uncommit+ed", revision[1])):
            return (
                "this Tamarin was not built from a clean checkout; say how it was patched, or "
                "that it was not, in MIRRORBALL_TAMARIN_PATCHES"
            )
        return None

    def version(self) -> str:
        text = self.description()
        tamarin = re.search(r"(?:Tamarin version|tamarin-prover) ((\d+)\.(\d+)[\w.-]*)", text)
        if tamarin and (int(tamarin[2]), int(tamarin[3])) < _OLDEST:
            raise MissingProgramError(
                f"Tamarin {tamarin[1]} is too old for the models; install {TAMARIN.source}"
            )
        maude = re.search(r"Maude version (\S+)", text)
        if not (tamarin and maude):
            raise CheckFailedError(
                "`tamarin-prover --version` did not name its version and Maude's"
            )
        return f"{tamarin[1]} with Maude {maude[1]}"

    def command(self, model: str) -> list[str]:
        traces = ["--output-json=traces.json", "--output-dot=traces.dot"]
        # One core for each job. The derivation check gets time, as its time-out is a warning.
        tuning = ["--derivcheck-timeout=600", "+RTS", "-N1", "-A32m", "-RTS"]
        return [TAMARIN.require(), model, "--prove", *traces, *tuning]

    def parse(self, lemmas: Sequence[str], files: Mapping[str, str]) -> dict[str, LemmaResult]:
        output = files[OUTPUT]
        _, found, summary = output.rpartition("summary of summaries:")
        if not found:
            raise UnusableOutputError("Tamarin printed no summary")
        if "WARNING" in summary or "All wellformedness checks were successful" not in output:
            raise ProverWarningError("the model failed Tamarin's wellformedness checks")
        printed = {name: (kind, status) for name, kind, status in _SUMMARY_LINE.findall(summary)}
        if list(printed) != list(lemmas):
            raise UnusableOutputError("Tamarin's summary does not list the model's lemmas")
        try:
            graphs = json.loads(files.get("traces.json") or '{"graphs": []}')["graphs"]
        except ValueError as error:
            raise UnusableOutputError("Tamarin's traces are not JSON") from error
        assumed = set(_ASSUMED.findall(output))
        assumes_too_much = any(printed[name][1] != "verified" for name in assumed & printed.keys())
        results = {}
        for name, (kind, status) in printed.items():
            result = LemmaResult(finding=_FINDINGS.get(status, LemmaStatus.UNDECIDED))
            if assumes_too_much and (kind, status) in _RESTS_ON_SEARCH:
                result.finding = LemmaStatus.UNDECIDED
            if result.finding is LemmaStatus.REFUTED and name != SANITY:
                label = re.compile(rf"-\w+?_{name}(-|$)")
                graph = next((g for g in graphs if label.search(g["jgLabel"])), None)
                result.trace = to_steps(_events(graph)) if graph else []
            results[name] = result
        return results


def _events(graph: dict[str, Any]) -> list[TraceEvent]:
    """The actions in one order that the graph allows, with leaks as late as they can be."""
    actions = {
        node["jgnId"]: [
            TraceEvent(
                action["jgnFactName"],
                tuple(term.get("jgnShow") or term["jgnConst"] for term in action["jgnFactTerms"]),
            )
            for action in node["jgnMetadata"]["jgnActs"]
        ]
        for node in graph["jgNodes"]
        if node["jgnType"] == "isProtocolRule"
    }
    order: TopologicalSorter[str] = TopologicalSorter({node: [] for node in actions})
    for edge in graph["jgEdges"]:
        order.add(edge["jgeTarget"].partition(":")[0], edge["jgeSource"].partition(":")[0])
    order.prepare()
    events: list[TraceEvent] = []
    ready: list[str] = []
    while order.is_active():
        ready += order.get_ready()
        node = min(ready, key=lambda n: any(e.name == "Revealed" for e in actions.get(n, ())))
        ready.remove(node)
        events += actions.get(node, ())
        order.done(node)
    return events
