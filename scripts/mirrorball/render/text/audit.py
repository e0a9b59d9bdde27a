"""What `audit` prints."""

from mirrorball.audit.calls import Kind
from mirrorball.support.wording import counted
from mirrorball.workflows.audit import Audit

from .console import say

_SHOWN = 12  # of each kind


def show_audit(audit: Audit) -> None:
    for kind in Kind:
        exposures = [each for each in audit.exposures if each.kind is kind]
        for each in exposures[:_SHOWN]:
            place = f"{each.file}:{each.line}: " if each.file else ""
            say(f"{place}in {each.function}, during {each.call}: {each.problem}")
        if exposures[_SHOWN:]:
            say(f"And {len(exposures) - _SHOWN} more of that kind, which --json lists.")
    for failure in audit.failures[:_SHOWN]:
        say(f"Wrong result: {failure}")
    if audit.faults:
        say()
    functions = counted(len(audit.functions), "public function")
    say(f"The {audit.architecture} core on {audit.processor}, through {functions}", "bold")
    say(f"Constant time: {'yes' if audit.is_constant_time else 'no'}")
    say(f"Secret bytes left on the stack: {audit.secret_stack_bytes}")
    say(f"Results: {audit.passed} passed, {len(audit.failures)} failed")
    for note in audit.notes:
        say(note)
