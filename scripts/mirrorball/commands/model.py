import click

from mirrorball.families.lookup import protocol_from
from mirrorball.provers import PROVERS
from mirrorball_ref.dialects import Dialect

from .options import dialect_option


@click.command(epilog="Example: mirrorball model XX --prover tamarin > XX.spthy")
@click.argument("name", metavar="PROTOCOL")
@click.option("--prover", type=click.Choice(list(PROVERS)), required=True)
@dialect_option()
@click.option("--attack-search", is_flag=True, help="The variant that finds attacks sooner.")
def model(name: str, prover: str, dialect: Dialect, attack_search: bool) -> None:
    """Print a standalone Tamarin or ProVerif model."""
    models = protocol_from(name, dialect).models(prover)
    click.echo(next(m.text for m in models if m.is_attack_search == attack_search), nl=False)
