"""`analyze` for a reader: one protocol in full, or several side by side."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from mirrorball.families.agreement.claims import CLAIMS
from mirrorball.families.agreement.protocol import D_UNIQUENESS, JkaProtocol
from mirrorball.families.noise.claims import payload_claim_id
from mirrorball.families.noise.goals import Property, describe_leaks
from mirrorball.families.noise.grades import identity_hiding, payload_grades
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.analysis import Analysis, Decision
from mirrorball.model.claims import Verdict
from mirrorball.model.script import Content, Mix, Script
from mirrorball.provers import PROVERS
from mirrorball.provers.interface import LemmaStatus
from mirrorball_ref.pattern import Role

from .console import new_table, say, show

_COLOURS = {Verdict.HOLDS: "green", Verdict.BROKEN: "red", Verdict.UNKNOWN: "yellow"}
TITLES = {"coq": "Coq", "attack": "executed attack"} | {n: p.title for n, p in PROVERS.items()}
JKA_CAVEAT = (
    "The JKA proofs give the attacker one algebraic trick, cancelling t*S. They do not cover "
    "solving linear equations, dividing, or choosing t2 = -t1."
)


def show_analyses(analyses: Sequence[Analysis], lists_claims: bool) -> None:
    discos = [(a, a.protocol) for a in analyses if isinstance(a.protocol, DiscoProtocol)]
    julias = [(a, a.protocol) for a in analyses if isinstance(a.protocol, JkaProtocol)]
    if len(discos) > 1:
        _compare_patterns(discos)
    elif discos:
        _show_pattern(*discos[0])
    if len(julias) > 1:
        _compare_variants(julias)
    for analysis in analyses:
        if lists_claims or (len(julias) == 1 and analysis is julias[0][0]):
            _list_claims(analysis)
    if any(protocol.variant.is_ours for _, protocol in julias):
        say("The hyphenated variants are Mirrorball's own, and are not in the paper.")
    if any(protocol.variant.coefficients for _, protocol in julias):
        say(JKA_CAVEAT)
    for line in summary_lines(analyses):
        say(line)


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict, _COLOURS[verdict])


def _grades(analysis: Analysis, number: int, with_psk: bool = False) -> str:
    grades = payload_grades(analysis.verdicts, number, with_psk)
    return f"{grades.source}/{grades.destination}{'' if grades.is_exact else '?'}"


def _overhead(script: Script, number: int) -> int:
    return sum(field.overhead for field in script.fields(number))


def _breaking(analysis: Analysis, number: int, property: Property) -> str:
    found = [
        describe_leaks(goal.leaks, goal.victim()) + ("" if is_attacked else " (unconfirmed)")
        for goal, is_attacked in analysis.groundwork.breaking_leaks.items()
        if goal.field.message == number and goal.property is property
    ]
    return "\n".join(sorted(found, key=len))


def _show_pattern(analysis: Analysis, protocol: DiscoProtocol) -> None:
    script, has_psk = protocol.script, protocol.script.pattern.psk_count > 0
    say(f"{protocol.name}, in the {protocol.dialect_name} dialect", "bold")
    grade_headings = ["psk leaked", "psk secret"] if has_psk else ["Source/destination"]
    table = new_table("", "Message", "Bytes", "Payload", *grade_headings, "No replay")
    for message in script.pattern.pre_messages:
        table.add_row("", str(message), "", "pre-message")
    for number in script.message_numbers:
        table.add_row(
            str(number),
            script.heading(number) + " (transport)" * script.is_transport(number),
            f"+{_overhead(script, number)}",
            script.field(number, Content.PAYLOAD).protection.value,
            *(_grades(analysis, number, with_psk) for with_psk in (False, True)[: 1 + has_psk]),
            _verdict(analysis.verdicts[payload_claim_id(number, "no-replay", has_psk)]),
        )
    show(table)
    if analysis.groundwork.breaking_leaks:
        leaks = new_table("", "Least leaks that break secrecy", "... and authentication")
        for number in script.message_numbers:
            properties = (Property.SECRECY, Property.AUTHENTICATION)
            leaks.add_row(str(number), *(_breaking(analysis, number, p) for p in properties))
        show(leaks)
        say("Each line is one set. A late leak comes after the payload is sent.")
    for role in Role:
        if hiding := identity_hiding(script, analysis.verdicts, role):
            grade = "" if hiding.grade is None else f" (Noise {hiding.grade})"
            say(f"The {role.value}'s static key: {hiding.description}{grade}.")


def _compare_patterns(pairs: Sequence[tuple[Analysis, DiscoProtocol]]) -> None:
    table = new_table(
        "Pattern", "Messages", "Bytes", "DHs", "Source/destination", "Transport", "Hiding"
    )
    for analysis, protocol in pairs:
        script = protocol.script
        handshake = range(1, len(script.pattern.messages) + 1)
        hiding = (identity_hiding(script, analysis.verdicts, role) for role in Role)
        table.add_row(
            protocol.name,
            str(len(handshake)),
            str(sum(_overhead(script, number) for number in handshake)),
            str(sum(isinstance(op, Mix) and op.token.is_dh for op in script.operations)),
            "  ".join(_grades(analysis, number) for number in handshake),
            "  ".join(_grades(analysis, n) for n in script.message_numbers if n not in handshake),
            "/".join("-" if not h else "*" if h.grade is None else str(h.grade) for h in hiding),
        )
    show(table)
    say(
        f"Grades are those of Noise 7.7 and 7.8, in the {pairs[0][1].dialect_name} dialect, with "
        "any psk leaked. DHs are for each party; bytes leave out payloads. "
        "'?' marks a lower bound and '*' a case that Noise does not number. "
        "Analyse one pattern for the details."
    )
    say()


def _compare_variants(pairs: Sequence[tuple[Analysis, JkaProtocol]]) -> None:
    table = new_table("Claim", *(protocol.name.replace("-", "-\n") for _, protocol in pairs))
    for claim in CLAIMS:
        table.add_row(claim.id, *(_cell(analysis, claim.id) for analysis, _ in pairs))
    table.add_row("(D repeats)", *(d_repeats(analysis) for analysis, _ in pairs))
    show(table)
    if any(analysis.groundwork.algebra for analysis, _ in pairs):
        say("+ Coq also bounds, for one run, every attacker who uses linear algebra.")


def _cell(analysis: Analysis, claim: str) -> Text:
    if claim not in analysis.verdicts:
        return Text("n/a")
    return _verdict(analysis.verdicts[claim]) + "+" * (claim in analysis.groundwork.algebra)


def d_repeats(analysis: Analysis) -> str:
    answers = {
        answer
        for finding, answer in ((LemmaStatus.PROVED, "no"), (LemmaStatus.REFUTED, "yes"))
        for results in analysis.prover_results
        if D_UNIQUENESS in results.lemmas(finding)
    }
    return answers.pop() if len(answers) == 1 else "unknown"


def _evidence(decision: Decision) -> str:
    cited = [TITLES[item.kind] + " (recorded)" * item.recorded for item in decision.evidence]
    silent = [f"undecided by {TITLES[prover]}" for prover in decision.silent_provers]
    return ", ".join(cited + silent)


def _list_claims(analysis: Analysis) -> None:
    protocol = analysis.protocol
    summary = f": {protocol.variant.summary}" if isinstance(protocol, JkaProtocol) else ""
    say(protocol.name + summary, "bold")
    table = new_table("Claim", "Verdict", "Evidence", "Statement")
    for decision in analysis.decisions:
        claim = decision.claim
        table.add_row(claim.id, _verdict(decision.verdict), _evidence(decision), claim.statement)
    show(table)
    if isinstance(protocol, JkaProtocol):
        say(f"Whether D repeats between runs: {d_repeats(analysis)}.")
    if analysis.groundwork.algebra:
        say("Coq, for one run against any linear attacker (this alone proves no claim):")
    for name, bound in analysis.groundwork.algebra.items():
        say(f"  {name}: {bound.statement}")


def summary_lines(analyses: Sequence[Analysis], coq_ran: str = "just now") -> list[str]:
    decisions = [decision for analysis in analyses for decision in analysis.decisions]
    counts = Counter(decision.verdict for decision in decisions)
    lines = [
        f"{len(decisions)} claims: {counts[Verdict.HOLDS]} hold, {counts[Verdict.BROKEN]} are "
        f"broken by executed attacks, {counts[Verdict.UNKNOWN]} are unknown."
    ]
    cited = Counter(item.kind for decision in decisions for item in decision.evidence)
    if cited["coq"]:
        lines.append(f"Coq: {cited['coq']} claims proved, checked by the kernel {coq_ran}.")
    for name, prover in PROVERS.items():
        prover_results = [t for a in analyses for t in a.prover_results if t.prover == name]
        if not prover_results:
            continue
        how = "run just now"
        if prover_results[0].is_recorded:
            how = "recorded in the ledger, not run"
        elif any(results.is_cached for results in prover_results):
            how = "run on this machine, some from the cache"
        silent = sum(name in decision.silent_provers for decision in decisions)
        version = prover_results[0].runs[0].entry.version
        undecided = f" and {silent} undecided" if silent else ""
        lines.append(f"{prover.title} {version}: {cited[name]} claims decided{undecided}, {how}.")
        lines += [
            f"{prover.title} on {run.entry.stem}: {run.entry.failure}; see {run.archive}"
            for results in prover_results
            for run in results.runs
            if run.entry.failure
        ]
    return lines
