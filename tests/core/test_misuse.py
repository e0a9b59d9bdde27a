"""Mistakes that do not compile, and pattern strings that the core refuses."""

import ctypes
import random
import subprocess
from itertools import product

import pytest

from core.binding import core, memory
from mirrorball.support.programs import CC, CLANG
from mirrorball.targets.toolchain import C_FLAGS
from mirrorball_ref.catalogue import NAMES, named_pattern
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Message, Pattern, Token
from mirrorball_ref.token_string import pattern_string
from mirrorball_ref.validity import check_validity

# A mistake, and the same line mended.
MISTAKES = {
    "an ignored verdict": ("mb_ed25519_verify(k, k, 1, k);", "ok(mb_ed25519_verify(k, k, 1, k));"),
    "an ignored forgery": (
        "mb_channel_open(c, k, 16, k, 0, n);",
        "ok(mb_channel_open(c, k, 16, k, 0, n));",
    ),
    "a pointer into the handshake": (
        "k = mb_handshake_remote_static(h);",
        "ok(mb_handshake_remote_static(h, k));",
    ),
    "a copy that restoring cannot erase": (
        "ok(mb_channel_restore(c, 0, k));",
        "ok(mb_channel_restore(c, 0, s));",
    ),
}


@pytest.mark.parametrize("compiler", [CC, CLANG], ids=["cc", "clang"])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_does_not_compile(tmp_path, compiler, mistake):
    def compiles(line):
        (source := tmp_path / "main.c").write_text(
            '#include "mirrorball.h"\nvoid ok(mb_status status);\n'
            "uint8_t *k; size_t *n; mb_channel *c; mb_handshake *h; mb_storage *s;\n"
            f"void f(void) {{ {line} }}\n"
        )
        command = [compiler.find(), *C_FLAGS, "-c", source, "-o", tmp_path / "main.o"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    assert list(map(compiles, MISTAKES[mistake])) == [False, True]


def core_accepts(text):
    read = core().mb_pattern_read
    read.restype = ctypes.c_bool
    return read(memory(), text.encode())


def is_valid(pattern):
    try:
        check_validity(pattern)
    except PatternError:
        return False
    return True


CORE_TOKENS = [token for token in Token if not token.is_kem and token is not Token.E1]


def near(pattern):
    """With one token dropped, replaced or added, or without the last message."""
    yield Pattern("P", pattern.pre_messages, pattern.messages[:-1])
    for index, message in enumerate(pattern.messages):
        places = range(len(message.tokens) + 1)
        for at, dropped, added in product(places, (0, 1), [(), *zip(CORE_TOKENS)]):
            tokens = (*message.tokens[:at], *added, *message.tokens[at + dropped :])
            messages = list(pattern.messages)
            messages[index] = Message(message.sender, tokens)
            yield Pattern("P", pattern.pre_messages, tuple(messages))


def test_the_core_and_the_reference_agree_on_which_patterns_are_valid():
    chance = random.Random(1)
    patterns = [each for name in NAMES for each in near(named_pattern(name))]
    patterns += [chance.choice(list(near(each))) for each in chance.sample(patterns, 300)]
    verdicts = {pattern_string(each): is_valid(each) for each in patterns}
    assert set(verdicts.values()) == {True, False}
    assert [text for text, verdict in verdicts.items() if core_accepts(text) != verdict] == []


def test_the_limits_and_the_order_of_a_pattern():
    assert core_accepts("P:e.e0" + "." * 11) and not core_accepts("P:e.e0" + "." * 12)
    assert core_accepts("P:e" + "p" * 8 + ".") and not core_accepts("P:e" + "p" * 9 + ".")
    assert not any(map(core_accepts, ["", "e.e0.", "P:", "P:R", "P:RIe13.", "P:RRe1.", "P:eR1."]))
