"""Attacks as readable exchanges."""

from mirrorball.model.explanation import CaseStudy
from mirrorball.model.steps import Execution
from mirrorball.workflows.attack import FoundAttacks, RecordedTrace

from .console import say
from .tables import show_table

_BYTES_IN_A_LINE = 32


def show_attacks(found: FoundAttacks) -> None:
    if found.case_study:
        _show_case_study(found.case_study)
    for attack in found.attacks:
        say(f"{found.protocol.title()}: {', '.join(attack.names)}", "bold")
        say(f"Against: {attack.description}.")
        _show_execution(attack.execution)
        for trace in found.traces.get(attack, ()):
            _show_trace(trace)
    for caveat in found.protocol.attack_caveats:
        say(caveat)
    if not found.attacks:
        say(f"No attack was found. {found.if_none}")


def _show_case_study(study: CaseStudy) -> None:
    for case in study.cases:
        if case.attack.execution.violation:
            say(f"{study.title}, on {case.title}", "bold")
            say(study.introduction)
            say(f"{case.name} is {case.summary}.")
            _show_execution(case.attack.execution)
    say("The same attack on each variant", "bold")
    show_table(study.table)


def _show_execution(execution: Execution) -> None:
    for number, event in enumerate(execution.events, start=1):
        say(f"{number:3}. {event.step}")
        for start in range(0, len(event.data), _BYTES_IN_A_LINE):
            say(f"       {event.data[start : start + _BYTES_IN_A_LINE].hex()}", "dim")
        if event.outcome:
            say(f"     {event.outcome}")
    colour = "red" if execution.violation else "yellow" if execution.excuse else "green"
    say(execution.result, f"bold {colour}")
    say()


def _show_trace(trace: RecordedTrace) -> None:
    subject = f"{trace.prover_title}'s recorded trace for {trace.lemma}"
    if trace.makes_the_same_moves:
        say(f"{subject} makes the same moves.")
    else:
        say(f"{subject} differs:")
        for number, step in enumerate(trace.run.entry.lemmas[trace.lemma].trace, start=1):
            say(f"{number:3}. {step}")
    say(f"Its raw output and graphs: {trace.run.archive}", "dim")
    say()
