"""The results of checking vectors: for a reader, as JSON and as JUnit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from mirrorball.conformance.check import Result, with_status
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.wording import printable

from .console import say, show_json

_STATUSES = ("passed", "failed", "skipped")
_FAILURES_SHOWN = 20


def report(results: Sequence[Result], hints: Sequence[str], as_json: bool) -> None:
    """Raises CheckFailedError afterwards, unless something passed and nothing failed."""
    passed, failed, skipped = (with_status(results, status) for status in _STATUSES)
    counts = dict(zip(_STATUSES, map(len, (passed, failed, skipped)), strict=True))
    policies = sorted({result.reason for result in passed if result.reason})
    if as_json:
        show_json(
            {**counts, "failures": list(map(asdict, failed)), "policies": policies, "hints": hints}
        )
    else:
        for failure in failed[:_FAILURES_SHOWN]:
            say(str(failure))
        if len(failed) > _FAILURES_SHOWN:
            say("... and more, which --json lists")
            for diagnosis, count in Counter(
                r.diagnosis for r in failed if r.diagnosis
            ).most_common():
                say(f"{count} of the failures: {diagnosis}")
        skips = (f"{n} skipped as {why}" for why, n in Counter(r.reason for r in skipped).items())
        for line in (*hints, *skips, *(f"Policy: {policy}" for policy in policies)):
            say(line)
        say(", ".join(f"{count} {status}" for status, count in counts.items()))
    if failed:
        raise CheckFailedError(f"{len(failed)} failed; the first is {failed[0]}")
    if not passed:
        raise CheckFailedError("no vector was checked")


def junit(results: Sequence[Result]) -> bytes:
    failures, skipped = (str(len(with_status(results, status))) for status in _STATUSES[1:])
    suite = ElementTree.Element(
        "testsuite", name="mirrorball", tests=str(len(results)), failures=failures, skipped=skipped
    )
    for result in results:
        group, name = printable(result.protocol_name), printable(result.case or "")
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=name or group)
        if result.status != "passed":
            tag = "failure" if result.status == "failed" else "skipped"
            ElementTree.SubElement(case, tag, message=str(result))
    return ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True)  # type: ignore[no-any-return]
