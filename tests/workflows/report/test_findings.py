from dataclasses import replace

import pytest

from mirrorball.families.agreement import cancellation
from mirrorball.families.agreement.topics import TOPICS, WITHOUT_LEAKS
from mirrorball.model.explanation import Rank
from mirrorball.model.results import LemmaResult
from mirrorball.render.html.sequence_chart import marked_bytes, sequence_chart
from mirrorball.render.html.site import site_files
from mirrorball.workflows.report.compose import Report
from mirrorball.workflows.report.findings import findings
from mirrorball.workflows.report.protocol_report import protocol_reports
from mirrorball.workflows.report.tables import differences_from_spec, peer_comparisons
from subjects import from_ledger, protocol


@pytest.fixture
def contents(published):
    return published[0]


@pytest.fixture(scope="module")
def reports():
    pairs = [(name, dialect) for name in ("NNpsk0", "IX") for dialect in ("spec", "libdisco")]
    return protocol_reports([protocol(*pair) for pair in [*pairs, ("P06",)]], may_reuse=True)


def about(words, contents):
    found = [finding for finding in findings(contents) if words in finding.topic.title]
    return [([a.text for a in f.links], [a.text for a in f.unaffected]) for f in found]


def test_a_finding_names_where_it_was_executed_and_where_it_is_proved_absent(contents, reports):
    assert about("in clear", contents) == about("can be altered", contents) == []
    wider = replace(contents, reports=[*reports, contents.reports[1]])
    assert about("in clear", wider) == [(["NNpsk0"], ["NNpsk0 (libdisco)"])]
    assert about("different bytes", wider) == [(["IX (libdisco)"], ["IX"])]
    assert about("public ephemeral", wider) == [(["P06"], ["P05"])]
    assert about("talk to itself", wider) == [(["NNpsk0", "NNpsk0 (libdisco)"], [])]
    assert b"<dt>Not affected</dt>" in site_files(Report(wider))["index.html"]
    ranks = [finding.topic.rank for finding in findings(wider)]
    assert ranks == sorted(ranks) and ranks[0] is Rank.HIGH
    differences = {each.report.title: each.claims for each in differences_from_spec(reports)}
    assert "payload-2-source-1" in differences["IX (libdisco)"]
    ready_made = b"?protocol=IX&amp;protocol=IX-libdisco&amp;differences=on"
    assert ready_made in site_files(Report(wider))["comparison.html"]


def test_a_quantum_computer_is_a_finding_for_what_it_reads(contents, reports):
    names = ("NKhfs", "pqN", "Noise_pqN_MLKEM512_STROBEv1.0.2")
    with_kems = protocol_reports(list(map(protocol, names)), may_reuse=True)
    wider = replace(contents, reports=[*reports[::2], *with_kems])
    assert about("quantum", wider) == [(["IX"], [])]  # NNpsk0 has its psk
    assert about("hybrid", wider) == [(["NKhfs"], [])]
    sizes = {each.slug: each.explanation.cost.bytes for each in with_kems[1:]}
    assert sizes == {"pqN": 1104, "pqN-MLKEM512": 784}


def test_a_finding_also_names_the_patterns_that_share_its_cause(contents, reports):
    (finding,) = [
        f for f in findings(replace(contents, reports=reports)) if "clear" in f.topic.title
    ]
    assert finding.also.endswith("in spec, KNpsk0, INpsk1.")


def test_code_that_accepts_any_tag_leads_the_findings_of_its_dialect(contents):
    assert about("any transport tag", contents) == []
    wider = replace(contents, reports=protocol_reports([protocol("N", "disco-c")], may_reuse=True))
    first = findings(wider)[0]
    assert (
        first.links[0].text == "mimoo/disco-c at bbf84d6" and "outside" in first.topic.consequence
    )
    page = site_files(Report(wider))["index.html"]
    assert b'id="disco-c-and-iotdisco-accept-any-transport-tag"' in page


def test_p04_has_the_claims_for_which_it_is_the_remedy():
    topics, verdicts = WITHOUT_LEAKS | TOPICS, from_ledger(protocol("P04")).verdicts
    claims = [name for topic in topics if "P04" in topic.remedy for name in topics[topic]]
    assert {verdicts[name] for name in claims} == {"holds"}


def test_only_julias_variants_are_found_as_jka(contents):
    assert "JKA" in contents.reports[1].explanation.keywords
    unified_model = protocol("UM-strong")
    assert not unified_model.explain(from_ledger(unified_model)).keywords


def test_with_no_executed_attack_there_is_no_finding(contents, reports):
    unattacked = [replace(report, attacks={}) for report in reports]
    assert findings(replace(contents, reports=unattacked, case_studies=[])) == []


def test_the_correction_of_the_paper_follows_the_attempts(contents, monkeypatch):
    assert about("paper's attack", contents)
    attempts = cancellation.compare_neighbours()
    succeeding = [replace(each, execution=attempts[0].execution) for each in attempts]
    monkeypatch.setattr(cancellation, "compare_neighbours", lambda _seed: succeeding)
    study = cancellation.cancellation_study(b"")
    assert about("paper's attack", replace(contents, case_studies=[study])) == []


def test_disagreements_and_failures_come_first_and_stay_text(contents):
    report = contents.reports[0]
    coq, *recorded = report.analysis.prover_results
    lies = dict.fromkeys(report.protocol.goals, LemmaResult(finding="proved"))
    run = replace(coq.runs[0], entry=coq.runs[0].entry.model_copy(update={"lemmas": lies}))
    analysis = replace(report.analysis, prover_results=[replace(coq, runs=[run]), *recorded])
    split = replace(report, analysis=analysis)
    failing = replace(contents.vectors[0], failures=("<script>",))
    faulty = replace(contents, reports=[split], vectors=[failing])
    assert [(f.topic.rank, f.links[0].href) for f in findings(faulty)[:2]] == [
        (Rank.FAULT, report.page),
        (Rank.FAULT, "implementations.html#vectors"),
    ]
    assert "<script>" in faulty.faults and "disagree" in faulty.faults[0]
    files = site_files(Report(faulty))
    assert b'title="payload-1-source-2: unknown"' in files["index.html"]
    assert b"&lt;script&gt;" in files["index.html"]
    assert not any(b"<script>" in data for data in files.values())


def test_a_chart_shows_what_was_altered_and_when_a_key_leaked(contents, reports):
    altered = reports[3].attacks["payload-2-source-1"]
    hostile = [m for m in sequence_chart(altered).marks if m.tone == "hostile"]
    assert hostile[0].lines[-1] == "bit 255 of s set"
    pieces = marked_bytes(altered.execution, altered.execution.events[hostile[0].step - 1])
    assert [index for index, (_, differs) in enumerate(pieces) if differs] == [63]

    p05 = contents.reports[1]
    marks = sequence_chart(p05.attacks["app1-strong-forward-secrecy"]).marks
    tones = [mark.tone for mark in sorted(marks, key=lambda mark: mark.y)]
    assert tones == ["honest", "hostile", "honest", "leak", "hostile"]


def test_the_cores_chart_has_both_sides_of_each_comparison(site):
    page, compared = (site / "core.html").read_text(), list(peer_comparisons("msp430"))
    assert compared
    for comparison in compared:
        assert all(f"</i>{figure:,}<" in page for figure in comparison.measures["cycles"])
