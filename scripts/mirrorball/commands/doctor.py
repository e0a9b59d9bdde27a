import click

from mirrorball.render.text.console import new_table, say, show
from mirrorball.support.paths import cache_folder
from mirrorball.support.programs import PROGRAMS, PROVERIF, TAMARIN

_DEBIAN = "the Debian package "


@click.command(epilog="Example: mirrorball doctor")
def doctor() -> None:
    """List the outside programs, and how to get any that is missing."""
    table = new_table("Program", "Needed for", "Status")
    for program in PROGRAMS:
        status = program.find() or f"missing: install {program.source}"
        table.add_row(program.names[0], program.purpose, status)
    show(table)
    missing = [program for program in PROGRAMS if not program.find()]
    if packages := [p.source.removeprefix(_DEBIAN) for p in missing if _DEBIAN in p.source]:
        say(f"On Debian: sudo apt-get install {' '.join(dict.fromkeys(packages))}")
    if {TAMARIN, PROVERIF} & set(missing):
        say("Tamarin and ProVerif are optional. An absent one's results are shown as recorded.")
    if not missing:
        say("Nothing is missing.")
    say(f"The cache, which is safe to delete: {cache_folder('')}")
