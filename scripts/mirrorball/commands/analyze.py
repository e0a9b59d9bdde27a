from collections.abc import Sequence

import click

from mirrorball.provers import PROVERS
from mirrorball.provers.runner import RunOptions
from mirrorball.render.json.analysis import analysis_json
from mirrorball.render.text.analysis import show_analyses
from mirrorball.render.text.console import show_json
from mirrorball.workflows import analyze as workflow
from mirrorball_ref.dialects import Dialect

from .options import Registered, dialect_option, fail_on, json_option, run_options


@click.command(epilog="Example: mirrorball analyze XX IK --require payload-2-source-2")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@click.option(
    "--prover",
    type=Registered(PROVERS),
    help="Use only this prover: run if it is installed, else from the ledger.",
)
@dialect_option()
@click.option("--require", metavar="CLAIM", multiple=True, help="Exit 1 unless this claim holds.")
@click.option("--claims", "lists_claims", is_flag=True, help="List every claim with its evidence.")
@json_option
@run_options
def analyze(
    names: Sequence[str],
    prover: str | None,
    dialect: Dialect,
    require: Sequence[str],
    lists_claims: bool,
    as_json: bool,
    options: RunOptions,
) -> None:
    """Decide each claim by a proof or by an attack that runs.

    A PROTOCOL is a name such as XX or P04, or a pattern or key agreement in a file or inline.
    With none, the whole
    catalogue is analysed.
    """
    analysed = workflow.analyze(names, dialect, prover, require, options)
    if as_json:
        show_json(list(map(analysis_json, analysed)))
    else:
        show_analyses(analysed, lists_claims)
    fail_on(workflow.faults_of(analysed, require))
