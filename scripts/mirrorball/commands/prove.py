from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mirrorball.provers import PROVERS
from mirrorball.provers.runner import RunOptions
from mirrorball.render.text.jobs import show_jobs
from mirrorball.workflows import prove as workflow
from mirrorball_ref.dialects import Dialect

from .options import Registered, dialect_option, fail_on, mode_options, run_options


@click.command(epilog="Example: mirrorball prove NK --prover proverif --claim payload-2-source-2")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@click.option(
    "--prover", "provers", type=Registered(PROVERS), multiple=True, help="[default: all but coq]"
)
@dialect_option()
@mode_options
@click.option("--claim", "claims", metavar="CLAIM", multiple=True, help="Only this claim's lemmas.")
@click.option("--lemma", "lemmas", metavar="LEMMA", multiple=True, help="Only this lemma.")
@click.option(
    "--ephemeral-leaks",
    is_flag=True,
    help="For Disco: every other set of leaks, ephemeral keys included, instead of the claims.",
)
@click.option(
    "--own-lemmas",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Only the lemmas that you wrote, in a model from `model --out` or by themselves.",
)
@click.option("--record", is_flag=True, help="Write the results to the ledger, models/ledger.")
@run_options
def prove(
    names: Sequence[str],
    provers: Sequence[str],
    dialect: Dialect,
    record: bool,
    options: RunOptions,
    **chosen: Any,
) -> None:
    """Run Tamarin and ProVerif, and show each job's result.

    Finished jobs are cached, so after an interrupt the same command resumes.
    """
    selection = workflow.Selection(**chosen)
    finished, caveats, faults = workflow.prove(names, dialect, provers, selection, record, options)
    show_jobs(finished, caveats, lists_lemmas=selection.names_lemmas)
    fail_on(faults)
