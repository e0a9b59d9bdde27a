"""Attacks as readable exchanges, and as JSON."""

from collections.abc import Sequence
from typing import Any

from mirrorball.families.agreement.cancellation import Attempt
from mirrorball.model.steps import Execution
from mirrorball.provers import PROVERS
from mirrorball.provers.entries import ProverRun
from mirrorball.provers.traces import outline

from .console import new_table, say, show

_BYTES_IN_A_LINE = 32


def show_execution(execution: Execution) -> None:
    for number, event in enumerate(execution.events, start=1):
        say(f"{number:3}. {event.step}")
        for start in range(0, len(event.data), _BYTES_IN_A_LINE):
            say(f"       {event.data[start : start + _BYTES_IN_A_LINE].hex()}", "dim")
        if event.outcome:
            say(f"     {event.outcome}")
    if execution.violation:
        say(f"The attack succeeds: {execution.violation}.", "bold red")
    else:
        say("The attack fails.", "bold green")
    say()


def show_prover_trace(run: ProverRun, lemma: str, executed: Execution) -> None:
    title, trace = PROVERS[run.entry.prover].title, run.entry.lemmas[lemma].trace
    if outline(trace) == outline(executed.steps):
        say(f"{title}'s recorded trace for {lemma} makes the same moves.")
    else:
        say(f"{title}'s recorded trace for {lemma} differs:")
        for number, step in enumerate(trace, start=1):
            say(f"{number:3}. {step}")
    say(f"Its raw output and graphs: {run.archive}", "dim")
    say()


def show_attempts(attempts: Sequence[Attempt]) -> None:
    table = new_table("Variant", "Knows t1", "Knows t2", "Attack", "Why")
    for attempt in attempts:
        table.add_row(
            attempt.variant.name + " (ours)" * attempt.variant.is_ours,
            *("yes" if knew else "no" for knew in (attempt.knew_t1, attempt.knew_t2)),
            "succeeds" if attempt.execution.violation else "fails",
            attempt.reason,
        )
    show(table)


def execution_json(execution: Execution) -> dict[str, Any]:
    return {
        "succeeded": execution.violation is not None,
        "violation": execution.violation,
        "events": [
            {
                "step": event.step.model_dump(mode="json", exclude_none=True),
                "text": str(event.step),
                "bytes": event.data.hex(),
                "outcome": event.outcome,
            }
            for event in execution.events
        ],
    }


def attempt_json(attempt: Attempt) -> dict[str, Any]:
    return {"variant": attempt.variant.name, "reason": attempt.reason} | execution_json(
        attempt.execution
    )
