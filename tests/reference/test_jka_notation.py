import pytest

from facts import mentions
from mirrorball_ref.errors import PatternError
from mirrorball_ref.jka.variants import AGREEMENTS, VARIANTS, variant_from

P04 = """P04:
  -> commit(E1)
  <- E2
  -> E1
  t1 = hash("t1", E1)
  t2 = hash("t2", E2)
  D = ((t1+t2)*s1 + e1)*((t1+t2)*s2 + e2)
  key = kdf(S1, S2, transcript, D)
"""
FLOW = "-> E1\n<- E2\n"


@pytest.mark.parametrize(
    "text",
    [
        P04,
        P04.replace("\n", "\r\n"),
        P04.replace("\n", ";"),
        P04.replace("\n", " # a comment; with = signs\n\n"),
        P04.replace("->", "\u2192").replace("*", "\u00b7").replace('"t1"', "\u201ct1\u201d"),
        P04.replace("  ", "\t").replace(" = ", "="),
        P04.replace("(t1+t2)", "t").replace("  D =", "t = t1 + t2\nD ="),
    ],
)
def test_the_ways_of_writing_p04_agree(text):
    variant = variant_from(text)
    assert (variant.name, variant.description) == ("P04", VARIANTS["P04"].description)


def test_each_agreement_is_its_text():
    for variant in AGREEMENTS.values():
        assert variant_from(variant.text).description == variant.description


@pytest.mark.parametrize(
    ("text", "line", "facts"),
    [
        (FLOW + "D = s1*e1*s2", 3, "three keys"),
        (FLOW + "D = s1*e1", 3, "P2 compute D"),
        (FLOW + "D = s2*s2", 3, "P1 compute D"),
        (FLOW + "D = s1*e2 - e2*s1", 3, "D identity"),
        (FLOW + "D = s1*S2", 3, "s2 S2"),
        (FLOW + "D = s1/s2", 3, "'/'"),
        (FLOW + "D = s1**2", 3, "polynomial"),
        (FLOW + "D = (s1 + e1)(s2 + e2)", 3, "polynomial"),
        (FLOW + "D = (s1 + e1", 3, "brackets"),
        (FLOW + "D = t*s1", 3, "t scalar"),
        (FLOW + "D = 1001*s1", 3, "coefficient 1000"),
        (FLOW + "D = " + "s1 + " * 99 + "s2", 3, "40 lines"),
        (FLOW + 't = hash("t", E1)\nD = t*t*t*t*t*s1', 4, "degree 4"),
        (FLOW + 't = hash("t", s1)', 3, "label S1 E2"),
        (FLOW + "t = hash(E1)", 3, "label letters"),
        (FLOW + 't = hash("h1", E1)', 3, "h1 commitment"),
        (FLOW + 't = handed(hash("t", E1))', 3, "handed E2"),
        (FLOW + 't = hash("t", E1)\nu = handed(hash("t", E2))', 4, "handed label"),
        (FLOW + "".join(f't{n} = hash("t{n}", E1)\n' for n in range(5)), 7, "4 hashes"),
        (FLOW + "".join(f"D{n} = s1\n" for n in range(5)), 7, "4 secrets"),
        (FLOW + 'e1 = hash("e", r1, s2)', 3, "r1 s1"),
        (FLOW + 'e1 = hash("e", r1, s1)\nD = e1*e2\nkey = kdf(D)', 5, "both label"),
        (FLOW + "s1 = 2", 3, "reserved"),
        (FLOW + "D = s1*s2", 3, "last kdf"),
        (FLOW + "D1 = s1*s2\nD2 = e1*e2\nkey = kdf(D1)", 5, "D2 key"),
        (FLOW + "D = s1*s2\nkey = kdf(e1, D)", 4, "kdf D transcript"),
        (FLOW + "D = s1*s2\nkey = kdf(D)\nD2 = s1", 5, "follow key"),
        (FLOW + "-> E1", 3, "complete"),
        ("-> e1", 1, "scalar"),
        ("-> E1\n<- t*S2 + E2", 2, "point key"),
        ("-> E1, S1", 1, "known beforehand"),
        ("-> commit(E1)\n<- E2\nD = s1*s2", 3, "`-> E1`"),
        ("-> N1\n<- N2\nD = e1*s2", 3, "e1 nonces"),
        ("../x:\n-> E1", 1, "name letter"),
    ],
)
def test_what_is_outside_the_method_is_refused_with_its_line(text, line, facts):
    with pytest.raises(PatternError) as refusal:
        variant_from(text)
    assert refusal.value.line == line and mentions(refusal.value.reason, facts)
