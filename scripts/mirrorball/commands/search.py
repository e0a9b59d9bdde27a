from collections.abc import Sequence

import click

from mirrorball.model.search import Bounds
from mirrorball.render.json.search import search_json
from mirrorball.render.text.console import show_json
from mirrorball.render.text.search import show_search
from mirrorball.workflows import search as workflow
from mirrorball.workflows.compare import with_costs
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Role

from .options import cycles_option, dialect_option, fail_on, json_option

_KNOWN = {"none": (), **{role.value: (role,) for role in Role}, "both": tuple(Role)}


@click.command(
    epilog="Example: mirrorball search --require initiator-transport-source-2 "
    "initiator-hidden-forward"
)
@click.option("--require", metavar="CLAIM", multiple=True, required=True, help="More may follow.")
@click.argument("more", metavar="[CLAIM]...", nargs=-1)
@click.option(
    "--known",
    type=click.Choice(list(_KNOWN)),
    default="none",
    show_default=True,
    help="Whose static keys may be known beforehand.",
)
@click.option("--max-messages", type=click.IntRange(1, 5), default=4, show_default=True)
@dialect_option()
@cycles_option
@json_option
def search(
    require: Sequence[str],
    more: Sequence[str],
    known: str,
    max_messages: int,
    dialect: Dialect,
    target: str,
    as_json: bool,
) -> None:
    """Find the cheapest patterns that are proved to have some claims.

    A CLAIM may also be a goal's name, from `ask`. Patterns with a psk are tried if a CLAIM names
    one. If no pattern has all the claims, it says which conflict, and exits 1.
    """
    required = [*require, *more]
    allows_psk = any("psk" in claim for claim in required)
    result = workflow.search(required, Bounds(max_messages, _KNOWN[known], allows_psk), dialect)
    if as_json:
        show_json(search_json(result))
    else:
        show_search(result, with_costs(result.found, target))
    fail_on(result.faults)
