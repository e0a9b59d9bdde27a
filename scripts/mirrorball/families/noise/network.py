"""Runs an attack's steps against the reference's honest parties, and records what each saw."""

from dataclasses import dataclass, field

from mirrorball.families.network import Network, derive, required, shown
from mirrorball.model.script import Content, Field, Script
from mirrorball.model.steps import Event, Step, StepError
from mirrorball.targets.interface import Start
from mirrorball.targets.reference import Party
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.pattern import Role

from .attacker import Attacker, alter
from .keys import RememberingKeyPair, remembering

CONTENTS = {"payload": Content.PAYLOAD, "static-key": Content.S}


@dataclass
class Session:
    name: str
    owner: str
    role: Role
    statics: dict[Role, bytes]  # its own public key, and that of the peer it expects
    ephemeral: RememberingKeyPair
    party: Party
    messages: list[bytes] = field(default_factory=list)  # sent and accepted, in order
    view: dict[Field, bytes] = field(default_factory=dict)  # each field's plaintext
    times: dict[int, int] = field(default_factory=dict)  # when it sent or accepted each message


class PatternNetwork(Network[Session]):
    """Every session shares the same psks. `secret` is the payload that gets random bytes."""

    def __init__(self, script: Script, seed: bytes, secret: Field | None) -> None:
        super().__init__([script.sender(number) for number in script.message_numbers])
        self.script = script
        self.leak_times: dict[bytes | str, int] = {}  # by public key, or "psk"
        self.learned: dict[tuple[str, Field], bytes] = {}
        self._seed = seed
        self._secret = secret
        self.psks = tuple(derive(seed, f"psk {i}") for i in range(script.pattern.psk_count))
        self._attacker = Attacker(script)

    def static_key(self, party: str) -> RememberingKeyPair:
        return RememberingKeyPair(derive(self._seed, f"static {party}"))

    def give(self, step: Step, message: bytes) -> None:
        """A 'forge' step whose bytes come from an attacker who knows less than ours."""
        self.events.append(self._receive(step, message))

    def _start(self, step: Step) -> Event:
        name, role, owner, expected = self._newcomer(step)
        static, peer = self.static_key(owner), self.static_key(expected)
        ephemeral = RememberingKeyPair(derive(self._seed, f"ephemeral {name}"))
        pattern = self.script.pattern
        start = Start(
            pattern,
            remembering(self.script.dialect),
            role,
            static=static.private,
            ephemeral=ephemeral.private,
            remote_static=peer.public if pattern.is_known_beforehand(role.peer) else None,
            psks=self.psks,
        )
        statics = {role: static.public, role.peer: peer.public}
        session = Session(name, owner, role, statics, ephemeral, Party(start, RememberingKeyPair))
        session.view = {field: statics[field.sender] for field in self.script.fields(0)}
        self.sessions[name] = session
        return Event(step)

    def _send(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=True)
        payload = f"payload {number}".encode()
        if self.script.field(number, Content.PAYLOAD) == self._secret:
            payload = b"secret " + derive(self._seed, f"secret {session.name}", 8).hex().encode()
        message = session.party.send(payload)
        self._record(
            session, message, payload, session.ephemeral.public, session.statics[session.role]
        )
        return Event(step, message, f"with payload {shown(payload)}")

    def _deliver(self, step: Step) -> Event:
        _, number = self._turn(step, is_sending=False)
        message = self._sent_message(step, number)
        if step.detail:
            message = alter(self.script, number, message, self._content(step, number))
        return self._receive(step, message)

    def _forge(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=False)
        copy = self._attacker.follow(session.statics, session.messages)
        return self._receive(step, copy.forge(number, low_order=step.detail == "low-order"))

    def _receive(self, step: Step, message: bytes) -> Event:
        session = self._session(step)
        try:
            payload = session.party.receive(message)
        except RejectedError as error:
            return self._refusal(step, message, error)
        handshake = session.party.handshake
        self._record(session, message, payload, handshake.remote_ephemeral, handshake.remote_static)
        return Event(step, message, f"{session.name} accepts payload {shown(payload)}")

    def _record(
        self, session: Session, message: bytes, payload: bytes, e: bytes | None, s: bytes | None
    ) -> None:
        session.messages.append(message)
        number = len(session.messages)
        session.times[number] = len(self.events)
        values = {Content.E: e, Content.S: s, Content.PAYLOAD: payload}
        session.view |= {f: values[f.content] or b"" for f in self.script.fields(number)}

    def _leak(self, step: Step) -> Event:
        if step.detail == "psk":
            self._attacker.take_psks(self.psks)
            self.leak_times.setdefault("psk", len(self.events))
            return Event(step, b"".join(self.psks))
        if step.detail == "static":
            pair = self.static_key(required(step.party, step, "party"))
        elif step.detail == "ephemeral":
            pair = self._session(step).ephemeral
        else:
            raise StepError("a 'leak' step's 'detail' is static, ephemeral or psk")
        self._attacker.take_private_key(pair.private)
        self.leak_times.setdefault(pair.public, len(self.events))
        return Event(step, pair.private)

    def _learn(self, step: Step) -> Event:
        session = self._session(step)
        number = required(step.message if step.message in session.times else None, step, "message")
        wanted = self.script.field(number, self._content(step, number))
        copy = self._attacker.follow(session.statics, session.messages[:number])
        plaintext = copy.plaintexts.get(wanted)
        if plaintext is None:
            return Event(step, outcome="she cannot decrypt it")
        self.learned[session.name, wanted] = plaintext
        reading = shown(plaintext) if wanted.content is Content.PAYLOAD else "the key"
        return Event(step, plaintext, f"she reads {reading}")

    def _content(self, step: Step, number: int) -> Content:
        present = {field.content for field in self.script.fields(number)}
        content = CONTENTS.get(step.detail or "")
        return required(content if content in present else None, step, "detail")
