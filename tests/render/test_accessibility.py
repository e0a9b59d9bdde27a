"""axe-core's rules, on one page of each kind."""

import pytest

from outside_data import ROOT
from subjects import IS_LONG_RUN

AXE = ROOT / "build" / "axe" / "node_modules" / "axe-core" / "axe.min.js"
PAGES = (
    *("index.html", "protocols/K.html", "protocols/P05.html", "attacks/P05.html", "p05.html"),
    *("implementations.html", "core.html", "soundness.html", "glossary.html"),
    "comparison.html?protocol=K&protocol=P05",
)
# Without `preload: false`, axe fetches the style sheet again, which a page on disk may not do.
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"], preload: false})).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes[0].html}`)"""

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="make test installs axe-core")


def serious_faults(page):
    page.evaluate(AXE.read_text())
    return page.evaluate(SERIOUS)


def test_no_page_has_a_serious_fault(page, any_screen, site):
    """In `make test` each page is checked at one width, and in the long run at both."""
    half = PAGES[::2] if any_screen == "desktop" else PAGES[1::2]
    names = PAGES if IS_LONG_RUN else half
    faults = {}
    for name in names:
        page.goto(f"{site.as_uri()}/{name}")
        faults[name] = serious_faults(page)
    assert faults == {name: [] for name in names}


def test_a_planted_fault_is_found(page, site):
    page.goto((site / "glossary.html").as_uri())
    page.eval_on_selector("h1", "heading => heading.style.color = '#eee'")
    assert [fault.split(":")[0] for fault in serious_faults(page)] == ["color-contrast"]
