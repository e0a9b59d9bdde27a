"""What a newcomer must be able to find on the report's pages."""

import html
import re


def text_of(site, name):
    return html.unescape(re.sub("<[^>]*>", "", (site / name).read_text()))


def test_a_protocols_page_defines_it_and_says_how_to_read_that(site):
    agreement, pattern = (text_of(site, f"protocols/{name}.html") for name in ("P05", "K"))
    assert "D = (t*s1 + e1)*(t*s2 + e2)" in agreement and "s1 and S1 are P1's" in agreement
    assert "-> e, es, ss" in pattern and "Two letters are a Diffie-Hellman" in pattern
