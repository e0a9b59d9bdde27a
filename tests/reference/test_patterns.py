import pytest

from mirrorball_ref.catalogue import NAMES, find_pattern, named_pattern
from mirrorball_ref.errors import PatternError
from mirrorball_ref.notation import on_one_line, parse_pattern, parse_typed_pattern
from outside_data import outside_json

NK = "NK:\n  <- s\n  ...\n  -> e, es\n  <- e, ee\n"


def test_the_catalogue_is_that_of_noise():
    printed = outside_json("noise-rev34.json")["patterns"]
    assert list(NAMES) == [entry["name"] for entry in printed]
    for entry in printed:
        pattern = named_pattern(entry["name"])
        assert list(map(str, pattern.pre_messages)) == entry["pre"]
        assert list(map(str, pattern.messages)) == entry["messages"]


@pytest.mark.parametrize("name", NAMES)
def test_a_printed_pattern_reads_back(name):
    assert parse_pattern(str(named_pattern(name))) == named_pattern(name)


def test_names():
    assert find_pattern("Noise_XX_25519_STROBEv1.0.2") == find_pattern("XX")
    assert find_pattern("NNpsk0+psk2").lines() == ["-> psk, e", "<- e, ee, psk"]
    assert find_pattern("XY") is find_pattern("Noise_XX_25519_AESGCM_SHA256") is None
    with pytest.raises(PatternError, match="no message 3"):
        find_pattern("NNpsk3")


@pytest.mark.parametrize(
    "text",
    [
        NK.replace("\n", "\r\n"),
        NK.replace("  ", "\t"),
        NK.replace("\n", " \n\n"),
        NK.replace("->", "→").replace("<-", "←").replace("...", "\u2026"),
        NK.replace(" ", "\u00a0"),
        NK.replace("NK:", "# from section 7.5\nNoise_NK(rs):"),
        NK.replace(" ", ""),
    ],
)
def test_patterns_as_people_type_them(text):
    assert parse_pattern(text) == named_pattern("NK")


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("-> e, ee", 1, "7.3, rule 1"),
        ("-> e; <- e, es", 2, "7.3, rule 1"),
        ("-> e; <- e; -> e", 3, "7.3, rule 2"),
        ("-> s; ...; -> e, s", 3, "7.3, rule 2"),
        ("-> e; <- e, ee, ee", 2, "7.3, rule 3"),
        ("-> e; <- e; -> s, se", 3, "after 'se' without 'ee'"),
        ("-> s; <- s; ...; -> e, ss", 4, "after 'ss' without 'es'"),
        ("<- s; ...; -> e, es; <- e", 4, "after 'es' without 'ee'"),
        ("-> s; <- s; ...; -> e, es, ss; <- e, ee", 5, "after 'ss' without 'se'"),
        ("-> e; <- s; -> es", 3, "transport messages after 'es'"),
        ("-> psk", 1, "9.3"),
        ("-> psk, s, e", 1, "static key after 'psk'"),
        ("-> e; <- ; -> psk", 3, "transport messages after 'psk'"),
        ("-> e; -> s", 2, "take turns"),
        ("<- s; -> e, es", 1, "put '...'"),
        ("<- s; -> s; ...; -> e", 2, "the initiator's first"),
        ("-> e; ...; -> e", 3, "7.3, rule 2"),
        ("-> s, e; ...; <- e", 1, "a pre-message is"),
        ("-> psk; ...; -> e", 1, "a pre-message is"),
        ("-> e, sig", 1, "unknown token 'sig'"),
        ("-> e; hello", 2, "expected"),
        ("A:; -> e; B:", 3, "one pattern"),
        ("a*)b:; -> e", 1, "a name"),
        ("...; ...", 2, "only once"),
        ("->; <-;" * 7, 13, "limit"),
        ("", None, "no handshake message"),
    ],
)
def test_an_invalid_pattern_names_its_line_and_rule(text, line, reason):
    with pytest.raises(PatternError) as raised:
        parse_pattern(text.replace(";", "\n"))
    assert reason in raised.value.reason
    assert raised.value.line == line


def test_a_bob_initiated_pattern_is_put_in_canonical_form():
    as_specified = parse_pattern("XXfallback:\n-> e\n...\n<- e, ee, s, es\n-> s, se")
    assert as_specified == named_pattern("XXfallback")
    assert as_specified.lines() == ["<- e", "...", "-> e, ee, s, se", "<- s, es"]
    both_known = parse_pattern("-> s\n<- s\n...\n<- e, se, ss\n-> e, ee, es", "KK")
    assert both_known == named_pattern("KK")


def test_fallback_keeps_known_keys_and_comes_in_order_with_psks():
    assert named_pattern("KK1fallback").lines()[:2] == ["-> s", "<- e, s"]
    assert named_pattern("XXfallback+psk0").lines()[2] == "-> psk, e, ee, s, se"
    assert not named_pattern("NNfallback").is_one_way
    for name in ("IKfallback", "NNpsk0+fallback"):
        with pytest.raises(PatternError, match="cannot fall back"):
            named_pattern(name)


def typed(text):
    return parse_typed_pattern(text.replace(";", "\n"))


def test_the_specifications_bob_initiated_patterns():
    assert typed("KK: <- s; -> s; ...; <- e, se, ss; -> e, ee, es") == named_pattern("KK")
    assert typed("NN: <- e; -> e, ee") == named_pattern("NN")


@pytest.mark.parametrize(("name", "arrows"), [("XX", "<-; ->"), ("NN", "->; <-"), ("N", "->; ->")])
def test_bare_arrows_at_the_end_are_transport_messages(name, arrows):
    assert typed(f"{named_pattern(name)}; {arrows}") == named_pattern(name)


def test_a_stored_pattern_keeps_its_empty_messages():
    assert len(parse_pattern("-> e\n<- e, ee\n->").messages) == 3


@pytest.mark.parametrize("name", [name for name in NAMES if named_pattern(name).pre_messages])
def test_a_pattern_without_its_dots_is_refused(name):
    with pytest.raises(PatternError, match=r"put '\.\.\.' after it") as raised:
        typed("; ".join(line for line in named_pattern(name).lines() if line != "..."))
    assert raised.value.line == len(named_pattern(name).pre_messages)


def test_static_keys_can_still_open_a_handshake():
    pattern = typed("...; -> s; <- s; -> e, es, ss; <- e, ee, se")
    assert len(pattern.messages) == 4 and typed(on_one_line(pattern)) == pattern


@pytest.mark.parametrize("character", "\u2028\u2029\x85\f\v\x1c")
def test_no_line_hides_in_a_comment(character):
    with pytest.raises(PatternError, match=f"line 2: U\\+{ord(character):04X}"):
        parse_pattern(f"-> e\n# a note{character}<- e, ee")
