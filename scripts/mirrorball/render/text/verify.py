"""What `verify` prints."""

from mirrorball.model.claims import Verdict
from mirrorball.workflows.verify import Verification

from .console import new_table, say, show


def verification_line(verification: Verification) -> str:
    heading = f"Proofs on {verification.target}"
    if verification.absence:
        return f"{heading}: not checked. {verification.absence}."
    held = sum(result.verdict is Verdict.HOLDS for result in verification.results)
    reused = " (reused)" if verification.is_reused else ""
    skipped = f"; not run: {', '.join(verification.skipped)}" if verification.skipped else ""
    return f"{heading}: {held} of {len(verification.results)} routines hold{reused}{skipped}"


def show_verification(verification: Verification) -> None:
    table = new_table("Routine", "Verdict")
    for result in verification.results:
        table.add_row(result.routine, result.verdict.value)
    show(table)
    for result in verification.results:
        if result.reason:
            say()
            say(f"{result.routine}: {result.reason}", "bold")
        if result.instruction:
            say(f"  At {result.instruction}")
        if result.counterexample:
            say(f"  In the simulator {result.counterexample.fault}, for")
            for name, value in result.counterexample.inputs.items():
                say(f"    {name} = {value:#x}")
    say()
    say(verification_line(verification))
