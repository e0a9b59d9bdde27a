"""What a set of results shows when taken together, and what it does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mirrorball.cases.forgeries import comparison_fault

from .check import Result, with_status
from .flags import FLAGS

_FORGERY = re.compile(r"(?P<place>.*/(?P<field>(?:\w+-)?tag|commitment))/(?P<name>.+)")
_WRONG_BYTES = "computes wrong bytes"


@dataclass(frozen=True)
class Gap:
    """A fault that a pass does not exclude, because a vector that tests for it was skipped."""

    fault: str
    scopes: list[str]


@dataclass(frozen=True)
class Skip:
    reason: str
    count: int
    scopes: list[str]


def skips(results: Sequence[Result]) -> list[Skip]:
    by_reason: dict[str, list[Result]] = {}
    for result in with_status(results, "skipped"):
        by_reason.setdefault(result.reason, []).append(result)
    return [Skip(reason, len(some), _scopes(some)) for reason, some in by_reason.items()]


def gaps(results: Sequence[Result]) -> list[Gap]:
    by_fault: dict[str, list[Result]] = {}
    for result in with_status(results, "skipped"):
        faults = [FLAGS[flag].fault for flag in result.flags if flag in FLAGS]
        for fault in faults or [_WRONG_BYTES] if result.scope else ():
            by_fault.setdefault(fault, []).append(result)
    return [Gap(fault, _scopes(some)) for fault, some in by_fault.items()]


def _scopes(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(result.scope for result in results if result.scope))


def with_comparisons_diagnosed(results: Sequence[Result]) -> list[Result]:
    """Which forgeries of one tag were accepted says how the comparison is broken."""
    groups: dict[tuple[str, str, str, str], dict[str, int]] = {}
    for index, result in enumerate(results):
        forgery = _FORGERY.fullmatch(result.case or result.protocol_name)
        if forgery and result.status != "skipped":
            group = (result.file, result.scope, forgery["place"], forgery["field"])
            groups.setdefault(group, {})[forgery["name"]] = index
    diagnosed = list(results)
    for (_, scope, place, field), tried in groups.items():
        accepted = [name for name, index in tried.items() if results[index].was_wrongly_accepted]
        fault = comparison_fault(_subject(scope, place, field), tried, accepted)
        if fault == "It never checks a transport tag.":
            fault += " disco-c and IoTDisco, too, accept any transport tag."
        for name in accepted if fault else ():
            diagnosed[tried[name]] = replace(results[tried[name]], diagnosis=fault)
    return diagnosed


def _subject(scope: str, place: str, field: str) -> str:
    if field == "commitment":
        return "the commitment"
    if field == "tag":
        return f"the tag in {scope}"
    if field == "static-tag":
        return "a static key's tag"
    if field != "payload-tag":
        return f"the tag of `{field.removesuffix('-tag')}`"
    return "a handshake payload's tag" if place.startswith("handshake") else "a transport tag"
