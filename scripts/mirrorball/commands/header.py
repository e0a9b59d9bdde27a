from collections.abc import Sequence

import click

from mirrorball.codegen.c_patterns import pattern_header
from mirrorball.codegen.c_tables import pinned_key_source
from mirrorball.families.lookup import pattern_from, patterns_from
from mirrorball.support.errors import BadInputError
from mirrorball_ref.dialects import SPEC
from mirrorball_ref.x25519 import KEY_BYTES


def _pinned(argument: str) -> str:
    name, _, digits = argument.partition("=")
    try:
        key = bytes.fromhex(digits)
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise BadInputError(f"--pin takes NAME=KEY, with KEY as {2 * KEY_BYTES} hexadecimal digits")
    return pinned_key_source(name, key)


@click.command(epilog="Example: mirrorball header XXpsk0+psk3")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@click.option(
    "--pin",
    "pins",
    metavar="NAME=KEY",
    multiple=True,
    help="Also an mb_pinned_key for this X25519 public key, in hexadecimal.",
)
def header(names: Sequence[str], pins: Sequence[str]) -> None:
    """Print the C core's constants for patterns or pinned keys."""
    patterns = list(map(pattern_from, names)) if names or pins else patterns_from([], SPEC)
    parts = [pattern_header(patterns)]
    pinned = [pin.partition("=")[0] for pin in pins]
    if twice := [name for name in pinned if pinned.count(name) > 1]:
        raise BadInputError(f"--pin gives the name {twice[0]!r} twice")
    if pins:
        parts += ['#include "mirrorball.h"\n', *map(_pinned, pins)]
    click.echo("".join(parts), nl=False)
