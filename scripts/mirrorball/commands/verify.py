from pathlib import Path

import click

from mirrorball.render.json.verify import verification_json
from mirrorball.render.text.console import show_json
from mirrorball.render.text.verify import show_verification
from mirrorball.targets import CHIPS
from mirrorball.workflows.verify import verify_target

from .options import Registered, core_option, fail_on, json_option


@click.command(epilog="Example: mirrorball verify --target cortex-m4")
@click.option("--target", type=Registered(CHIPS, lambda chip: chip.proofs), required=True)
@core_option
@click.option("--field-only", is_flag=True, help="Leave out the ladder, which takes the longest.")
@click.option("--no-cache", is_flag=True, help="Reuse no result of an earlier run.")
@json_option
def verify(target: str, core: Path, field_only: bool, no_cache: bool, as_json: bool) -> None:
    """Prove the core's field arithmetic and ladder in Coq.

    The proof is about the linked bytes, for all inputs that a routine's contract covers. It fails
    unless every routine holds, and the core's own calls in a simulator keep to the contracts.
    """
    verification = verify_target(target, core, with_ladder=not field_only, may_reuse=not no_cache)
    if as_json:
        show_json(verification_json(verification))
    else:
        show_verification(verification)
    fail_on(verification.faults)
