"""Chooses the lemmas that a prover is given."""

from collections.abc import Collection

from mirrorball.model.prover_model import SANITY, Model
from mirrorball.protocol import AnyProtocol

from . import language_of
from .jobs import Job


def frontier(protocol: AnyProtocol, attacked: Collection[str]) -> set[str]:
    """The strongest goals with no known attack and the weakest with one, which imply the rest.

    The attacks only save work. If one were missed, the prover would refute that goal, and
    whatever rested on it would stay unknown.
    """
    left_out = set(protocol.checker_only_goals)
    implications = {g: its for g, its in protocol.implications().items() if g not in left_out}
    implied = set()
    for weaker, stronger_goals in implications.items():
        for stronger in set(stronger_goals) - left_out - {weaker}:
            if weaker in attacked and stronger in attacked:
                implied.add(stronger)
            elif weaker not in attacked and stronger not in attacked:
                implied.add(weaker)
    return implications.keys() - implied


def _default_lemmas(protocol: AnyProtocol, full: Model, attacked: Collection[str]) -> set[str]:
    if language_of(full.prover).runs_a_checker:
        return set(full.lemmas)
    if protocol.has_ephemeral_leaks:
        claimed = {goal for claim in protocol.named_claims for goal in claim.goals}
        return frontier(protocol, attacked) - claimed
    supporting = set(full.lemmas) - set(protocol.goal_names)
    return frontier(protocol, attacked) | supporting


def jobs_for(
    protocol: AnyProtocol,
    prover: str,
    attacked: Collection[str],
    wanted: Collection[str] | None = None,
) -> list[Job]:
    """An attack search gets the attacked goals that it can, and the full model gets the rest."""
    models = protocol.models(prover)
    if not models:
        return []
    full, *searches = models
    chosen = _default_lemmas(protocol, full, attacked) if wanted is None else wanted
    remaining = {SANITY, *full.helpers, *chosen}
    failing = full.failing(attacked)
    jobs = []
    for model in (*searches, full):
        eligible = remaining.intersection(failing) if model.is_attack_search else remaining
        lemmas = tuple(name for name in model.lemmas if name in eligible)
        remaining -= set(lemmas)
        if lemmas:
            job = Job(
                protocol=protocol.name,
                dialect=protocol.dialect_name,
                mode=protocol.mode,
                prover=prover,
                model_sha256=model.sha256,
                is_attack_search=model.is_attack_search,
                has_ephemeral_leaks=protocol.has_ephemeral_leaks,
                lemmas=lemmas,
                text=model.text if lemmas == model.lemmas else model.render(lemmas),
            )
            jobs.append(job)
    return jobs
