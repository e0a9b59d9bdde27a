from typing import Any

import click

from mirrorball.families.lookup import in_mode, protocol_from
from mirrorball.model.claims import Question
from mirrorball.render.json.answer import answer_json
from mirrorball.render.text.answer import show_answer
from mirrorball.render.text.console import show_json
from mirrorball.workflows import ask as workflow
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import Mode

from .options import dialect_option, fail_on, json_option, mode_options


@click.command(epilog="Example: mirrorball ask IKpsk2 secrecy 3 --leak initiator-e --leak-late psk")
@click.argument("name", metavar="PROTOCOL")
@click.argument("property")
@click.argument("payload")
@click.option("--leak", "leaks", metavar="KEY", multiple=True, help="It may leak at any time.")
@click.option(
    "--leak-late",
    "late_leaks",
    metavar="KEY",
    multiple=True,
    help="It may leak once the payload is sent.",
)
@click.option("--passive", "is_passive", is_flag=True, help="The attacker forges nothing.")
@click.option(
    "--after-receiving",
    is_flag=True,
    help="Only what is sent after a transport message has been received.",
)
@click.option(
    "--quantum", type=click.Choice(["later", "now"]), help="When all Diffie-Hellman is broken."
)
@click.option("--kem-fails", is_flag=True, help="Every KEM is broken.")
@click.option("--require", "must_hold", is_flag=True, help="Exit 1 unless the answer is holds.")
@dialect_option()
@mode_options
@json_option
def ask(
    name: str, must_hold: bool, dialect: Dialect, mode: Mode | None, as_json: bool, **question: Any
) -> None:
    """Decide one property of one payload, under any set of leaks.

    \b
    PROPERTY  secrecy, authentication, no-replay or no-reflection
    PAYLOAD   its number, initiator-transport or responder-transport
    KEY       initiator-s, initiator-e, responder-s, responder-e,
              psk for all of them, or first-psk, second-psk and so on
    """
    answer = workflow.ask(in_mode(protocol_from(name, dialect), mode), Question(**question))
    if as_json:
        show_json(answer_json(answer))
    else:
        show_answer(answer)
    fail_on(answer.faults(must_hold))
