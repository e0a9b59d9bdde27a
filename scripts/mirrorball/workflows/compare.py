"""Sets protocols side by side: what each would cost on a device, and where they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mirrorball.bench.record import Figures, recorded
from mirrorball.model.explanation import Cost, Phrase
from mirrorball.support.errors import BadInputError

from .analyze import AnalysedProtocol, AnalysedT, faults_of
from .requirements import requirement

ABSENT = Phrase("n/a")


def priced_targets() -> dict[str, Mapping[str, Figures]]:
    return {
        name: rows for name, rows in recorded().items() if {"x25519", "x25519-base"} <= set(rows)
    }


def _cycles(cost: Cost, rows: Mapping[str, Figures]) -> int | None:
    if cost.curve != "25519":
        return None
    return cost.dhs * rows["x25519"].cycles + cost.key_generations * rows["x25519-base"].cycles


def with_cycles(analysed: Sequence[AnalysedT], target: str) -> list[AnalysedT]:
    """Adds the cycles that one party spends on the curve, from the core's recorded figures."""
    targets = priced_targets()
    legend = f"Cycles are one party's on the curve, from the core's figures on {target}."
    priced = []
    for each in analysed:
        explanation, cost = each.explanation, each.explanation.cost
        if costs := [cost] if cost else explanation.part_costs:
            counts = [_cycles(part, targets[target]) for part in costs]
            lines = (ABSENT.text if count is None else f"{count:,}" for count in counts)
            old = explanation.comparison
            entries = {**old.entries, "Cycles": Phrase("\n".join(lines))}
            new = replace(old, entries=entries, legend=[*old.legend, legend])
            explanation = replace(explanation, comparison=new)
        if cost:
            cycles = {name: _cycles(cost, rows) for name, rows in targets.items()}
            figures = {"messages": cost.messages, "bytes": cost.bytes, "dhs": cost.dhs}
            json = {**explanation.json, "cost": {**figures, "curve_cycles": cycles}}
            explanation = replace(explanation, json=json)
        priced.append(replace(each, explanation=explanation))
    return priced


def by_family(analysed: Sequence[AnalysedProtocol]) -> list[list[AnalysedProtocol]]:
    families: dict[str, list[AnalysedProtocol]] = {}
    for each in analysed:
        families.setdefault(each.explanation.family, []).append(each)
    return list(families.values())


def titles(members: Sequence[AnalysedProtocol]) -> list[str]:
    """Their names, with their dialects if those differ."""
    protocols = [member.protocol for member in members]
    if len({protocol.dialect_name for protocol in protocols}) == 1:
        return [protocol.title() for protocol in protocols]
    return [protocol.title(protocol.dialect_name) for protocol in protocols]


@dataclass(frozen=True)
class Differences:
    members: Sequence[AnalysedProtocol]
    rows: Mapping[str, Sequence[Phrase]]  # by heading or claim, then for each member


def differences(members: Sequence[AnalysedProtocol]) -> Differences:
    """A transport claim goes by its role, so that protocols of different lengths compare."""
    if len(members) < 2:
        raise BadInputError(f"--differences has nothing of its kind for {members[0].protocol.name}")
    names: list[str] = []
    columns = []
    for member in members:
        comparison, verdicts = member.explanation.comparison, member.analysis.verdicts
        own = {claim.alias or claim.id: claim.id for claim in member.protocol.named_claims}
        # A family with a column for each protocol has its claims among its entries already.
        own = {} if comparison.is_a_column else own
        claims = {**comparison.stand_ins, **own}
        phrases = {name: Phrase(verdicts[id_], verdicts[id_]) for name, id_ in claims.items()}
        columns.append({**comparison.entries, **phrases})
        names += [*comparison.entries, *own]
    rows = {name: [column.get(name, ABSENT) for column in columns] for name in names}
    differing = {name: row for name, row in rows.items() if len(set(row) - {ABSENT}) > 1}
    return Differences(members, differing)


@dataclass(frozen=True)
class Meeting:
    """Protocols by their titles, and how they stand to the required claims."""

    proved: list[str]
    unchecked: list[str]  # they lack one of the claims


def meeting(analysed: Sequence[AnalysedProtocol], required: Sequence[str]) -> Meeting:
    found = Meeting([], [])
    for members in by_family(analysed):
        for title, each in zip(titles(members), members, strict=True):
            if not all(requirement(each.protocol, name) for name in required):
                found.unchecked.append(title)
            elif not faults_of([each], required):
                found.proved.append(title)
    return found
