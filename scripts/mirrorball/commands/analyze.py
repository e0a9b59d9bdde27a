from collections.abc import Sequence

import click

from mirrorball.families.lookup import claim_from, protocols_from
from mirrorball.model.claims import Verdict
from mirrorball.provers import PROVERS
from mirrorball.provers.runner import RunOptions
from mirrorball.render.json.analysis import analysis_json
from mirrorball.render.text.analysis import show_analyses
from mirrorball.render.text.console import show_json
from mirrorball.support.errors import CheckFailedError
from mirrorball.workflows import analyze as pipeline
from mirrorball_ref.dialects import Dialect

from .options import dialect_option, json_option, run_options


@click.command(epilog="Example: mirrorball analyze XX IK --require payload-2-source-2")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@click.option(
    "--prover",
    type=click.Choice(list(PROVERS)),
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

    A PROTOCOL is a name such as XX or P04, or a file in Noise notation. With none, the whole
    catalogue is analysed.
    """
    protocols = protocols_from(names, dialect)
    for protocol in protocols:
        for claim in require:
            claim_from(protocol, claim)
    analyses = pipeline.analyze(protocols, prover, options)
    if as_json:
        show_json([analysis_json(analysis) for analysis in analyses])
    else:
        show_analyses(analyses, lists_claims)
    faults = [f"sources disagree on {line}" for a in analyses for line in a.disagreements]
    faults += [
        f"{analysis.protocol.name}: {claim} is required but is {analysis.verdicts[claim]}"
        for analysis in analyses
        for claim in require
        if analysis.verdicts[claim] is not Verdict.HOLDS
    ]
    if faults:
        raise CheckFailedError("; ".join(faults))
