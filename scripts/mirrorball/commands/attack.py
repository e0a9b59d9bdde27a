import os
from pathlib import Path

import click

from mirrorball.families.lookup import in_mode, protocol_from
from mirrorball.model.steps import DEFAULT_SEED
from mirrorball.render.html.site import captioned_picture
from mirrorball.render.json.attacks import attacks_json
from mirrorball.render.text.attacks import show_attacks
from mirrorball.render.text.console import show_json
from mirrorball.support.errors import BadInputError, CheckFailedError
from mirrorball.workflows import attack_file
from mirrorball.workflows.attack import FoundAttacks, attack_invalid_pattern, attack_protocol
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import Mode

from .options import dialect_option, json_option, mode_options, require_one_format


@click.command(epilog="Example: mirrorball attack IK payload-1-source-2 --save kci.json")
@click.argument("name", metavar="PROTOCOL", required=False)
@click.argument("claim", required=False)
@dialect_option()
@mode_options
@click.option("--all", "every_way", is_flag=True, help="Every attack found, not just the first.")
@click.option("--seed", default=DEFAULT_SEED.decode(), help="The honest keys derive from this.")
@click.option("--save", type=click.Path(path_type=Path), help="Write CLAIM's attack to a new file.")
@click.option("--rerun", "saved", type=click.Path(path_type=Path), help="Run a saved attack.")
@click.option("--invalid", is_flag=True, help="Show what the rule that PROTOCOL breaks prevents.")
@json_option
@click.option("--svg", "as_svg", is_flag=True, help="Print the chart of CLAIM's attack as SVG.")
def attack(
    name: str | None,
    claim: str | None,
    dialect: Dialect,
    mode: Mode | None,
    every_way: bool,
    seed: str,
    save: Path | None,
    saved: Path | None,
    invalid: bool,
    as_json: bool,
    as_svg: bool,
) -> None:
    """Run attacks with real keys against the reference's parties.

    With no CLAIM, there is an attack for each broken claim.
    """
    require_one_format(json=as_json, svg=as_svg)
    if as_svg and (every_way or not (claim or saved or invalid)):
        raise BadInputError("--svg draws one attack: name a CLAIM, and leave out --all")
    if invalid:
        if not name or claim or save or saved:
            raise BadInputError("--invalid takes a PROTOCOL, and no CLAIM, --save or --rerun")
        if mode:
            raise BadInputError("--invalid is about the handshake, and takes no --mode or --rekey")
        found = attack_invalid_pattern(name, dialect, os.fsencode(seed))
    elif saved:
        if name or save:
            raise BadInputError("--rerun takes neither a PROTOCOL nor --save")
        if mode:
            raise BadInputError("--rerun takes no --mode or --rekey: the file has the mode")
        found = attack_file.rerun(saved)
    elif name and (claim or not save):
        protocol = in_mode(protocol_from(name, dialect), mode)
        found = attack_protocol(protocol, claim, os.fsencode(seed), every_way)
    else:
        raise BadInputError("name a PROTOCOL, and for --save a CLAIM too")
    if as_json:
        show_json(attacks_json(found))
    elif as_svg:
        _draw(found)
    else:
        show_attacks(found)
    if saved and not found.attacks[0].execution.violation:
        raise CheckFailedError(f"{saved}: the attack does not break its goal")
    if save:
        attack_file.save(save, found, os.fsencode(seed))


def _draw(found: FoundAttacks) -> None:
    if not found.attacks:
        raise CheckFailedError("no attack was found, so there is no chart")
    click.echo(captioned_picture(found.attacks[0], found.protocol), nl=False)
