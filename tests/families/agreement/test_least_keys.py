"""What each variant's key must take, as docs/jka.md prints it."""

import re

from mirrorball_ref.jka.variants import VARIANTS
from outside_data import ROOT
from subjects import IS_LONG_RUN, protocol

SHORT = {"nothing more": "none", "broken with any key": "broken"}


def short(key):
    return SHORT.get(key.text, key.text).replace("transcript", "T").replace(", ", "+")


def documented():
    section = (ROOT / "docs/jka.md").read_text().partition("## What the key must take")[2]
    table = re.search(r"(^\|.*\n)+", section, re.M)[0].replace("`", "")
    (_, *names), _, *rows = (line[2:-2].split(" | ") for line in table.splitlines())
    columns = {name: index for index, name in enumerate(names, 1)}
    return {name: {r[0]: r[n] for r in rows if r[n] != "n/a"} for name, n in columns.items()}


def test_the_manual_has_the_least_keys():
    names, table = [*VARIANTS] if IS_LONG_RUN else ["P04"], documented()
    assert table.keys() == VARIANTS.keys()
    for name, section in protocol("P04").survey(names).items():
        found = {claim.text: " or ".join(map(short, keys)) for (claim,), keys in section.table.rows}
        assert found == table[name]
