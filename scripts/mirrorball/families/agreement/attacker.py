"""Mallory against a key agreement. She has the network, the public keys and what leaks, no more."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from mirrorball.model.steps import StepError
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka.description import SCALARS
from mirrorball_ref.jka.profile import (
    KeyPair,
    commitment,
    exponent,
    hash_value,
    key_schedule,
    point,
)
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role
from mirrorball_ref.ristretto255 import ELEMENT_BYTES, IDENTITY, Element, G
from mirrorball_ref.symmetric import SymmetricState
from mirrorball_ref.transport import Transport

from .decision import Solution, forgery
from .formulas import Sum, forged_point, known_secrets, written
from .goals import P1, P2
from .moves import CANCEL, COPIES, SAME_SECRET, STOLEN
from .pairs.facts import seat
from .pairs.scheme import Cast
from .pairs.schemer import Schemer
from .scenarios import KEYS, Case, Scenario

# The paper's m and M = m*G.
OWN = KeyPair.from_bytes(b"Mallory's own scalar".ljust(64))
FORGED_PAYLOAD = b"from Mallory"


@dataclass
class Observed:
    """What can be seen of one session from outside, and what Mallory herself gave it."""

    role: Role
    statics: Mapping[Role, bytes]
    names: Mapping[str, bytes]  # ID1 and ID2
    part: tuple[Schemer, str] | None = None  # if it is one of two runs that are to share a key
    messages: list[bytes] = field(default_factory=list)  # sent and accepted, in order
    handed_t2: int | None = None
    ephemeral_seen_early: bytes | None = None
    forged: bytes | None = None  # the ephemeral that she made for it
    solution: Solution = field(default_factory=lambda: Solution({}))  # and how


@dataclass(frozen=True)
class Forgery:
    message: bytes
    formula: str  # for her ephemeral, or for the secrets under her tag


class Attacker:
    def __init__(self, variant: Variant, directory: Callable[[str], bytes]) -> None:
        """`directory` gives each honest party's public key."""
        self._directory = directory
        self._variant = variant
        self._description = variant.description
        self._scalars: dict[bytes, int] = {}  # by public key
        self._randomness: list[tuple[KeyPair, bytes, str]] = []  # with its party's key, its session
        self._schemers: dict[Cast, Schemer] = {}
        self._stolen: bytes | None = None  # the latest ephemeral whose exponent she has
        self.ephemerals: dict[
            str, bytes
        ] = {}  # those that she has seen, by the first session's name

    def take_secret(self, pair: KeyPair) -> None:
        self._scalars[pair.public] = pair.secret
        self._find_exponents()

    def take_randomness(self, randomness: KeyPair, static: bytes, session: str) -> None:
        self._randomness.append((randomness, static, session))
        self._find_exponents()

    def _find_exponents(self) -> None:
        for randomness, static, session in self._randomness:
            if static in self._scalars or not self._description.exponent_label:
                pair = exponent(
                    self._description, randomness, KeyPair(self._scalars.get(static, 0))
                )
                self._scalars[pair.public] = pair.secret
                self._stolen = self.ephemerals[session] = pair.public

    def schemer(self, cast: Cast) -> Schemer:
        if cast not in self._schemers:
            knowledge = self._directory, self.ephemerals, self._scalars
            self._schemers[cast] = Schemer(self._description, cast, *knowledge)
        return self._schemers[cast]

    def opening(self, seen: Observed) -> bytes:
        """What she puts before app1: the E1 that was committed to, if one was."""
        if not self._variant.is_committed:
            return b""
        if seen.part and not seen.forged:
            schemer, run = seen.part
            return schemer.field(f"E1{run}")
        return seen.forged or OWN.public

    def victim_ephemeral(self, seen: Observed) -> bytes | None:
        """The victim's public ephemeral, if she has it before she must choose her own."""
        if seen.role is P1 and not self._variant.is_committed:
            return seen.messages[0]
        return seen.ephemeral_seen_early

    def forge(
        self,
        seen: Observed,
        detail: str | None,
        honest_e2: bytes | None,
        revealed: SymmetricState | None,
    ) -> Forgery:
        """The next message that `seen` is waiting for. `revealed` is a key that has leaked."""
        number = len(seen.messages) + 1
        if number <= 2:
            seen.forged, formula = self._ephemeral(seen, detail, honest_e2)
            is_committed = number == 1 and self._variant.is_committed
            prime = seen.part[1] if seen.part else "'"
            name = f"{'E' if self._variant.has_ephemerals else 'N'}{number}{prime}"
            message = commitment(seen.forged) if is_committed else seen.forged
            return Forgery(message, f"{name} = {formula}")
        prefix = self.opening(seen) if number == 3 else b""
        if revealed:
            state, formula = revealed, "the key that leaked"
        else:
            state, formula = self.key_schedule(seen, [*seen.messages, prefix])
        return Forgery(prefix + Transport(state, seen.role.peer).send(FORGED_PAYLOAD), formula)

    def read_app1(self, seen: Observed) -> tuple[bytes, bytes, str] | None:
        """app1, the session key, and the formula that gave it."""
        sealed = seen.messages[2][ELEMENT_BYTES if self._variant.is_committed else 0 :]
        state, formula = self.key_schedule(seen, seen.messages)
        key = state.handshake_hash()
        try:
            return Transport(state, P2).receive(sealed), key, formula
        except RejectedError:
            return None

    def _ephemeral(
        self, seen: Observed, detail: str | None, honest_e2: bytes | None
    ) -> tuple[bytes, str]:
        if detail == SAME_SECRET and seen.part:
            schemer, run = seen.part
            name = seat(seen.role.peer, run).ephemeral
            return schemer.field(name), schemer.recipe.formula(name)
        if detail == STOLEN and self._stolen:
            return self._stolen, "an honest ephemeral whose exponent she has"
        # Any point stands in for one that she lacks.
        own, peers = self.victim_ephemeral(seen), honest_e2 or OWN.public
        keys = self._keys(seen, own or OWN.public, peers)
        unleaked = frozenset(key for key in KEYS[:3] if keys[key] not in self._scalars)
        scenario = Scenario(seen.role, unleaked, is_hidden=own is None, is_honest=False)
        case = Case(scenario, is_own_peer=keys["s"] == keys["rs"])
        for key, name in COPIES.items():
            if detail == name:
                return keys[key], case.scalar(key).upper()
        if detail == CANCEL:
            # If no solution is free of the late hashes, she uses her guesses of them.
            solution = forgery(self._description, case, case.late_hashes(self._description))
            seen.solution = solution or forgery(self._description, case, ()) or seen.solution
        elif detail is not None:
            raise StepError(f"Mallory cannot forge an ephemeral by {detail!r} here")
        points, formula = self._points(seen.role, keys), forged_point(case, seen.solution)
        forged = self._sum(formula, points, self._values(points | {**seen.names}, handed=None))
        return forged.encode(), written(formula)

    def key_schedule(self, seen: Observed, messages: Sequence[bytes]) -> tuple[SymmetricState, str]:
        """Her best attempt at the session's keys, right or wrong, and its formula."""
        revealed = [messages[2][:ELEMENT_BYTES]] if self._variant.is_committed else []
        ephemerals = {P1: (revealed or messages)[0], P2: messages[1]}
        keys = self._keys(seen, ephemerals[seen.role], ephemerals[seen.role.peer])
        copy_of = next(key for key in KEYS if keys[key] == keys["re"])
        if seen.part:
            schemer, run = seen.part
            if scalar := schemer.logarithm(seat(seen.role.peer, run).ephemeral):
                self.take_secret(KeyPair(scalar))
        is_hers = copy_of == "re" and keys["re"] == seen.forged and keys["re"] not in self._scalars
        unleaked = frozenset(key for key in KEYS if keys[key] not in self._scalars)
        scenario = Scenario(seen.role, unleaked, is_hidden=False, is_honest=not is_hers)
        case = Case(scenario, keys["s"] == keys["rs"], copy_of)

        points = self._points(seen.role, keys)
        values = self._values(points | {**seen.names}, seen.handed_t2)
        sums = known_secrets(self._description, case, seen.solution)
        guesses = [self._sum(each, points, values) for each in sums.values()]
        shared = [G if guess == IDENTITY else guess for guess in guesses]
        transcript = [seen.statics[P1], seen.statics[P2], *messages[:2], *revealed]
        formula = ", ".join(f"{name} = {written(each)}" for name, each in sums.items())
        return key_schedule(self._variant, transcript, shared, seen.names), formula

    @staticmethod
    def _keys(seen: Observed, own: bytes, peers: bytes) -> dict[str, bytes]:
        statics = seen.statics
        return {"s": statics[seen.role], "e": own, "rs": statics[seen.role.peer], "re": peers}

    @staticmethod
    def _points(victim: Role, keys: Mapping[str, bytes]) -> dict[str, bytes]:
        names = map(str.upper, (*SCALARS[victim], *SCALARS[victim.peer]))
        return {name: keys[key] for name, key in zip(names, KEYS, strict=True)}

    def _values(self, points: Mapping[str, bytes], handed: int | None) -> dict[str, int]:
        """Every scalar that she has, by its name in the notation."""
        values = {
            name.lower(): self._scalars[p] for name, p in points.items() if p in self._scalars
        }
        for each in self._description.hashes:
            given = handed if each.is_handed else None
            values[each.name] = hash_value(each, points) if given is None else given
        return values | {"m": OWN.secret}

    @staticmethod
    def _sum(formula: Sum, points: Mapping[str, bytes], values: Mapping[str, int]) -> Element:
        encodings = {**points, "M": OWN.public}
        total = IDENTITY
        for name, ratio in formula.items():
            if ratio.numerator:
                total += ratio.evaluate(values) * (G if name == "G" else point(encodings[name]))
        return total
