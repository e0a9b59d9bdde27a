from collections.abc import Sequence

import click

from mirrorball_ref.dialects import SPEC

from ..lookup import patterns_from
from ..targets.c_patterns import pattern_header


@click.command(epilog="Example: mirrorball header XXpsk0+psk3")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
def header(names: Sequence[str]) -> None:
    """Print the constants with which the C core runs these patterns."""
    click.echo(pattern_header(patterns_from(names, SPEC)), nl=False)
