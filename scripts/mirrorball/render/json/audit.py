"""`audit --json`."""

from dataclasses import asdict

from mirrorball.workflows.audit import Audit


def audit_json(audit: Audit) -> dict[str, object]:
    return {
        "constant_time": audit.is_constant_time,
        "secret_stack_bytes": audit.secret_stack_bytes,
        "passed": audit.passed,
        "failed": len(audit.failures),
        "findings": [asdict(each) for each in audit.exposures],
        "failures": audit.failures,
        "processor": audit.processor,
        "arch": audit.architecture,
        "functions": audit.functions,
        "notes": audit.notes,
    }
