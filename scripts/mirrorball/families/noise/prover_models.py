"""A pattern's models for Tamarin and ProVerif."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import assert_never

from mirrorball.model.prover_model import SANITY, Model
from mirrorball.provers import language_of
from mirrorball.provers.interface import AttackSearch
from mirrorball.provers.templates import render_model
from mirrorball.roles.primitives import CIPHERTEXT, COINS, DH, KEM_PRIVATE, KEM_PUBLIC, SEALED_KEY
from mirrorball.roles.printer import Printer
from mirrorball.roles.program import Turn
from mirrorball.roles.terms import Term
from mirrorball_ref.pattern import Role

from .goals import Goal, Property, When
from .lemmas import (
    PRIVATE_KEY_SECRECY,
    agreement_goals,
    breaks,
    event_keys,
    failing_lemmas,
    lemma_for,
    peer_ephemerals,
    sealed_event,
    session_lemmas,
)
from .script import Field, Script


@dataclass(frozen=True)
class PatternModels:
    script: Script
    prover: str
    goals: Mapping[str, Goal]
    arguments: str  # those of `mirrorball model` that name the pattern
    describe: Callable[[Goal], str]

    def models(self) -> list[Model]:
        language = language_of(self.prover)
        model = partial(
            Model,
            self.prover,
            comment=language.comment,
            failing=partial(failing_lemmas, self.script),
        )
        sought = self._sought(language.attack_search)
        proofs, search = (partial(self._text, attack_search=each) for each in (False, True))
        lemmas = tuple(chain.from_iterable(self._groups))
        return [
            model(lemmas, proofs, annotate=proofs, helpers=(PRIVATE_KEY_SECRECY,)),
            model(tuple(sought), search, annotate=search, is_attack_search=True),
        ]

    @cached_property
    def _goals(self) -> dict[str, Goal]:
        """By lemma: those of secrecy, and then the rest by message."""
        goals = {**self.goals, **agreement_goals(self.script)}
        return dict(sorted(goals.items(), key=lambda item: _group_number(item[1])))

    @cached_property
    def _groups(self) -> list[list[str]]:
        """Every lemma. Those about the same events stand together, so ProVerif can share work."""
        groups = {0: [PRIVATE_KEY_SECRECY, SANITY, *session_lemmas(self.script)]}
        for name, goal in self._goals.items():
            groups.setdefault(_group_number(goal), []).append(name)
        return list(groups.values())

    def _sought(self, search: AttackSearch) -> list[str]:
        return [name for name, goal in self._goals.items() if _is_sought(goal, search)]

    def _programs(self, goals: Mapping[str, Goal], attack_search: bool) -> dict[str, object]:
        # An attack on a message never needs the messages after it.
        numbers = self.script.message_numbers
        needed = (
            numbers[-1] if its.after_receiving else its.field.message for its in goals.values()
        )
        last = max(needed if attack_search else numbers, default=1)
        return printing(self.script, self.prover, attack_search=attack_search, last_message=last)

    def _text(
        self,
        selected: Collection[str],
        failing: Collection[str] | None = None,
        *,
        attack_search: bool,
    ) -> str:
        script = self.script
        goals = {name: goal for name, goal in self._goals.items() if name in selected}
        last = script.field(script.handshake_numbers[-1])
        groups = ([name for name in group if name in selected] for group in self._groups)
        return render_model(
            self.prover,
            "pattern.j2",
            **self._programs(goals, attack_search),
            arguments=self.arguments,
            lemmas={
                name: lemma_for(script, its, self.describe(its)) for name, its in goals.items()
            },
            agreements=agreement_goals(script),
            selected=selected,
            groups=[group for group in groups if group],
            failing=failing,
            final_keys={role: event_keys(script, last, role) for role in Role},
        )


def printing(
    script: Script, prover: str, *, attack_search: bool, last_message: int
) -> dict[str, object]:
    """What a template needs to write the role programs, up to that message."""

    def keys_at(field: Field, role: Role) -> list[Term]:
        return [script.keys[role][name] for name in event_keys(script, field, role)]

    show = Printer(prover, attack_search)
    turns = {role: program.turns.values() for role, program in script.programs.items()}
    used = {call.primitive for its in turns.values() for turn in its for call in turn.calls}
    if script.pattern.has_dh or not script.pattern.has_kem:
        used |= {DH, SEALED_KEY}
    return {
        "script": script,
        "pattern": script.pattern,
        "identifier": script.pattern.name.replace("+", "_"),
        "attack_search": attack_search,
        "channel": None,  # a transport mode, in place of one message each way
        "show": show,
        "theories": show.theories(used),
        "roles": {role: [t for t in turns[role] if t.message <= last_message] for role in Role},
        "event_keys": event_keys,
        "peer_ephemerals": peer_ephemerals,
        "breaks": breaks(script),
        "kinds": {KEM_PRIVATE: "Kem", KEM_PUBLIC: "Kem", COINS: "Coins", CIPHERTEXT: "Coins"},
        "keys_at": keys_at,
        "sealed_event": sealed_event,
        "opens_unused_key": _opens_unused_key,
    }


def _opens_unused_key(turn: Turn) -> bool:
    """Whether it decrypts the peer's static key, and leaves any DH with it for later."""
    opened = {call.arguments[-1] for call in turn.calls if call.primitive is SEALED_KEY}
    used = {call.arguments[-1] for call in turn.calls if call.primitive is DH}
    return not turn.is_sending and not opened <= used


def _group_number(goal: Goal) -> int:
    return 0 if goal.property is Property.SECRECY else goal.field.message


def _is_sought(goal: Goal, search: AttackSearch) -> bool:
    match search:
        case AttackSearch.NONE:
            return False
        case AttackSearch.LATE_LEAKS:
            is_late = When.LATE in goal.leaked().values()
            return is_late and not goal.leaks.has_ephemeral and not goal.is_passive
        case AttackSearch.ALL:
            return True
        case _:
            assert_never(search)
