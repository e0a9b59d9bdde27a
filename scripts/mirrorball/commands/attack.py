import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from mirrorball.families.agreement.cancellation import NEIGHBOURS, Attempt, compare_neighbours
from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.families.lookup import protocol_from
from mirrorball.protocol import DEFAULT_SEED, Protocol
from mirrorball.provers import optional_provers
from mirrorball.provers.entries import Ledger, ProverRun
from mirrorball.provers.interface import LemmaStatus
from mirrorball.provers.results import recorded_results
from mirrorball.render.text.attacks import (
    attempt_json,
    execution_json,
    show_attempts,
    show_execution,
    show_prover_trace,
)
from mirrorball.render.text.console import say, show_json
from mirrorball.support.errors import BadInputError, CheckFailedError
from mirrorball.support.files import write_new
from mirrorball.workflows.attack import Exhibit, exhibits
from mirrorball.workflows.attack_file import attack_file, rerun
from mirrorball_ref.dialects import Dialect

from .options import dialect_option, json_option


@click.command(epilog="Example: mirrorball attack IK payload-1-source-2 --save kci.json")
@click.argument("name", metavar="PROTOCOL", required=False)
@click.argument("claim", required=False)
@dialect_option()
@click.option("--all", "every_way", is_flag=True, help="Every attack found, not just the first.")
@click.option("--seed", default=DEFAULT_SEED.decode(), help="The honest keys derive from this.")
@click.option("--save", type=click.Path(path_type=Path), help="Write CLAIM's attack to a new file.")
@click.option("--rerun", "saved", type=click.Path(path_type=Path), help="Run a saved attack.")
@json_option
def attack(
    name: str | None,
    claim: str | None,
    dialect: Dialect,
    every_way: bool,
    seed: str,
    save: Path | None,
    saved: Path | None,
    as_json: bool,
) -> None:
    """Run attacks with real keys against the reference's parties.

    With no CLAIM, there is an attack for each broken claim.
    """
    if saved:
        if name or save:
            raise BadInputError("--rerun takes neither a PROTOCOL nor --save")
        protocol, goal, execution = rerun(saved)
        exhibit = Exhibit([protocol.goal_name(goal)], protocol.describe(goal), execution, goal)
        _present(protocol, [exhibit], [], as_json, with_traces=False)
        if not execution.violation:
            raise CheckFailedError(f"{saved}: the attack does not break its goal")
        return
    if not name or (save and not claim):
        raise BadInputError("name a PROTOCOL, and for --save a CLAIM too")
    protocol, seed_bytes = protocol_from(name, dialect), os.fsencode(seed)
    found = exhibits(protocol, claim, seed_bytes, every_way)
    is_neighbour = isinstance(protocol, JkaProtocol) and protocol.name in NEIGHBOURS
    attempts = compare_neighbours(seed_bytes) if is_neighbour and not claim else []
    _present(protocol, found, attempts, as_json, with_traces=bool(claim))
    if save:
        _save(save, protocol, found, seed_bytes)


def _save(path: Path, protocol: Protocol[Any], found: list[Exhibit], seed: bytes) -> None:
    if not found or found[0].goal is None:
        raise CheckFailedError("there is no attack on a claim to save")
    saved = attack_file(protocol, found[0].goal, found[0].execution.steps, seed)
    write_new(path, f"{saved.model_dump_json(indent=1, exclude_none=True)}\n".encode())


def _traces(protocol: Protocol[Any], exhibit: Exhibit) -> Iterator[tuple[ProverRun, str]]:
    for prover in optional_provers() if exhibit.goal else ():
        if results := recorded_results(protocol, prover, Ledger()):
            for lemma in results.refutations(protocol, exhibit.goal)[:1]:
                yield results.lemmas(LemmaStatus.REFUTED)[lemma], lemma


def _present(
    protocol: Protocol[Any],
    found: list[Exhibit],
    attempts: list[Attempt],
    as_json: bool,
    with_traces: bool,
) -> None:
    if as_json:
        attacks = [
            {"claims": e.names, "description": e.description, **execution_json(e.execution)}
            for e in found
        ]
        head = {"format_version": 1, "protocol": protocol.name, "dialect": protocol.dialect_name}
        show_json(head | {"attacks": attacks, "cancellation": list(map(attempt_json, attempts))})
        return
    for exhibit in found:
        say(f"{protocol.name}: {', '.join(exhibit.names)}", "bold")
        say(f"Against: {exhibit.description}.")
        show_execution(exhibit.execution)
        for run, lemma in _traces(protocol, exhibit) if with_traces else ():
            show_prover_trace(run, lemma, exhibit.execution)
    if not found:
        say("No attack was found. That proves nothing; `mirrorball analyze` looks for a proof.")
    for attempt in attempts:
        if attempt.execution.violation:
            say(f"The paper's attack (section 4.1), on {attempt.variant.name}", "bold")
            say(f"This variant is ours: {attempt.variant.summary}. Mallory sends E2' = M - t*S2.")
            show_execution(attempt.execution)
    if attempts:
        say("The same attack on each variant", "bold")
        show_attempts(attempts)
