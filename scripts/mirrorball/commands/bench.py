from collections.abc import Sequence
from pathlib import Path

import click

from mirrorball.bench.host import time_rows
from mirrorball.bench.outside import ARGUMENTS, OutsideCode, measure_outside
from mirrorball.bench.rows import ROWS, rows_for
from mirrorball.render.json.bench import host_json, simulated_json
from mirrorball.render.text.bench import (
    show_counts,
    show_host,
    show_outside,
    show_profile,
    show_simulated,
)
from mirrorball.render.text.console import show_json
from mirrorball.support.errors import BadInputError
from mirrorball.targets import CHIPS, TARGETS
from mirrorball.targets.chip import Chip, TimingRules
from mirrorball.targets.host import Host
from mirrorball.targets.toolchain import host_note
from mirrorball.workflows.bench import measure_rows, record_rows

from .options import Registered, json_option


def _outside_code(
    names: Sequence[str],
    files: Sequence[Path],
    symbol: str | None,
    order: str | None,
    is_interleaved: bool,
) -> OutsideCode | None:
    if not (files or symbol or order or is_interleaved):
        return None
    if not (files and symbol):
        raise BadInputError("outside code needs both --elf FILE and --symbol NAME")
    row, *others = names or ["x25519"]
    if others or row not in ARGUMENTS:
        raise BadInputError(f"outside code takes one ROW, out of {', '.join(ARGUMENTS)}")
    if is_interleaved and row != "keccak":
        raise BadInputError("--interleaved is for the row keccak")
    code = OutsideCode(files, symbol, row, order, is_interleaved)
    code.arguments()  # refuses a wrong list before any work is done
    return code


@click.command(epilog="Example: mirrorball bench --target cortex-m4 x25519")
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(list(ROWS)))
@click.option(
    "--target", type=Registered(TARGETS, lambda each: isinstance(each, Host | Chip)), required=True
)
@click.option(
    "--timing",
    type=click.Choice([rules.value for rules in TimingRules]),
    default=TimingRules.STRICT.value,
    help="classic counts the cycles of the first MSP430 CPU, in place of the MSP430X's.",
)
@click.option("--profile", is_flag=True, help="Also the cycles in each function.")
@click.option("--record", "records", is_flag=True, help="Write them to core/benchmarks.json.")
@click.option(
    "--elf",
    "--object",
    "files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Measure outside code too: a linked ELF file, or each object file.",
)
@click.option("--symbol", metavar="NAME", help="Its function that does the ROW's work.")
@click.option("--arguments", "order", metavar="LIST", help="Their order, as in out,point,scalar.")
@click.option("--interleaved", is_flag=True, help="It keeps Keccak's state bit-interleaved.")
@json_option
def bench(
    names: Sequence[str],
    target: str,
    timing: str,
    profile: bool,
    records: bool,
    files: Sequence[Path],
    symbol: str | None,
    order: str | None,
    interleaved: bool,
    as_json: bool,
) -> None:
    """Measure the C core's cycles, flash and RAM.

    With no ROW, every row. Each is checked against the reference, and shown beside its peer.
    On a chip with no timing rules it counts instructions, beside those of the portable C.
    """
    rules, outside = TimingRules(timing), _outside_code(names, files, symbol, order, interleaved)
    names = [outside.row] if outside else names or rows_for(target)
    if lacking := [name for name in names if name not in rows_for(target)]:
        raise BadInputError(f"the row {lacking[0]} is for the target host")
    if target == "host":
        if profile or records or rules is not TimingRules.STRICT:
            raise BadInputError("--profile, --record and --timing are for the simulated targets")
        times = time_rows(names, outside)
        if as_json:
            show_json(host_json(times))
        else:
            show_host(times, host_note(), outside)
        return
    chip = CHIPS[target]
    if rules not in chip.timings:
        having = (name for name, each in CHIPS.items() if rules in each.timings)
        raise BadInputError(f"--timing {rules} is for the target {', '.join(having)}")
    theirs = outside and measure_outside(chip.under(rules), outside)
    measured = (record_rows if records else measure_rows)(chip, names, rules)
    if outside and theirs:
        measured[outside.name] = theirs
    if as_json:
        show_json(simulated_json(chip, measured, profile))
        return
    if outside:
        show_outside(chip, rules, measured, outside)
    elif chip.counts_instructions:
        show_counts(chip, measured)
    else:
        show_simulated(chip, rules, measured)
    for name in measured if profile else ():
        show_profile(chip, name, measured[name])
