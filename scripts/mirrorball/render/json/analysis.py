"""`analyze --json`. docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any

from mirrorball.families.noise.goals import key_name
from mirrorball.families.noise.grades import identity_hiding, payload_grades
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.analysis import Analysis
from mirrorball.provers.interface import LemmaStatus
from mirrorball_ref.pattern import Role


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    protocol = analysis.protocol
    result: dict[str, Any] = {"format_version": 1, "protocol": protocol.name}
    if isinstance(protocol, DiscoProtocol):
        script = protocol.script
        hiding = {role.value: identity_hiding(script, analysis.verdicts, role) for role in Role}
        result |= {
            "dialect": protocol.dialect_name,
            "payloads": [_payload(analysis, protocol, number) for number in script.message_numbers],
            "identity_hiding": {role: asdict(h) if h else None for role, h in hiding.items()},
        }
    result["claims"] = [
        {
            "id": decision.claim.id,
            "verdict": decision.verdict,
            "statement": decision.claim.statement,
            "evidence": [asdict(item) for item in decision.evidence],
            "undecided_by": decision.silent_provers,
        }
        for decision in analysis.decisions
    ]
    if analysis.groundwork.algebra:
        result["one_run_algebra"] = {c: asdict(b) for c, b in analysis.groundwork.algebra.items()}
    result["supporting_lemmas"] = [
        {"name": name, "prover": results.prover, "recorded": results.is_recorded, "finding": f}
        for results in analysis.prover_results
        for f in LemmaStatus
        for name in results.lemmas(f)
        if name not in protocol.goals
    ]
    return result


def _payload(analysis: Analysis, protocol: DiscoProtocol, number: int) -> dict[str, Any]:
    script = protocol.script
    payload: dict[str, Any] = {
        "message": number,
        "line": script.heading(number),
        **asdict(payload_grades(analysis.verdicts, number)),
    }
    if script.pattern.psk_count:
        payload["with_psk"] = asdict(payload_grades(analysis.verdicts, number, with_psk=True))
    if analysis.groundwork.breaking_leaks:
        payload["breaking_leaks"] = [
            {
                "property": goal.property,
                "goal": protocol.goal_name(goal),
                "verdict": "broken" if is_attacked else "unknown",
                "leaks": {
                    key_name(key, goal.victim()): when.name.lower()
                    for key, when in goal.leaks._asdict().items()
                    if when
                },
            }
            for goal, is_attacked in analysis.groundwork.breaking_leaks.items()
            if goal.field.message == number
        ]
    return payload
