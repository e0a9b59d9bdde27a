import shutil

import pytest
from playwright.sync_api import sync_playwright

SCREENS = {"desktop": {"width": 1280, "height": 720}, "phone": {"width": 360, "height": 700}}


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


@pytest.fixture(params=SCREENS)
def any_screen(page, request):
    page.set_viewport_size(SCREENS[request.param])
    return request.param
