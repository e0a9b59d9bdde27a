"""Runs an attack's steps against the reference's P1 and P2, and records what each saw."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from mirrorball.families.network import Network, derive, required, shown
from mirrorball.model.steps import Event, Step, StepError
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka.description import NAMES
from mirrorball_ref.jka.parties import Initiator, PreHandshake, Responder
from mirrorball_ref.jka.profile import WIDE_BYTES, KeyPair, commitment, exponent, hash_value
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role
from mirrorball_ref.ristretto255 import ELEMENT_BYTES
from mirrorball_ref.symmetric import SymmetricState

from .attacker import Attacker, Observed
from .goals import P1, P2
from .moves import APP1, APP2, OPENING, REPEATED
from .pairs.facts import OTHER, OWN, seat
from .pairs.scheme import Cast


@dataclass
class Session:
    name: str
    owner: str
    origin: str  # the session whose randomness it has: itself, unless that repeats
    ephemeral: bytes
    party: Initiator | Responder
    seen: Observed
    has_honest_peer: bool
    started: int
    times: dict[int, int] = field(default_factory=dict)  # when it sent or accepted each message
    payloads: dict[int, bytes] = field(default_factory=dict)
    pending: bytes = b""  # the reply that P2 has computed, or P1's app1 message
    received: bytes | None = None  # the peer's ephemeral

    @property
    def role(self) -> Role:
        return self.seen.role

    @property
    def messages(self) -> list[bytes]:
        return self.seen.messages

    @property
    def view(self) -> dict[str, bytes]:
        """The points and the names, by the notation's words for them."""
        (own, e, _), (peer, re, _) = seat(self.role, OWN), seat(self.role.peer, OWN)
        statics = {own: self.seen.statics[self.role], peer: self.seen.statics[self.role.peer]}
        return {**statics, e: self.ephemeral, re: self.received or b"", **self.seen.names}

    def key_state(self) -> SymmetricState:
        return self.party.key_state(self.received or b"", self.seen.handed_t2)

    @cached_property
    def _unconfirmed_key(self) -> bytes | None:
        try:
            return self.key_state().handshake_hash()
        except RejectedError:
            return None

    @property
    def key(self) -> bytes | None:
        """A run derives it once it has the peer's ephemeral. P2 does so before it checks app1."""
        if APP1 in self.times:
            return self.party.session_key
        return self._unconfirmed_key if self.received else None


class JkaNetwork(Network[Session]):
    def __init__(self, variant: Variant, seed: bytes) -> None:
        super().__init__([P1, P2, P1, P2])
        self.variant = variant
        self.attacker = Attacker(variant, lambda party: self._static(party).public)
        self.leak_times: dict[bytes, int] = {}  # by public key
        self.exposure_times: dict[bytes, int] = {}
        self.reveal_times: dict[str, int] = {}  # of session keys, by session
        self.learned_keys: dict[str, bytes] = {}  # by session
        self.is_possessed = True  # Mallory had the secret of each key that she registered
        self._registry: dict[str, bytes | None] = {}  # each name's key, or None if it is honest
        self._seed = seed
        self._latest_honest_e2: bytes | None = None

    def _key(self, label: str) -> KeyPair:
        return _key_pair(self._seed, label)

    def _static(self, party: str) -> KeyPair:
        self._register(party, None)
        return self._key(f"static {party}")

    def _register(self, name: str, key: bytes | None) -> None:
        if self._registry.setdefault(name, key) != key:
            raise StepError(f"{name} already has another key")

    def _ephemeral(self, origin: str, owner: str) -> KeyPair:
        return exponent(
            self.variant.description, self._key(f"ephemeral {origin}"), self._static(owner)
        )

    def _start(self, step: Step) -> Event:
        name, role, owner, expected = self._newcomer(step)
        static, origin = self._static(owner), self._origin(step, name, owner)
        names = {NAMES[role]: owner.encode(), NAMES[role.peer]: expected.encode()}
        part, registered, notes = None, None, []
        if cast := Cast.of(step.detail):
            run = OWN if name == cast.session(OWN) else OTHER
            if role is not cast.role(run):
                raise StepError(f"{name} has another role in that case")
            schemer, key = self.attacker.schemer(cast), seat(role.peer, run).static
            part = schemer, run
            if cast.is_registered(run):
                registered = schemer.field(key)
                self._register(expected, registered)
                self.is_possessed &= KeyPair(schemer.logarithm(key) or 0).public == registered
                notes.append(
                    f"she registers {key} = {schemer.recipe.formula(key)} as {expected}'s key"
                )
            notes += [f"a primed point or hash is {name}'s"] if run == OTHER else []
            notes += [f"it has the randomness of {origin}"] if origin != name else []
        peer = registered or self._static(expected).public
        seen = Observed(role, {role: static.public, role.peer: peer}, names, part)
        # Mallory knows that an ephemeral repeats, but has the point only if she has seen it.
        seen.ephemeral_seen_early = self.attacker.ephemerals.get(origin)
        randomness = PreHandshake(self._key(f"ephemeral {origin}"))
        try:
            kind = Initiator if role is P1 else Responder
            party = kind(self.variant, static, peer, randomness, names=names)
        except RejectedError as error:
            return self._refusal(step, peer, error)
        ephemeral = self._ephemeral(origin, owner).public
        self.sessions[name] = Session(
            name, owner, origin, ephemeral, party, seen, not registered, len(self.events)
        )
        return Event(step, registered or b"", "; ".join(notes))

    def _origin(self, step: Step, name: str, owner: str) -> str:
        if step.source and (step.detail or "").startswith((REPEATED, "case")):
            return (
                self.sessions[step.source].origin if step.source in self.sessions else step.source
            )
        if step.detail != REPEATED:
            return name
        earlier = [session.origin for session in self.sessions.values() if session.owner == owner]
        return required(earlier[-1] if earlier else None, step, "detail")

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
        if session.pending.startswith(session.ephemeral):
            self.attacker.ephemerals[session.origin] = session.ephemeral
        return self._record(step, session, session.pending, outcome)

    def _new_payload(self, session: Session, number: int) -> bytes:
        secret = derive(self._seed, f"payload {session.name}", 8).hex()
        return session.payloads.setdefault(number, f"secret {secret}".encode())

    def _deliver(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=False)
        message = self._sent_message(step, number)
        if number == 2:
            self._latest_honest_e2 = message
        if (
            number == APP1
            and session.seen.part
            and (opening := self.attacker.opening(session.seen))
        ):
            message = opening + message[ELEMENT_BYTES:]
        return self._receive(step, session, message)

    def _forge(self, step: Step) -> Event:
        session, number = self._turn(step, is_sending=False)
        honest_e2 = self._latest_honest_e2 if session.role is P1 else None
        if number == APP1 and step.detail == OPENING:
            return self._open(step, session)
        revealed = self._revealed(step).key_state() if step.source else None
        forgery = self.attacker.forge(session.seen, step.detail, honest_e2, revealed)
        event = self._receive(step, session, forgery.message)
        if number >= APP1:
            return replace(event, outcome=f"she uses {forgery.formula}; {event.outcome}")
        is_committed = number == 1 and self.variant.is_committed
        label = f"hash of {forgery.formula}" if is_committed else forgery.formula
        outcome = "; ".join(filter(None, (f"she sends {label}", event.outcome)))
        return replace(event, outcome=outcome, label=label)

    def _open(self, step: Step, session: Session) -> Event:
        opening = self.attacker.opening(session.seen)
        if commitment(opening) != session.messages[0]:
            return self._refusal(step, opening, RejectedError("E1 does not match the commitment"))
        session.received = opening
        return Event(step, opening, f"{session.name} derives its key", "E1")

    def _revealed(self, step: Step) -> Session:
        required(self.reveal_times.get(step.source or ""), step, "source")
        return self._session(step, "source")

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
        if number == (2 if session.role is P1 else APP1 if self.variant.is_committed else 1):
            session.received = message[:ELEMENT_BYTES]
        outcome = ""
        if number >= APP1:
            outcome = f"{session.name} accepts app{number - 2} {shown(session.payloads[number])}"
        return self._record(step, session, message, outcome)

    def _hand_t2(self, session: Session) -> None:
        if handed := self.variant.description.handed:
            e2 = self._latest_honest_e2
            if session.seen.part:
                schemer, run = session.seen.part
                e2 = schemer.field(f"H{run}")
            if e2 is None:
                raise StepError("no honest P2 has sent an E2, so there is no t2 to hand to P1")
            session.seen.handed_t2 = hash_value(handed, {"E2": e2})

    def _record(self, step: Step, session: Session, message: bytes, outcome: str) -> Event:
        session.messages.append(message)
        session.times[len(session.messages)] = len(self.events)
        return Event(step, message, outcome)

    def _leak(self, step: Step) -> Event:
        if step.detail == "session-key":
            session = self._session(step)
            key = required(session.key, step, "session")
            self.reveal_times.setdefault(session.name, len(self.events))
            return Event(step, key)
        if step.detail in ("ephemeral", "public-ephemeral"):
            return self._leak_ephemeral(step)
        if step.detail != "static":
            raise StepError(
                "a 'leak' step's 'detail' is static, ephemeral, public-ephemeral or session-key"
            )
        pair = self._static(required(step.party, step, "party"))
        self.attacker.take_secret(pair)
        self.leak_times.setdefault(pair.public, len(self.events))
        return Event(step, pair.secret.to_bytes(32, "little"))

    def _leak_ephemeral(self, step: Step) -> Event:
        """With a 'party', the session need not have started: its ephemeral was made beforehand."""
        session = self.sessions.get(name := required(step.session, step, "session"))
        origin = session.origin if session else name
        owner = session.owner if session else required(step.party, step, "session")
        public, randomness = self._ephemeral(origin, owner).public, self._key(f"ephemeral {origin}")
        if step.detail == "ephemeral":
            self.attacker.take_randomness(randomness, self._static(owner).public, origin)
            self.leak_times.setdefault(public, len(self.events))
        else:
            self.attacker.ephemerals[origin] = public
            self.exposure_times.setdefault(public, len(self.events))
        if session:
            session.seen.ephemeral_seen_early = self.attacker.ephemerals.get(origin)
        secret = randomness.secret.to_bytes(32, "little")
        return Event(step, secret if step.detail == "ephemeral" else public)

    def _learn(self, step: Step) -> Event:
        session = self._session(step)
        required(session.times.get(APP1), step, "message")
        if step.source:
            key = required(self._revealed(step).key, step, "source")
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
