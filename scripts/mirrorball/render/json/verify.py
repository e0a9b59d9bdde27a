"""`verify --json`."""

from mirrorball.workflows.verify import Verification


def verification_json(verification: Verification) -> list[dict[str, object]]:
    rows = []
    for result in verification.results:
        row: dict[str, object] = {"routine": result.routine, "verdict": result.verdict.value}
        if result.scope:
            row["scope"] = result.scope
        if result.reason:
            row |= {"reason": result.reason, "instruction": result.instruction}
        if found := result.counterexample:
            inputs = {name: hex(value) for name, value in found.inputs.items()}
            row["counterexample"] = {"inputs": inputs, "fault": found.fault}
        rows.append(row)
    return rows
