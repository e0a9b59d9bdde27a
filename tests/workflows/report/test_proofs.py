from dataclasses import replace

from mirrorball.model.claims import Verdict
from mirrorball.render.html.site import site_files
from mirrorball.render.text.report import show_report
from mirrorball.workflows.report.compose import Report
from mirrorball.workflows.verify import RoutineResult, Verification, verify_fields


def core_page(contents):
    return site_files(Report(contents))["core.html"].decode()


def test_a_report_says_what_was_proved_and_what_was_not_run(published, capsys):
    contents, site = published
    assert "None was run for this report" in core_page(contents)
    proved = replace(contents, proofs=verify_fields(["host", "cortex-m4"], may_reuse=True))
    page = core_page(proved)
    assert proved.faults == [] and page.count(">holds</span></td>") == 13
    assert '<th>mb_ladder_climb</th><td><span class="badge unknown">not run' in page
    show_report(Report(proved), site)
    assert "Proofs on cortex-m4: 13 of 13 routines hold" in capsys.readouterr().out


def test_a_routine_that_is_not_proved_is_a_fault(published):
    refused = RoutineResult("mb_fe_add", Verdict.UNKNOWN, "<here>", "a reason")
    contents = replace(published[0], proofs=[Verification("msp430", [refused])])
    assert contents.faults == ["not proved on msp430: mb_fe_add"]
    whole = Report(contents)
    assert whole.findings[0].topic.title == "A routine of the core is not proved"
    assert whole.checks["msp430"].proofs.outcome == "failed"
    assert "unknown</span> a reason, at &lt;here&gt;" in core_page(contents)


def test_a_target_without_its_tools_is_not_checked(published, only_programs):
    only_programs()
    contents = replace(published[0], proofs=verify_fields(["msp430"], may_reuse=True))
    assert Report(contents).checks["msp430"].proofs.outcome == "not run"
    assert "<p>Not checked. coqc is not on PATH" in core_page(contents)
