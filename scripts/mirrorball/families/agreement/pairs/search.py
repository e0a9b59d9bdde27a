"""Splits a setting into cases, until each has a lemma or one has a solution.

It first supposes that nothing coincides unless it must. The lemma for that case names the few
facts that it needs, and only those are split on.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from mirrorball.families.agreement.scenarios import Scenario
from mirrorball_ref.jka.description import Description

from .equations import Lemma, Plot, TooDenseError, refute
from .facts import ABSURD, FIELDS, OTHER, OWN, POINTS, Fact, Kind, Setting, State, denial, fields_of

MAX_WORK = 400_000  # terms, for one setting


@dataclass(frozen=True)
class Evident:
    """The facts contradict each other."""


@dataclass(frozen=True)
class Hence:
    fact: Fact
    rest: "Argument"


@dataclass(frozen=True)
class Split:
    fact: Fact  # that two fields differ, or that one is before the other
    if_so: "Argument"
    if_not: "Argument"


Argument = Evident | Lemma | Hence | Split


class _SolvedError(Exception):
    def __init__(self, plot: Plot) -> None:
        self.plot = plot


class _Search:
    def __init__(self, description: Description, setting: Setting) -> None:
        self._description, self._setting = description, setting
        self._rules = list(setting.rules(description))
        self._hashed = [
            u for h in description.hashes for r in (OWN, OTHER) for u in fields_of(h, r)
        ]
        self._lemmas: list[Lemma] = []
        self._work = 0

    def argue(self, state: State) -> Argument:
        if state.knows(ABSURD):
            return Evident()
        for premises, conclusion in self._rules:
            if all(map(state.allows, premises)) and not state.knows(conclusion):
                if fact := next((each for each in premises if not state.knows(each)), None):
                    return Split(fact, *(self.argue(state.given(f)) for f in (fact, denial(fact))))
                return Hence(conclusion, self.argue(state.given(conclusion)))
        for lemma in self._lemmas:
            if all(map(state.allows, lemma.premises)):
                return self._cite(state, lemma)
        plot = self._plot(state)
        found, work = refute(self._description, plot)
        if found is None:
            raise _SolvedError(plot)
        self._work += work
        if self._work > MAX_WORK:
            raise TooDenseError
        self._lemmas.append(found)
        return self._cite(state, found)

    def _cite(self, state: State, lemma: Lemma) -> Argument:
        fact = next((each for each in lemma.premises if not state.knows(each)), None)
        if fact is None:
            return lemma
        if not state.allows(fact):
            return self.argue(state)
        if_not = self.argue(state.given(denial(fact)))
        return Split(fact, self._cite(state.given(fact), lemma), if_not)

    def _plot(self, state: State) -> Plot:
        canon, (own, peer, _, hers) = state.canon, self._setting.seats
        points = [u for u in POINTS if canon[u] == u]
        rest = [u for u in points if not state.knows(Fact(Kind.KEY, u))]
        # A point that no hash takes is best chosen last.
        hashed = {canon[u] for u in self._hashed}
        rest.sort(key=lambda u: (u not in hashed, u.startswith("S")))
        order = []
        while rest:
            first = next(
                u for u in rest if all(state.allows(Fact(Kind.BEFORE, u, v)) for v in rest)
            )
            order.append(first)
            rest.remove(first)
        secrets = tuple(u for u in points if state.knows(Fact(Kind.SECRET, u)))
        received, registered = canon[peer.ephemeral], canon[hers.static]
        is_hidden = self._setting.scenario.is_hidden and received in order
        return Plot(
            tuple(canon[u] for u in FIELDS),
            tuple(order),
            secrets,
            (received, canon[own.ephemeral]) if is_hidden else (),
            (registered,) if self._setting.has_possession and registered in order else (),
        )


@lru_cache(maxsize=1024)
def search(
    description: Description, setting: Setting, more: tuple[Fact, ...] = ()
) -> Argument | Plot | None:
    """Why no such two runs have one key, or how they can. None if that is past the limit."""
    try:
        return _Search(description, setting).argue(State.of([*setting.given(description), *more]))
    except _SolvedError as solved:
        return solved.plot
    except TooDenseError:
        return None


def decide_pair(description: Description, setting: Setting) -> Argument | Plot | None:
    """An argument that stands whatever leaks serves many goals, so it is sought first."""
    leaky = Scenario(setting.scenario.victim, frozenset(), False, is_honest=setting.is_paired)
    found = search(description, replace(setting, scenario=leaky, has_possession=False))
    return found if isinstance(found, Argument) else search(description, setting)
