"""Chooses the lemmas that a prover is given."""

from collections.abc import Collection
from typing import Any

from mirrorball.protocol import SANITY, Protocol

from . import language_of
from .jobs import Job


def frontier(protocol: Protocol[Any], attacked: Collection[str]) -> set[str]:
    """The strongest goals with no known attack and the weakest with one, which imply the rest.

    The attacks only save work. If one were missed, the prover would refute that goal, and
    whatever rested on it would stay unknown.
    """
    goals = protocol.goals

    def is_implied(name: str) -> bool:
        return any(
            protocol.implies(goals[name], goals[other])
            if name in attacked
            else protocol.implies(goals[other], goals[name])
            for other in goals
            if other != name and (other in attacked) == (name in attacked)
        )

    return {name for name in goals if not is_implied(name)}


def jobs_for(
    protocol: Protocol[Any],
    prover: str,
    attacked: Collection[str],
    wanted: Collection[str] | None = None,
) -> list[Job]:
    """By default, the frontier and the supporting lemmas."""
    models = protocol.models(prover)
    if not models:
        return []
    full, *searches = models
    if wanted is None and language_of(prover).runs_a_checker:
        wanted = full.lemmas
    elif wanted is None and protocol.has_ephemeral_leaks:
        claimed = {protocol.goal_name(goal) for claim in protocol.claims for goal in claim.goals}
        wanted = frontier(protocol, attacked) - claimed
    elif wanted is None:
        wanted = frontier(protocol, attacked) | (set(full.lemmas) - protocol.goals.keys())
    remaining = {SANITY, *wanted}
    jobs = []
    for model in (*searches, full):
        lemmas = tuple(
            name
            for name in model.lemmas
            if name in remaining and (name in attacked or not model.is_attack_search)
        )
        remaining -= set(lemmas)
        if lemmas:
            identity = (protocol.name, protocol.dialect_name, prover, model.sha256)
            kind = (model.is_attack_search, protocol.has_ephemeral_leaks)
            jobs.append(Job(*identity, *kind, lemmas, model.render(lemmas)))
    return jobs
