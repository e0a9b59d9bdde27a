"""The commands, flags, JSON keys and names that a release's manual showed are still there."""

import json
import pkgutil
import re

import click
import pytest

from mirrorball.cli import mirrorball
from mirrorball.support.paths import CORE, VECTORS

JSON_COMMANDS = (
    "analyze NKpsk0 IK P04",
    "attack IK payload-1-source-2",
    "attack P05",
    "bench --target cortex-m4 xoodoo --profile",
    "bench --target host xoodoo",
    "vectors check {vectors}/jka.json",
    "vectors check {vectors}/disco/libdisco.json --pattern N --dialect spec",
)
PYTHON_NAMES = {
    "box": "box box_open",
    "catalogue": "named_pattern",
    "dialects": "NOISE NOISE_DIALECTS",
    "handshake": "Handshake.read_message Handshake.write_message Handshake.split",
    "pattern": "Role",
    "toolbox": "disco_hash derive_keys protect_integrity verify_integrity encrypt decrypt",
    "transport": "Transport.send Transport.receive Transport.rekey",
}
C_NAMES = """
    MB_OK MB_REJECTED MB_TAG_BYTES mb_channel_open mb_channel_seal mb_decrypt mb_derive_keys
    mb_encrypt mb_generator_random mb_generator_seed mb_handshake_init mb_handshake_read
    mb_handshake_remote_static mb_hash mb_jka_keypair_generate mb_jka_prepare mb_keypair_generate
    mb_protect_integrity mb_verify_integrity mb_wipe mb_x25519 mb_x25519_base mb_x25519_pinned
"""


@pytest.fixture
def surface(release):
    return json.loads((release / "surface.json").read_bytes())


def flags(command=mirrorball, path="mirrorball"):
    yield path
    for parameter in command.params:
        is_option = isinstance(parameter, click.Option)
        for name in parameter.opts if is_option else ["ARGUMENT"]:
            yield f"{path} {name}"
            for choice in getattr(parameter.type, "choices", ()):
                yield f"{path} {name} {choice}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{path} {name}")


def keys(value, path):
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            if key != "profile":  # its keys are the names of private functions
                yield from keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            yield from keys(member, f"{path}[]")
    elif value is not None:
        yield f"{path} is {type(value).__name__}"


def test_no_command_or_flag_is_lost(surface):
    assert set(surface["flags"]) - set(flags()) == set()


@pytest.mark.parametrize("command", JSON_COMMANDS)
def test_no_key_is_lost(cli, surface, command):
    released = {line for line in surface["json_keys"] if line.startswith(f"{command}: ")}
    printed = cli(*(word.format(vectors=VECTORS) for word in command.split()), "--json").json
    assert released and released - set(keys(printed, f"{command}: ")) == set()


@pytest.mark.parametrize("module", PYTHON_NAMES)
def test_no_python_name_is_lost(module):
    for name in PYTHON_NAMES[module].split():
        assert pkgutil.resolve_name(f"mirrorball_ref.{module}:{name}")


def test_no_c_name_is_lost():
    headers = " ".join(path.read_text() for path in (CORE / "include").rglob("*.h"))
    code = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    assert set(C_NAMES.split()) - set(re.findall(r"\w+", code)) == set()
