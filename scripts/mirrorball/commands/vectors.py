from collections.abc import Sequence
from pathlib import Path

import click

from mirrorball.conformance.c_header import c_header
from mirrorball.conformance.format import dump_vectors
from mirrorball.render.json.vectors import checked_json
from mirrorball.render.text.console import show_json
from mirrorball.render.text.vectors import show_checked
from mirrorball.targets import TARGETS
from mirrorball.workflows import vectors as workflow
from mirrorball.workflows.vectors import Checked, check_files
from mirrorball_ref.dialects import Dialect

from .options import Registered, dialect_option, fail_on, json_option


@click.group()
def vectors() -> None:
    """Make and check test vectors."""


@vectors.command(epilog="Example: mirrorball vectors generate XX --dialect disco-c > XX.json")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@dialect_option()
@click.option("--must-fail", is_flag=True, help="The cases that a careless implementation fails.")
@click.option("--c-header", "as_header", is_flag=True, help="Print C arrays instead of JSON.")
def generate(names: Sequence[str], dialect: Dialect, must_fail: bool, as_header: bool) -> None:
    """Print vectors from the reference, the same every time.

    With no PROTOCOL: the sessions of every Disco pattern in the catalogue, or with --must-fail
    one case of each kind.
    """
    made = workflow.generate(names, dialect, must_fail)
    click.echo(c_header(made) if as_header else dump_vectors(dialect.name, made), nl=False)


@vectors.command(epilog="Example: mirrorball vectors check XX.json --target cortex-m4")
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@dialect_option(None, "Disco's dialect.  [default: the file's own, or else spec]")
@click.option("--target", type=Registered(TARGETS), default="reference", show_default=True)
@click.option(
    "--pattern", "only", metavar="NAME", multiple=True, help="Only this pattern's vectors."
)
@click.option(
    "--independent", is_flag=True, help="Run a simulated target in mspdebug or QEMU instead."
)
@json_option
def check(
    paths: Sequence[Path],
    dialect: Dialect | None,
    target: str,
    only: Sequence[str],
    independent: bool,
    as_json: bool,
) -> None:
    """Play both sides of each vector on the reference or on the C core."""
    conclude(check_files(paths, dialect, target, only, independent), as_json)


def conclude(checked: Checked, as_json: bool) -> None:
    if as_json:
        show_json(checked_json(checked))
    else:
        show_checked(checked)
    fail_on(checked.faults)
