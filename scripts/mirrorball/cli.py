"""The `mirrorball` command: its subcommands, and how a failure becomes an exit status."""

import os
import signal
import sys
from typing import NoReturn

import click

from mirrorball.commands.analyze import analyze
from mirrorball.commands.ask import ask
from mirrorball.commands.attack import attack
from mirrorball.commands.audit import audit
from mirrorball.commands.bench import bench
from mirrorball.commands.conform import conform
from mirrorball.commands.doctor import doctor
from mirrorball.commands.header import header
from mirrorball.commands.model import model
from mirrorball.commands.path import path
from mirrorball.commands.prove import prove
from mirrorball.commands.regenerate import regenerate
from mirrorball.commands.report import report
from mirrorball.commands.search import search
from mirrorball.commands.summary import summary
from mirrorball.commands.vectors import vectors
from mirrorball.commands.verify import verify
from mirrorball.render.text.console import checked_output
from mirrorball.support.cache import writable_cache
from mirrorball.support.errors import BadInputError, MirrorballError
from mirrorball.support.wording import printable
from mirrorball_ref.errors import UsageError

# As a shell reports a program that these signals have ended.
_INTERRUPTED = 128 + signal.SIGINT.value
_CLOSED_PIPE = 128 + signal.SIGPIPE.value


@click.group(
    commands=[
        *(analyze, ask, search, attack, model, prove),
        *(vectors, conform, header, bench, verify, audit),
        *(report, summary, doctor, path, regenerate),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: mirrorball analyze XX",
)
@click.version_option(package_name="mirrorball")
def mirrorball() -> None:
    """Verification and references for Disco, Noise and the Julia Key Agreement.

    Exit status: 0 done (a broken claim is a finding), 1 a check failed, 2 bad input,
    3 a needed program is missing.
    """


def _fail(message: str, status: int, detail: str = "") -> NoReturn:
    # A file's text may reach a message, and must not reach the terminal as control codes.
    click.echo(f"mirrorball: {printable(message)}", err=True)
    for line in detail.splitlines():
        click.echo(f"  | {printable(line)}", err=True)
    sys.exit(status)


def main(arguments: list[str] | None = None) -> None:
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)  # so that provers are stopped too
    try:
        _run(arguments)
    except (BrokenPipeError, SystemExit) as stop:
        # Click and Rich each turn a closed pipe into status 1, which is a failed check's.
        if not any(isinstance(each, BrokenPipeError) for each in (stop, stop.__context__)):
            raise
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):  # Python flushes them at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(_CLOSED_PIPE)


def _run(arguments: list[str] | None) -> None:
    try:
        with checked_output(), writable_cache():
            mirrorball.main(arguments, "mirrorball", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(" ".join(error.format_message().split()), error.exit_code)
    except click.Abort:
        _fail("interrupted", _INTERRUPTED)
    except MirrorballError as error:
        _fail(str(error), error.exit_status, error.detail)
    except UsageError as error:
        _fail(str(error), BadInputError.exit_status)
    except BrokenPipeError:
        raise
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", BadInputError.exit_status)
