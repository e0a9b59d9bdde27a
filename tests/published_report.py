import pytest

from mirrorball.commands.report import publish
from mirrorball.workflows.report.contents import Request
from mirrorball_ref.dialects import SPEC


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A small report, and its folder. The user's files are gone by the time it is read."""
    folder = tmp_path_factory.mktemp("report")
    files = {
        folder / "it's <img src=x onerror=alert(1)> $(id) `id`.noise": "-> e\n<- e, ee, psk",
        folder / "namesake": "k:  # </pre><script>alert(1)</script>\n<- s\n...\n-> e, es",
    }
    for path, text in files.items():
        path.write_text(text)
    request = Request(["K", "P05", *map(str, files)], SPEC, with_catalogue=False)
    contents = publish(request, folder / "site")
    for path in files:
        path.unlink()
    return contents, folder / "site"


@pytest.fixture
def site(published):
    return published[1]
