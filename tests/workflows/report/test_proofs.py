from dataclasses import replace

from facts import line_with, mentions
from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Rank
from mirrorball.render.html.site import site_files
from mirrorball.render.text.report import show_report
from mirrorball.support.programs import COQC
from mirrorball.workflows.report.compose import Report
from mirrorball.workflows.verify import RoutineResult, Verification, verify_fields


def core_page(contents):
    return site_files(Report(contents))["core.html"].decode()


def test_a_report_says_what_was_proved_and_what_was_not_run(published, capsys):
    contents, site = published
    assert ">holds</span></td>" not in core_page(contents)
    assert Report(contents).checks["host"].proofs is None and "None was run" in core_page(contents)
    proved = replace(contents, proofs=verify_fields(["host", "cortex-m4"], may_reuse=True))
    page = core_page(proved)
    count = len(proved.proofs[0].results)
    assert proved.faults == [] and page.count(">holds</span></td>") == count > 0
    assert '<th>mb_ladder_climb</th><td><span class="badge unknown">not run' in page
    show_report(Report(proved), site)
    assert line_with(capsys.readouterr().out, "Proofs cortex-m4").count(f" {count} ") == 2


def test_a_routine_that_is_not_proved_is_a_fault(published):
    refused = RoutineResult("mb_fe_add", Verdict.UNKNOWN, "<here>", "a reason")
    contents = replace(published[0], proofs=[Verification("msp430", [refused])])
    assert [mentions(fault, "msp430 mb_fe_add") for fault in contents.faults] == [True]
    whole = Report(contents)
    first = whole.findings[0]
    assert (first.topic.rank, first.links[0].href) == (Rank.FAULT, "core.html#proofs")
    assert whole.checks["msp430"].proofs.outcome == "failed"
    assert "unknown</span> a reason, at &lt;here&gt;" in core_page(contents)


def test_a_target_without_its_tools_is_not_checked(published, only_programs):
    only_programs()
    contents = replace(published[0], proofs=verify_fields(["msp430"], may_reuse=True))
    assert Report(contents).checks["msp430"].proofs.outcome == "not run"
    assert contents.proofs[0].absence == COQC.absence and COQC.absence in core_page(contents)
