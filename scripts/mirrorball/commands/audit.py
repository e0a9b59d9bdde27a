from pathlib import Path

import click

from mirrorball.render.json.audit import audit_json
from mirrorball.render.text.audit import show_audit
from mirrorball.render.text.console import show_json
from mirrorball.workflows.audit import audit_core

from .options import arch_option, core_option, fail_on, json_option


@click.command(epilog='Example: mirrorball audit --cc "arm-none-eabi-gcc -mcpu=cortex-m23 -Os"')
@click.option(
    "--cc",
    "command",
    metavar='"COMPILER FLAGS"',
    required=True,
    help="The command that compiles your firmware, for Cortex-M, RV32 or MSP430.",
)
@arch_option
@core_option
@json_option
def audit(command: str, architecture: str | None, core: Path, as_json: bool) -> None:
    """Check the core as your compiler builds it.

    It fails on a wrong result, on a branch, an address or a variable-time instruction that
    depends on a secret, and on a secret that a call leaves on the stack.
    """
    result = audit_core(command, architecture, core)
    if as_json:
        show_json(audit_json(result))
    else:
        show_audit(result)
    fail_on(result.faults)
