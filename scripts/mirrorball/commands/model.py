from pathlib import Path

import click

from mirrorball.families.lookup import in_mode, protocol_from
from mirrorball.provers import PROVERS
from mirrorball.workflows.models import model_text, save_model
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import Mode

from .options import Registered, dialect_option, mode_options


@click.command(epilog="Example: mirrorball model XX --prover tamarin > XX.spthy")
@click.argument("name", metavar="PROTOCOL")
@click.option("--prover", type=Registered(PROVERS), required=True)
@dialect_option()
@mode_options
@click.option("--attack-search", is_flag=True, help="The variant that finds attacks sooner.")
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Write it here, and keep the lemmas of your own that the file has.",
)
def model(
    name: str,
    prover: str,
    dialect: Dialect,
    mode: Mode | None,
    attack_search: bool,
    out: Path | None,
) -> None:
    """Print a Coq, Tamarin or ProVerif model.

    Tamarin's and ProVerif's stand alone. Coq's needs the libraries in `mirrorball path proofs`.
    """
    text = model_text(in_mode(protocol_from(name, dialect), mode), prover, attack_search)
    if out:
        save_model(text, out)
    else:
        click.echo(text, nl=False)
