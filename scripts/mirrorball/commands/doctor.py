import click

from mirrorball.render.text.console import say
from mirrorball.render.text.doctor import show_programs
from mirrorball.support.cache import cache_home
from mirrorball.targets.toolchain import host_batch_note, host_note
from mirrorball.workflows.doctor import examine_programs


@click.command(epilog="Example: mirrorball doctor")
def doctor() -> None:
    """List the outside programs, and how to get any that is missing."""
    show_programs(examine_programs())
    for note in filter(None, (host_note(), host_batch_note())):
        say(f"{note}.")
    say(f"The cache, which is safe to delete: {cache_home()}")
