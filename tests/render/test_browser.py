"""The report as a reader meets it: in Chromium, from disk."""

import shutil
from urllib.parse import urldefrag

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, site):
    page = browser.new_page()
    page.set_default_timeout(120_000)
    troubles, requests = [], []
    for event in ("console", "pageerror", "requestfailed", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert troubles == []
    assert requests and all(url.startswith(site.as_uri()) for url in requests)


def test_every_link_leads_somewhere_and_every_page_fits_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    places = {path.as_uri().replace("%2B", "+") for path in site.rglob("*")}
    links = set()
    for path in site.rglob("*.html"):
        page.goto(path.as_uri())
        ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
        assert len(ids) == len(set(ids)), path
        places |= {f"{page.url}#{id}" for id in ids}
        resolve = "all => all.map(a => new URL(a.getAttribute('href'), location).href)"
        links |= set(page.eval_on_selector_all("a", resolve))
        page.eval_on_selector_all("details", "all => all.forEach(e => e.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.locator("img, script:not([src])").count() == 0, path
    assert links - places == set()
    assert {path.as_uri() for path in site.rglob("*.html")} <= {urldefrag(a).url for a in links}


def test_the_filters_leave_exactly_the_matching_cells(page, published):
    def shown():
        cells = page.locator(".grid td a:not(.faded):visible")
        found = cells.evaluate_all(
            "all => all.map(a => a.getAttribute('href') + ' ' + a.className)"
        )
        assert page.locator("output").inner_text().startswith(f"{len(found)} claim")
        return sorted(found)

    every = sorted(
        f"{report.page}#{claim} {verdict}"
        for report in published[0].reports
        for claim, verdict in report.analysis.verdicts.items()
    )
    assert shown() == every
    page.select_option("[name=verdict]", "broken")
    assert shown() == [cell for cell in every if cell.endswith("broken")]
    page.fill("[name=protocol]", "p05")
    assert shown() == ["protocols/P05.html#app1-strong-forward-secrecy broken"]
    page.select_option("[name=claim]", "kci")
    assert shown() == []
    page.fill("[name=protocol]", "")
    page.select_option("[name=verdict]", "")
    page.select_option("[name=claim]", "source-2")
    assert shown() == [cell for cell in every if "-source-2" in cell]


def test_a_cell_leads_to_its_evidence_and_on_to_the_bytes(page, cli):
    page.click("a[href='protocols/K.html#payload-1-source-1']")
    proof = page.locator("details[open]").inner_text()
    for part in ("Coq 8.", "Goal Authentication", "lemma m1_authentication:", "ProVerif 2."):
        assert part in proof
    assert proof.count("recorded in the ledger, not run") == 2

    page.go_back()
    page.click("a[href='protocols/K.html#payload-1-source-2']")
    page.click("details[open] >> text=See the chart")
    attack = page.locator(".attack:target")
    assert "Bob's static key" in attack.locator("svg .leak").text_content()
    attack.locator("svg .hostile text", has_text="forged").click()
    forged = cli("attack", "K", "payload-1-source-2", "--json").json["attacks"][0]["events"][-1]
    page.locator("li:target .bytes").wait_for()
    assert page.locator("li:target .bytes").inner_text() == forged["bytes"]
