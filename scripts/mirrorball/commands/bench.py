from collections.abc import Sequence

import click

from mirrorball.bench.host import time_rows
from mirrorball.bench.rows import ROWS
from mirrorball.render.json.bench import host_json, simulated_json
from mirrorball.render.text.bench import show_host, show_profile, show_simulated
from mirrorball.render.text.console import show_json
from mirrorball.support.errors import BadInputError
from mirrorball.targets import SIMULATED
from mirrorball.targets.toolchain import host_architecture, host_note
from mirrorball.workflows.bench import measure_rows

from .options import json_option


@click.command(epilog="Example: mirrorball bench --target cortex-m4 x25519 --profile")
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--target", type=click.Choice(["host", *SIMULATED]), required=True)
@click.option("--profile", is_flag=True, help="Also the cycles in each function.")
@click.option("--record", "records", is_flag=True, help="Write them to core/benchmarks.json.")
@json_option
def bench(names: Sequence[str], target: str, profile: bool, records: bool, as_json: bool) -> None:
    """Measure the C core's cycles, flash and RAM.

    With no ROW, every row. Each is checked against the reference, and shown beside its peer.
    """
    names = names or list(ROWS)
    if target == "host":
        if profile or records:
            raise BadInputError("--profile and --record are for the simulated targets")
        times = time_rows(names)
        if as_json:
            show_json(host_json(times, host_architecture()))
        else:
            show_host(times, host_note())
        return
    measured = measure_rows(target, names, records)
    if as_json:
        show_json(simulated_json(measured, profile))
        return
    show_simulated(target, measured)
    for name in measured if profile else ():
        show_profile(name, measured[name])
