"""The names, kinds of key and validity rules of patterns with KEM tokens."""

import pytest

from mirrorball_ref.catalogue import HFS_NAMES, NAMES, PQ_NAMES, named_pattern, namesake
from mirrorball_ref.dialects import DIALECTS, NOISE, NOISE_DIALECTS, SPEC
from mirrorball_ref.errors import PatternError
from mirrorball_ref.notation import on_one_line, parse_pattern
from mirrorball_ref.pattern import Role, Token


def typed(text):
    return parse_pattern(text.replace(";", "\n"))


def test_the_catalogues():
    assert (len(HFS_NAMES), len(PQ_NAMES)) == (35, 13)
    for name in (*HFS_NAMES, *PQ_NAMES, *NAMES):
        pattern = named_pattern(name)
        assert (pattern.has_dh, pattern.has_kem) == (name not in PQ_NAMES, name not in NAMES)
        assert typed(f"{name}: {on_one_line(pattern)}") == pattern


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("XXhfs", "-> e, e1; <- e, ee, ekem1, s, es; -> s, se"),
        ("INhfs", "-> e, e1, s; <- e, ee, ekem1, se"),
        ("IKhfs", "<- s; ...; -> e, es, e1, s, ss; <- e, ee, ekem1, se"),
        ("KKhfs", "-> s; <- s; ...; -> e, es, e1, ss; <- e, ee, ekem1, se"),
        ("NK1hfs", "<- s; ...; -> e, e1; <- e, ee, ekem1, es"),
        ("NNhfs+psk0+psk1", "-> psk, e, e1, psk; <- e, ee, ekem1"),
        ("pqNKpsk2", "<- s; ...; -> skem, e; <- ekem, psk"),
    ],
)
def test_modifiers(name, text):
    assert on_one_line(named_pattern(name)) == text


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Nhfs", "one-way"),
        ("NNpsk0+hfs", r"NNhfs\+psk0"),
        ("NNhfs+hfs", "has one"),
        ("pqNNhfs", "has one"),
        ("XXfallback+hfs", "K2"),
        ("XXhfs+fallback", "K2"),
        ("pqXXfallback", "K2"),
        ("pqNKpsk0", "K4"),
        ("Noise_XXhfs_25519_STROBEv1.0.2", r"25519\+MLKEM768"),
        ("Noise_XX_25519+MLKEM768_STROBEv1.0.2", "named 25519,"),
        ("Noise_pqXX_25519+MLKEM512_STROBEv1.0.2", "named MLKEM512,"),
    ],
)
def test_names_that_are_refused(name, reason):
    with pytest.raises(PatternError, match=reason):
        named_pattern(name)
    assert namesake(name) is None


def test_full_names():
    for name in ("Noise_XXhfs_25519+MLKEM512_STROBEv1.0.2", "Noise_pqN_MLKEM1024_STROBEv1.0.2"):
        assert SPEC.protocol_name(named_pattern(name)) == name
    assert NOISE.protocol_name(named_pattern("pqXX")) == "Noise_pqXX_MLKEM768_ChaChaPoly_SHA256"
    wide = NOISE_DIALECTS["448_AESGCM_SHA512"]
    assert wide.protocol_name(named_pattern("NNhfs")) == "Noise_NNhfs_448+MLKEM768_AESGCM_SHA512"


def test_only_our_own_dialects_of_disco_have_kems():
    pattern = named_pattern("NNhfs")
    assert [name for name, each in DIALECTS.items() if each.supports(pattern)] == ["spec", "lite"]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("<- s; ...; -> skem, e; <- e, ee", {"responder s"}),
        ("-> e, s; <- ekem", {"initiator e", "initiator s"}),
        ("-> e, e1; <- ekem1", {"initiator e1"}),
        ("-> e; <- s; ...; -> skem", {"responder s"}),
    ],
)
def test_a_keys_kind_follows_from_its_use(text, kinds):
    pattern = typed(text)
    keys = [(role, key) for role in Role for key in Token if pattern.has_key(role, key)]
    assert {f"{r.value} {key}" for r, key in keys if pattern.is_kem_key(r, key)} == kinds


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("-> ekem", "K1", 1),
        ("-> e1; <- ekem1; -> e1", "K1", 3),
        ("-> e; <- ekem, ekem", "K1", 2),
        ("-> e; <- e, ee, ekem", "K2", 2),
        ("-> e; ...; ->; <- ekem", "K2", 4),
        ("-> e1; ...; -> e", "K2", 1),
        ("<- s; ...; -> skem, e; <- e", "K3", 4),
        ("<- s; ...; -> e; <- e; -> skem", "K3", 5),
        ("-> s; <- s; ...; -> skem, e; <- skem, ekem", "K3", 5),
        ("-> psk, e1, e; <- ekem1", "K4", 1),
        ("-> e1; <- psk, ekem1", "K4", 2),
        ("-> s; <- s; ...; -> e, es, e1; <- e, ee, ss, ekem1, se", "K5", 5),
        ("-> s; <- s; ...; -> e, e1, es, ss; <- ekem1, e, ee, se", "K5", 5),
    ],
)
def test_a_refusal_names_our_rule_and_the_line(text, rule, line):
    with pytest.raises(PatternError, match=f"our rule {rule}") as refusal:
        typed(text)
    assert refusal.value.line == line
