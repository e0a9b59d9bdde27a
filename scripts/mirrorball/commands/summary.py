from pathlib import Path

import click

from mirrorball.provers.runner import RunOptions
from mirrorball.render.text.console import say
from mirrorball.support.errors import MissingProgramError
from mirrorball.workflows.report.contents import Request
from mirrorball_ref.dialects import SPEC

from .options import no_cache_option, out_option
from .report import publish


@click.command(epilog="Example: mirrorball summary")
@out_option
@no_cache_option
def summary(out: Path, no_cache: bool) -> None:
    """Analyse the catalogue, check every target, write the report.

    This is what `make` runs. Unlike `report`, it fails if a target could not be checked.
    """
    say("Analysing the catalogue and checking every target. A first run takes a few minutes.")
    say()
    request = Request([], SPEC, with_catalogue=True, options=RunOptions(ignores_cache=no_cache))
    contents = publish(request, out)
    absences = [batch.absence for batch in contents.vectors]
    absences += [proof.absence for proof in contents.proofs]
    absences += [build.absence for build in contents.audits]
    if absence := next(filter(None, absences), None):
        raise MissingProgramError(absence)
