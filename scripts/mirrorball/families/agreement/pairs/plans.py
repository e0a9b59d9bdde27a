"""The steps that give two runs one key, and then make that a breach of the goal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from mirrorball.families.agreement.goals import P1, P2, SAME_VIEW, Goal, Property
from mirrorball.families.agreement.moves import (
    APP1,
    APP2,
    OPENING,
    REPEATED,
    SAME_SECRET,
    deliver,
    forge,
    leak,
    learn,
    send,
    start,
)
from mirrorball.families.agreement.scenarios import KEYS
from mirrorball.model.steps import Step
from mirrorball_ref.jka.description import Description
from mirrorball_ref.pattern import Role

from .equations import Plot
from .facts import FIELDS, OTHER, OWN, Fact, Kind, Setting, State, seat
from .scheme import PARTNER, Cast, recipe_for
from .search import decide_pair, search


def shared_key_plans(
    description: Description, goal: Goal, setting: Setting
) -> Iterator[list[Step]]:
    """Those that need no leak come first, and of those the ones that only pass messages on."""
    plot = decide_pair(description, setting)
    if not isinstance(plot, Plot):
        return
    scenario = replace(setting.scenario, unleaked=frozenset(KEYS))
    quiet = replace(setting, scenario=scenario, has_honest_peer=True, is_apart=True)
    unleaked = tuple(Fact(Kind.SECRET, key) for key in setting.seats[2][:2])
    passed_on = tuple(Fact(Kind.SAME, each, each + OTHER) for each in SAME_VIEW.items)
    for narrower, more in (
        (quiet, unleaked + passed_on),
        (replace(quiet, has_possession=True), unleaked),
        (quiet, unleaked),
    ):
        if isinstance(found := search(description, narrower, more), Plot):
            yield _Planner(description, goal, narrower, found).steps()
    yield _Planner(description, goal, setting, plot).steps()


@dataclass
class _Run:
    session: str
    role: Role
    start: Step
    ephemeral: str
    received: str
    needs: list[set[str]]  # the ephemerals that she must have seen to start it, and to answer it
    stage: int = 0  # 1 once it is started, and 2 once it has its peer's ephemeral


class _Planner:
    def __init__(self, description: Description, goal: Goal, setting: Setting, plot: Plot) -> None:
        self._description, self._goal, self._setting = description, goal, setting
        if not setting.minds_names(description):
            plot = _with_honest_names(setting, plot)
        self._cast = Cast(plot, setting.scenario.victim, setting.other, setting.has_honest_peer)
        self._uses = recipe_for(description, plot).uses
        self._own, self._other = self._run(OWN), self._run(OTHER)
        self._runs = [self._own, self._other]
        if setting.is_paired or self._cast.ephemerals.get(self._own.received) == PARTNER:
            self._runs.insert(1, self._partner())
        self._shown: set[str] = set()

    def _run(self, run: str) -> _Run:
        cast, canon = self._cast, self._cast.plot.canon
        role, session = cast.role(run), cast.session(run)
        own, peer = seat(role, run), seat(role.peer, run)
        origin = cast.ephemerals[canon[own.ephemeral]]
        source = None if origin == session else origin
        step = start(session, role, cast.name(own.name), cast.name(peer.name), cast.detail, source)
        handed = self._uses(f"H{run}") if role is P1 and self._description.handed else set()
        needs = [self._uses(peer.static), self._uses(peer.ephemeral) | handed]
        needs = [each & cast.ephemerals.keys() for each in needs]
        return _Run(session, role, step, canon[own.ephemeral], canon[peer.ephemeral], needs)

    def _partner(self) -> _Run:
        """A run of the victim's peer that matches the victim's."""
        own, origin = self._own, self._cast.ephemerals[self._own.received]
        repeats = (None, None) if origin == PARTNER else (REPEATED, origin)
        step = start(PARTNER, own.role.peer, own.start.peer, own.start.party, *repeats)
        return _Run(
            PARTNER, own.role.peer, step, own.received, own.ephemeral, [set(), {own.ephemeral}]
        )

    def steps(self) -> list[Step]:
        steps = list(self._preparations())
        while waiting := [run for run in self._runs if run.stage < 2]:
            if run := next((each for each in waiting if not self._missing(each)), None):
                steps += self._advance(run)
            else:
                missing = sorted(key for each in waiting for key in self._missing(each))
                steps += self._show(min(missing, key=lambda key: key == self._own.ephemeral))
        return [*steps, *self._breach()]

    def _preparations(self) -> Iterator[Step]:
        cast, (_, peer, _, hers) = self._cast, self._setting.seats
        used = {name for each in (peer, hers) for u in each[:2] for name in self._uses(u)}
        registered = cast.plot.canon[hers.static]
        if self._setting.has_possession and cast.is_registered(OTHER):
            used.add(registered.lower())
        yield from self._leaks([key for key in cast.plot.keys if key.lower() in used])
        if self._description.handed:
            spare = {cast.handed(run) for run in (OWN, OTHER)} - {*cast.ephemerals.values()}
            yield from (leak("public-ephemeral", each, "Dave") for each in sorted(spare))

    def _leaks(self, keys: list[str]) -> list[Step]:
        steps = []
        for key in keys:
            if key in self._cast.parties:
                steps.append(leak("static", party=self._cast.parties[key]))
                continue
            maker = self._maker(key)
            if self._description.exponent_label:
                steps.append(leak("static", party=maker.start.party))
            steps.append(leak("ephemeral", maker.session, maker.start.party))
            self._shown.add(key)
        return list(dict.fromkeys(steps))

    def _maker(self, key: str) -> _Run:
        return next(run for run in self._runs if run.session == self._cast.ephemerals[key])

    def _source(self, run: _Run) -> _Run | None:
        """The run whose first message can be passed on to it."""
        senders = (each for each in self._runs if each.role is not run.role)
        has_sent = (each for each in senders if each.stage >= (1 if each.role is P1 else 2))
        return next((each for each in has_sent if each.ephemeral == run.received), None)

    def _missing(self, run: _Run) -> set[str]:
        passed_on = {run.received} if run.stage and self._source(run) else set()
        if run.session == PARTNER and run.stage and not passed_on:
            return {self._own.ephemeral}  # it waits for the victim
        return run.needs[run.stage] - self._shown - passed_on

    def _show(self, key: str) -> list[Step]:
        self._shown.add(key)
        maker, goal = self._maker(key), self._goal
        party, early = maker.start.party, goal.threat.early
        if maker is self._own and goal.property.has_a_threat and "exposed" not in early:
            again = start("R1", P2, party, party, REPEATED, maker.session)
            return [again, forge("R1", 1), send("R1", 2)]
        return [leak("public-ephemeral", maker.session, party)]

    def _advance(self, run: _Run) -> Iterator[Step]:
        run.stage += 1
        if run.stage == 1:
            yield run.start
            if run.role is P1:
                yield send(run.session, 1)
                if not self._description.is_committed:
                    self._shown.add(run.ephemeral)
            return
        number, source = 2 if run.role is P1 else 1, self._source(run)
        if source:
            yield deliver(run.session, source.session, number)
        else:
            yield forge(run.session, number, SAME_SECRET)
        yield send(run.session, number + 1)
        self._shown.add(run.ephemeral)

    def _breach(self) -> Iterator[Step]:
        goal, own, other = self._goal, self._own, self._other
        if goal.property.is_secrecy and self._setting.unlike == goal.threat.reveals:
            yield from self._openings(other)
            yield leak("session-key", other.session)
            if own.role is P2:
                yield forge(own.session, APP1, source=other.session)
            yield learn(goal, own.session, other.session)
        elif goal.property.is_secrecy:
            yield deliver(own.session, other.session, APP1)
            yield from self._leaks([key for key in self._cast.plot.keys if key != own.ephemeral])
            yield learn(goal, own.session)
        elif goal.property is Property.NO_REPLAY and self._setting.is_paired:
            number = APP2 if own.role is P1 else APP1
            if own.role is P1:
                yield from (deliver(PARTNER, own.session, APP1), send(PARTNER, APP2))
            yield from map(
                partial(deliver, source=PARTNER, number=number), (other.session, own.session)
            )
        elif own.role is other.role:
            yield from self._openings(own, other)
        else:
            first, second = (own, other) if own.role is P1 else (other, own)
            yield deliver(second.session, first.session, APP1)
            yield send(second.session, APP2)
            yield deliver(first.session, second.session, APP2)

    def _openings(self, *runs: _Run) -> list[Step]:
        """P2 derives its key as soon as it has E1."""
        waiting = [run for run in runs if run.role is P2 and self._description.is_committed]
        return [forge(run.session, APP1, OPENING) for run in waiting]


def _with_honest_names(setting: Setting, plot: Plot) -> Plot:
    """Where names play no part, an honest party's key goes by that party's name."""
    state = State.of(Fact(Kind.SAME, u, v) for u, v in plot.canon.items())
    for honest in setting.owners(setting.has_honest_peer):
        for each in setting.seats:
            if plot.canon[each.static] == plot.canon[honest.static]:
                state = state.given(Fact(Kind.SAME, each.name, honest.name))
    return replace(plot, classes=tuple(state.canon[u] for u in FIELDS))
