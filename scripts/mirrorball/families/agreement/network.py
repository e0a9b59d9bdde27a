"""Runs an attack's steps against the reference's P1 and P2, and records what each saw."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from mirrorball.families.network import Network, derive, required, shown
from mirrorball.model.steps import Event, Step, StepError
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka.parties import Initiator, PreHandshake, Responder
from mirrorball_ref.jka.profile import WIDE_BYTES, KeyPair, hash_value
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

from .attacker import Attacker, Observed
from .goals import P1, P2

APP1, APP2 = 3, 4
REGISTERED_KEY = "registered-key"  # a 'start' step's detail: the peer's key is Mallory's choice


@dataclass
class Session:
    name: str
    owner: str
    ephemeral: KeyPair
    party: Initiator | Responder
    seen: Observed
    has_honest_peer: bool
    started: int
    times: dict[int, int] = field(default_factory=dict)  # when it sent or accepted each message
    payloads: dict[int, bytes] = field(default_factory=dict)
    pending: bytes = b""  # the reply that P2 has computed, or P1's app1 message

    @property
    def role(self) -> Role:
        return self.seen.role

    @property
    def messages(self) -> list[bytes]:
        return self.seen.messages

    @property
    def view(self) -> tuple[bytes, ...]:
        """The identities and the transcript. Matching runs have the same."""
        return (self.seen.statics[P1], self.seen.statics[P2], *self.messages[:2])


class JkaNetwork(Network[Session]):
    def __init__(self, variant: Variant, seed: bytes) -> None:
        super().__init__([P1, P2, P1, P2])
        self.variant = variant
        self.attacker = Attacker(variant)
        self.leak_times: dict[bytes, int] = {}  # by public key
        self.exposure_times: dict[bytes, int] = {}
        self.reveal_times: dict[str, int] = {}  # of session keys, by session
        self.learned_keys: dict[str, bytes] = {}  # by session
        self._seed = seed
        self._latest_honest_e2: bytes | None = None

    def _key(self, label: str) -> KeyPair:
        return _key_pair(self._seed, label)

    def _start(self, step: Step) -> Event:
        name, role, owner, expected = self._newcomer(step)
        static, peer = self._key(f"static {owner}"), self._key(f"static {expected}").public
        outcome, is_registered = "", step.detail == REGISTERED_KEY
        if is_registered:
            peer, outcome = self.attacker.register(self._session(step, "source").seen)
        seen = Observed(role, {role: static.public, role.peer: peer})
        ephemeral = self._key(f"ephemeral {name}")
        if step.detail == "repeated-randomness":
            earlier = [session for session in self.sessions.values() if session.owner == owner]
            last = required(earlier[-1] if earlier else None, step, "detail")
            ephemeral = last.ephemeral
            # Mallory knows that it repeats, but has the point only if it went on the wire.
            was_sent = any(message.startswith(ephemeral.public) for message in last.messages)
            seen.ephemeral_seen_early = ephemeral.public if was_sent else None
        kind = Initiator if role is P1 else Responder
        party = kind(self.variant, static, peer, PreHandshake(ephemeral))
        self.sessions[name] = Session(
            name, owner, ephemeral, party, seen, not is_registered, len(self.events)
        )
        return Event(step, peer if is_registered else b"", outcome)

    def _send(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=True)
        party, outcome = session.party, ""
        if number == APP2:
            session.pending = party.transport.send(self._new_payload(session, APP2))
        elif isinstance(party, Initiator) and number == 1:
            session.pending = party.open()
        if number >= APP1:
            outcome = f"with app{number - 2} {shown(session.payloads[number])}"
        elif number == 2:
            self._latest_honest_e2 = session.pending
        return self._record(step, session, session.pending, outcome)

    def _new_payload(self, session: Session, number: int) -> bytes:
        secret = derive(self._seed, f"payload {session.name}", 8).hex()
        return session.payloads.setdefault(number, f"secret {secret}".encode())

    def _deliver(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=False)
        return self._receive(step, session, self._sent_message(step, number))

    def _forge(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=False)
        honest_e2 = self._latest_honest_e2 if session.role is P1 else None
        forgery = self.attacker.forge(session.seen, step.detail, honest_e2)
        event = self._receive(step, session, forgery.message)
        if number >= APP1:
            return replace(event, outcome=f"she uses {forgery.formula}; {event.outcome}")
        is_committed = number == 1 and self.variant.is_committed
        label = f"hash of {forgery.formula}" if is_committed else forgery.formula
        outcome = "; ".join(filter(None, (f"she sends {label}", event.outcome)))
        return replace(event, outcome=outcome, label=label)

    def _receive(self, step: Step, session: Session, message: bytes) -> Event:
        party, number = session.party, len(session.messages) + 1
        try:
            if number == APP2:
                session.payloads[APP2] = party.transport.receive(message)
            elif isinstance(party, Initiator):
                self._hand_t2(session)
                app1 = self._new_payload(session, APP1)
                session.pending = party.finish(message, app1, handed_t2=session.seen.handed_t2)
            elif number == APP1:
                session.payloads[APP1] = party.finish(message)
            else:
                session.pending = party.reply(message)
        except RejectedError as error:
            return self._refusal(step, message, error)
        outcome = ""
        if number >= APP1:
            outcome = f"{session.name} accepts app{number - 2} {shown(session.payloads[number])}"
        return self._record(step, session, message, outcome)

    def _hand_t2(self, session: Session) -> None:
        if handed := self.variant.description.handed:
            if self._latest_honest_e2 is None:
                raise StepError("no honest P2 has sent an E2, so there is no t2 to hand to P1")
            session.seen.handed_t2 = hash_value(handed, {"E2": self._latest_honest_e2})

    def _record(self, step: Step, session: Session, message: bytes, outcome: str) -> Event:
        session.messages.append(message)
        session.times[len(session.messages)] = len(self.events)
        return Event(step, message, outcome)

    def _leak(self, step: Step) -> Event:
        if step.detail == "session-key":
            session = self._session(step)
            required(session.times.get(APP1), step, "session")
            self.reveal_times.setdefault(session.name, len(self.events))
            return Event(step, session.party.session_key)
        if step.detail == "static":
            pair = self._key(f"static {required(step.party, step, 'party')}")
        elif step.detail in ("ephemeral", "public-ephemeral"):
            session = self._session(step)
            pair = session.ephemeral
            session.seen.ephemeral_seen_early = pair.public
            if step.detail == "public-ephemeral":
                self.exposure_times.setdefault(pair.public, len(self.events))
                return Event(step, pair.public)
        else:
            raise StepError(
                "a 'leak' step's 'detail' is static, ephemeral, public-ephemeral or session-key"
            )
        self.attacker.take_secret(pair)
        self.leak_times.setdefault(pair.public, len(self.events))
        return Event(step, pair.secret.to_bytes(32, "little"))

    def _learn(self, step: Step) -> Event:
        session = self._session(step)
        required(session.times.get(APP1), step, "message")
        if step.source:
            required(self.reveal_times.get(step.source), step, "source")
            key = self.sessions[step.source].party.session_key
            self.learned_keys[session.name] = key
            return Event(step, key, f"she takes it to be {step.source}'s")
        opened = self.attacker.read_app1(session.seen)
        if opened is None:
            return Event(step, outcome="her key does not open app1")
        app1, key, formula = opened
        self.learned_keys[session.name] = key
        data = key if step.detail == "session-key" else app1
        return Event(step, data, f"with {formula}, her key opens app1, {shown(app1)}")


@lru_cache(maxsize=256)
def _key_pair(seed: bytes, label: str) -> KeyPair:
    """Remembered, because a key pair keeps its public key once that is computed."""
    return KeyPair.from_bytes(derive(seed, label, WIDE_BYTES))
