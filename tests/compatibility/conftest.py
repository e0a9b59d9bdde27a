from pathlib import Path

import pytest


@pytest.fixture
def release():
    """What the release wrote and shipped. Never edit or regenerate anything in this folder."""
    return Path(__file__).with_name("78860de")
