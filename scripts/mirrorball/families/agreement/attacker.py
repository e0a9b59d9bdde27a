"""Mallory against a key agreement. She has the network, the public keys and what leaks, no more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mirrorball.model.steps import StepError
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka.description import SCALARS
from mirrorball_ref.jka.profile import KeyPair, commitment, hash_value, key_schedule, point
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role
from mirrorball_ref.ristretto255 import ELEMENT_BYTES, IDENTITY, Element, G
from mirrorball_ref.symmetric import SymmetricState
from mirrorball_ref.transport import Transport

from .decision import Solution, forgery
from .formulas import Sum, forged_point, known_secrets, written
from .goals import P1, P2
from .key_share import key_share
from .scenarios import KEYS, Case, Scenario

# The paper's m and M = m*G.
OWN = KeyPair.from_bytes(b"Mallory's own scalar".ljust(64))
FORGED_PAYLOAD = b"from Mallory"
# The details of a 'forge' step, which say how she makes her ephemeral. With none, it is M.
CANCEL, SAME_SECRET = "cancel", "same-secret"
COPIES = {"e": "own-ephemeral", "s": "own-static", "rs": "peer-static"}


@dataclass
class Observed:
    """What can be seen of one session from outside, and what Mallory herself gave it."""

    role: Role
    statics: Mapping[Role, bytes]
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
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._description = variant.description
        self._scalars: dict[bytes, int] = {}  # by public key
        self._key_shares: dict[bytes, tuple[bytes, str]] = {}  # the ephemeral for each of her keys

    def take_secret(self, pair: KeyPair) -> None:
        self._scalars[pair.public] = pair.secret

    def victim_ephemeral(self, seen: Observed) -> bytes | None:
        """The victim's public ephemeral, if she has it before she must choose her own."""
        if seen.role is P1 and not self._variant.is_committed:
            return seen.messages[0]
        return seen.ephemeral_seen_early

    def forge(self, seen: Observed, detail: str | None, honest_e2: bytes | None) -> Forgery:
        """The next message that `seen` is waiting for."""
        number = len(seen.messages) + 1
        if number <= 2:
            seen.forged, formula = self._ephemeral(seen, detail, honest_e2)
            is_committed = number == 1 and self._variant.is_committed
            name = f"{'E' if self._variant.has_ephemerals else 'N'}{number}'"
            message = commitment(seen.forged) if is_committed else seen.forged
            return Forgery(message, f"{name} = {formula}")
        prefix = (seen.forged or OWN.public) if number == 3 and self._variant.is_committed else b""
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

    def register(self, target: Observed) -> tuple[bytes, str]:
        """A static key with which she can give P2 the secrets of `target`, and its formula."""
        share = key_share(self._description)
        if share is None or target.role is not P1 or not target.messages:
            raise StepError("no key of Mallory's gives P2 the secrets of that session")
        points = {"S1": target.statics[P1], "S2": target.statics[P2], "E1": target.messages[0]}
        points["E2"] = OWN.public  # a stand-in, since the solution is free of E2
        values = self._values(points, handed=None)
        ephemeral = self._sum(share.ephemeral, points, values).encode()
        primed = self._values(points | {"E1": ephemeral}, handed=None)
        values |= {f"{name}'": value for name, value in primed.items()}
        static = KeyPair(share.static.evaluate(values)).public
        self._key_shares[static] = ephemeral, written(share.ephemeral)
        formula = written({"G": share.static})
        return static, f"S1' = {formula}, where a primed hash takes E1' in place of E1"

    def _ephemeral(
        self, seen: Observed, detail: str | None, honest_e2: bytes | None
    ) -> tuple[bytes, str]:
        if detail == SAME_SECRET and seen.statics[P1] in self._key_shares:
            return self._key_shares[seen.statics[P1]]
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
        forged = self._sum(formula, points, self._values(points, handed=None))
        return forged.encode(), written(formula)

    def key_schedule(self, seen: Observed, messages: Sequence[bytes]) -> tuple[SymmetricState, str]:
        """Her best attempt at the session's keys, right or wrong, and its formula."""
        revealed = [messages[2][:ELEMENT_BYTES]] if self._variant.is_committed else []
        ephemerals = {P1: (revealed or messages)[0], P2: messages[1]}
        keys = self._keys(seen, ephemerals[seen.role], ephemerals[seen.role.peer])
        copy_of = next(key for key in KEYS if keys[key] == keys["re"])
        is_hers = copy_of == "re" and keys["re"] == seen.forged
        unleaked = frozenset(key for key in KEYS if keys[key] not in self._scalars)
        scenario = Scenario(seen.role, unleaked, is_hidden=False, is_honest=not is_hers)
        case = Case(scenario, keys["s"] == keys["rs"], copy_of)

        points = self._points(seen.role, keys)
        values = self._values(points, seen.handed_t2)
        sums = known_secrets(self._description, case, seen.solution)
        guesses = [self._sum(each, points, values) for each in sums.values()]
        shared = [G if guess == IDENTITY else guess for guess in guesses]
        transcript = [seen.statics[P1], seen.statics[P2], *messages[:2], *revealed]
        formula = ", ".join(f"{name} = {written(each)}" for name, each in sums.items())
        return key_schedule(self._variant, transcript, shared), formula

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
