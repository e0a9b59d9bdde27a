"""What `doctor` prints."""

from collections.abc import Sequence

from mirrorball.support.programs import PROVERIF, TAMARIN
from mirrorball.support.wording import printable
from mirrorball.workflows.doctor import ProgramStatus

from .console import new_table, say, show

_DEBIAN = "the Debian package "


def _describe(status: ProgramStatus) -> str:
    if status.path is None:
        return f"missing: install {status.program.source}"
    if status.trouble:
        return f"unusable: {status.trouble}"
    return f"{status.path} ({status.version})" if status.version else status.path


def show_programs(statuses: Sequence[ProgramStatus]) -> None:
    table = new_table("Program", "Needed for", "Status")
    for status in statuses:
        table.add_row(status.program.names[0], status.program.purpose, printable(_describe(status)))
    show(table)
    missing = [status.program for status in statuses if not status.path]
    sources = dict.fromkeys(program.source for program in missing)
    if packages := [source.removeprefix(_DEBIAN) for source in sources if _DEBIAN in source]:
        say(f"On Debian: sudo apt-get install {' '.join(packages)}")
    if TAMARIN in missing or PROVERIF in missing:
        say("Tamarin and ProVerif are optional. An absent one's results are shown as recorded.")
    if not missing and not any(status.trouble for status in statuses):
        say("Nothing is missing.")
