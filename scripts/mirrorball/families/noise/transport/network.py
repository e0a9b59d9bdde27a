"""Runs an attack's steps against the reference's parties, with their transport in one mode.

Each party sends one transport message, which Mallory may deliver any number of times.
"""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mirrorball.families.network import derive, out_of_turn, required, shown
from mirrorball.families.noise.attacker import alter
from mirrorball.families.noise.network import PatternNetwork, Session
from mirrorball.families.noise.script import Field, Script
from mirrorball.model.steps import Event, Step, StepError
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role
from mirrorball_ref.saved import Storage
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.transport import Transport

from .attacker import Action, ChannelCopy, Lead, Message, Rekey


class StateLeak(NamedTuple):
    state: bytes


class Act(NamedTuple):
    """One thing that a session did in transport."""

    time: int
    session: Session
    past: tuple["Act", ...]  # of that session
    action: Action | StateLeak
    payload: bytes = b""


class ModeNetwork(PatternNetwork):
    def __init__(self, script: Script, mode: Mode, seed: bytes, secret: Field | None) -> None:
        super().__init__(script, seed, secret)
        self.mode = mode
        self.logs: dict[str, list[Act]] = defaultdict(list)  # by session
        self.refusers: list[Session] = []
        self._channels: dict[str, Transport] = {}
        if suite := script.dialect.suite:  # a saved state names the suite that really runs
            self._dialect = replace(self._dialect, name=suite.name)
        self._as_run = replace(script, dialect=self._dialect)

    @property
    def acts(self) -> list[Act]:
        return [act for log in self.logs.values() for act in log]

    def run(self, steps: Sequence[Step]) -> None:
        """After a refusal only deliveries go on, so that each party can be seen to refuse."""
        for step in steps:
            if self.refusers and step.action != "deliver":
                return
            super().run([step])

    def share_a_state(self, one: Role, other: Role) -> bool:
        """Whether what the two send is sealed with the same cipher state."""
        return one is other or self.mode is Mode.HALF_DUPLEX

    def has_ended(self, session: Session) -> bool:
        try:
            self._snapshot(session)
        except UsageError:
            return True
        return False

    def _perform(self, step: Step) -> Event:
        try:
            return super()._perform(step)
        except UsageError as error:
            raise StepError(f"{step.session} cannot {step.action}: {error}") from error

    def _channel(self, session: Session) -> Transport:
        if session.name not in self._channels:
            self._channels[session.name] = session.party.handshake.split(self.mode)
        return self._channels[session.name]

    def _snapshot(self, session: Session) -> bytes:
        """Saving ends a channel, so it is a copy that is saved."""
        storage = Storage()
        copy.deepcopy(self._channel(session)).save(storage)
        return storage.read()

    def _note(self, session: Session, action: Action | StateLeak, payload: bytes = b"") -> None:
        log = self.logs[session.name]
        log.append(Act(len(self.events), session, tuple(log), action, payload))

    def _party(self, step: Step, is_sending: bool) -> tuple[Session, int, Role]:
        """The session, and its transport message's number and sender."""
        session, number = self._session(step), required(step.message, step, "message")
        sender = self.script.sender(number)
        if (sender is session.role) != is_sending or (is_sending and number in session.times):
            raise out_of_turn(step, is_sending)
        return session, number, sender

    def _nonce(self, session: Session, sender: Role) -> int:
        """Of the one message from `sender`. Without nonces, it is the place that is due."""
        messages = (each for each in self._actions(session) if isinstance(each, Message))
        place = sum(self.share_a_state(sender, each.sender) for each in messages)
        return 0 if self.mode.has_nonces else place

    def _actions(self, session: Session, times: slice = slice(None)) -> list[Action]:
        """What the network shows of that part of its log."""
        actions = (act.action for act in self.logs[session.name][times])
        return [action for action in actions if not isinstance(action, StateLeak)]

    def _own_message(self, session: Session) -> Message:
        for action in self._actions(session):
            if isinstance(action, Message) and action.sender is session.role:
                return action
        raise StepError(f"{session.name} has sent no transport message")

    def _pass(self, session: Session, number: int, message: Message, payload: bytes) -> None:
        self._note(session, message, payload)
        session.times.setdefault(number, len(self.events))
        session.view[self.script.fields(number)[0]] = payload

    def _payload(self, step: Step, number: int) -> bytes:
        if step.detail == "short" and self._is_transport(step):
            return derive(self._seed, f"secret {step.session}", 1)
        return super()._payload(step, number)

    def _send(self, step: Step) -> Event:
        if not self._is_transport(step):
            return super()._send(step)
        session, number, sender = self._party(step, is_sending=True)
        payload, nonce = self._payload(step, number), self._nonce(session, sender)
        wire = self._channel(session).send(payload)
        self._pass(session, number, Message(sender, nonce, wire), payload)
        beside = f" and nonce {nonce}" if self.mode.has_nonces else ""
        return Event(step, wire, f"with payload {shown(payload)}{beside}")

    def _deliver(self, step: Step) -> Event:
        if not self._is_transport(step):
            return super()._deliver(step)
        _, number, sender = self._party(step, is_sending=False)
        message = self._own_message(self._session(step, "source"))
        if message.sender is not sender:
            raise StepError(f"{step.source} has not sent message {number}")
        if step.detail:
            altered = alter(self.script, number, message.wire, self._content(step, number))
            return self._accept(step, altered)
        return self._accept(step, message.wire)

    def _forge(self, step: Step) -> Event:
        if not self._is_transport(step):
            return super()._forge(step)
        session, _, sender = self._party(step, is_sending=False)
        *_, best = self._leads(session)
        return self._accept(step, best.up_to_date().forge(sender, self._nonce(session, sender)))

    def _accept(self, step: Step, wire: bytes) -> Event:
        session, number, sender = self._party(step, is_sending=False)
        nonce = self._nonce(session, sender)
        try:
            payload = self._channel(session).receive(wire, nonce if self.mode.has_nonces else None)
        except RejectedError as error:
            self.refusers.append(session)
            return Event(step, wire, f"{session.name} refuses it: {error}")
        self._pass(session, number, Message(sender, nonce, wire), payload)
        return Event(step, wire, f"{session.name} accepts payload {shown(payload)}")

    def _rekey(self, step: Step) -> Event:
        session, sender = self._session(step), required(step.role, step, "role")
        self._channel(session).rekey(sender)
        self._note(session, Rekey(sender))
        return Event(step)

    def _leak(self, step: Step) -> Event:
        if step.detail != "state":
            return super()._leak(step)
        session = self._session(step)
        state = self._snapshot(session)
        self._note(session, StateLeak(state))
        return Event(step, state)

    def _leads(self, session: Session) -> Iterator[Lead]:
        """What she can make of that session's handshake, and then of each state that has leaked."""
        self._channel(session)  # it must have finished its handshake
        retraced = self._attacker.follow(session.public_keys, session.messages)
        channel = ChannelCopy.after_handshake(self._as_run, self.mode, retraced)
        yield Lead(channel, [], self._actions(session))
        for act in sorted(self.acts, key=lambda act: act.time):
            if isinstance(act.action, StateLeak):
                owner, then = act.session, len(act.past)
                stolen = ChannelCopy.from_leak(self._as_run, self.mode, owner.role, *act.action)
                before, since = slice(then), slice(then, None)
                yield Lead(stolen, self._actions(owner, before), self._actions(owner, since))

    def _learn(self, step: Step) -> Event:
        if not self._is_transport(step):
            return super()._learn(step)
        session, number = self._session(step), step.message or 0
        wanted = self.script.field(number, self._content(step, number))
        message = self._own_message(session)
        if message.sender is not wanted.sender:
            raise StepError(f"{session.name} has not sent message {number}")
        if step.source:
            if len(message.wire) == 1 + TAG_BYTES:
                raise StepError("an XOR could give a payload of one byte by chance")
            other = self._own_message(self._session(step, "source"))
            return self._compare(step, session, wanted, message.wire, other.wire)
        readings = (each for lead in self._leads(session) for each in lead.readings(message))
        return self._reading(step, session, wanted, next(filter(None, readings), None))
