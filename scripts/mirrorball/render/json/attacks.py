"""`attack --json`."""

from mirrorball.model.steps import Execution
from mirrorball.workflows.attack import FoundAttacks

from .analysis import kem_json


def attacks_json(found: FoundAttacks) -> dict[str, object]:
    attacks = [
        {"claims": attack.names, "description": attack.description} | _execution(attack.execution)
        for attack in found.attacks
    ]
    cases = [
        {"variant": case.name, "reason": case.reason} | _execution(case.attack.execution)
        for case in (found.case_study.cases if found.case_study else ())
    ]
    return {
        "format_version": 1,
        "protocol": found.protocol.name,
        "dialect": found.protocol.dialect_name,
        **kem_json(found.protocol),
        **({"mode": found.protocol.mode} if found.protocol.mode else {}),
        "caveats": found.protocol.attack_caveats,
        "attacks": attacks,
        "cancellation": cases,
    }


def _execution(execution: Execution) -> dict[str, object]:
    return {
        "succeeded": execution.violation is not None,
        "violation": execution.violation,
        "excuse": execution.excuse,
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
