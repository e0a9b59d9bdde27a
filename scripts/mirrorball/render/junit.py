"""The results of checking vectors, as JUnit XML."""

from collections.abc import Sequence
from xml.etree import ElementTree

from mirrorball.conformance.check import Result, with_status
from mirrorball.support.wording import printable


def junit(results: Sequence[Result]) -> bytes:
    failures, skipped = (str(len(with_status(results, status))) for status in ("failed", "skipped"))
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
