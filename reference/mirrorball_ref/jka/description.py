"""What the notation says of a key agreement. The parties interpret this and nothing else."""

from dataclasses import dataclass

from ..pattern import Role
from .polynomial import Polynomial

# Each party's static and ephemeral scalar. In upper case they name the points.
SCALARS = {Role.INITIATOR: ("s1", "e1"), Role.RESPONDER: ("s2", "e2")}
TRANSCRIPT = "transcript"


@dataclass(frozen=True)
class Hash:
    name: str
    label: str
    inputs: tuple[str, ...]  # among S1, E1, S2 and E2; a nonce stands where its E would
    is_handed: bool = False  # P1 is given an honest P2's value, and does not compute it


@dataclass(frozen=True)
class Secret:
    name: str
    scalar: Polynomial  # the secret is this multiple of G


@dataclass(frozen=True)
class Description:
    is_committed: bool
    has_ephemerals: bool
    hashes: tuple[Hash, ...]
    secrets: tuple[Secret, ...]
    key_inputs: tuple[str, ...]  # S1, S2, TRANSCRIPT and the secrets' names, as they are absorbed

    @property
    def handed(self) -> Hash | None:
        return next((each for each in self.hashes if each.is_handed), None)

    @property
    def factors(self) -> dict[Role, Polynomial] | None:
        """a and b, by the owner of the key they multiply, if D is (a*s1 + e1)(b*s2 + e2)."""
        keys = [name for names in SCALARS.values() for name in names]
        scalars = [secret.scalar for secret in self.secrets]
        terms = scalars[0].split(keys)
        a, b = terms.get(("e2", "s1")), terms.get(("e1", "s2"))
        s1, e1, s2, e2 = map(Polynomial.variable, keys)
        if a and b and scalars == [(a * s1 + e1) * (b * s2 + e2)]:
            return {Role.INITIATOR: a, Role.RESPONDER: b}
        return None

    @property
    def bound_points(self) -> list[str]:
        """The points that go into the key. A commitment stands for the E1 that opens it."""
        points = {"S1": ["S1"], "S2": ["S2"], TRANSCRIPT: ["E1", "E2"]}
        return [point for name in self.key_inputs for point in points.get(name, [])]

    @property
    def binds_everything(self) -> bool:
        """Whether two runs with one key must have the same identities and transcript."""
        return {"S1", "S2", TRANSCRIPT} <= set(self.key_inputs)
