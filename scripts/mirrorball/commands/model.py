import click

from mirrorball.families.lookup import in_mode, protocol_from
from mirrorball.provers import PROVERS
from mirrorball.support.errors import BadInputError
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import Mode

from .options import Registered, dialect_option, mode_options


@click.command(epilog="Example: mirrorball model XX --prover tamarin > XX.spthy")
@click.argument("name", metavar="PROTOCOL")
@click.option("--prover", type=Registered(PROVERS), required=True)
@dialect_option()
@mode_options
@click.option("--attack-search", is_flag=True, help="The variant that finds attacks sooner.")
def model(name: str, prover: str, dialect: Dialect, mode: Mode | None, attack_search: bool) -> None:
    """Print a Coq, Tamarin or ProVerif model.

    Tamarin's and ProVerif's stand alone. Coq's needs the libraries in `mirrorball path proofs`.
    """
    protocol = in_mode(protocol_from(name, dialect), mode)
    protocol.require_model(prover)
    models = protocol.models(prover)
    chosen = [model for model in models if model.is_attack_search == attack_search]
    if not chosen:
        kind = "attack search" if attack_search else "model"
        raise BadInputError(f"there is no {kind} of {name} for {prover}")
    click.echo(chosen[0].text, nl=False)
