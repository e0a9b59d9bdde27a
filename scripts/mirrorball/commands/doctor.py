import click

from ..display.console import new_table, show
from ..programs import PROGRAMS


@click.command(epilog="Example: mirrorball doctor")
def doctor() -> None:
    """List the outside programs, what each is for, and how to get those that are missing."""
    table = new_table("Program", "Needed for", "Status")
    for program in PROGRAMS:
        status = program.find() or f"missing: install {program.source}"
        table.add_row(program.names[0], program.purpose, status)
    show(table)
