"""What the notation says of a key agreement. The parties interpret this and nothing else."""

from dataclasses import dataclass

from ..pattern import Role
from .polynomial import Polynomial

# Each party's static and ephemeral scalar. In upper case they name the points.
SCALARS = {Role.INITIATOR: ("s1", "e1"), Role.RESPONDER: ("s2", "e2")}
NAMES = {Role.INITIATOR: "ID1", Role.RESPONDER: "ID2"}
TRANSCRIPT = "transcript"


@dataclass(frozen=True)
class Hash:
    name: str
    label: str
    inputs: tuple[str, ...]  # among S1, E1, S2, E2, ID1 and ID2; a nonce stands where its E would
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
    key_inputs: tuple[str, ...]  # keys, names, TRANSCRIPT and secrets, as they are absorbed
    exponent_label: str | None = None  # if each ephemeral is a hash of its party's secrets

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
    def bound(self) -> list[str]:
        """The points and names in the key. A commitment stands for the E1 that opens it."""
        secrets = [secret.name for secret in self.secrets]
        public = [name for name in self.key_inputs if name not in secrets]
        return [
            each for name in public for each in (("E1", "E2") if name == TRANSCRIPT else [name])
        ]

    @property
    def uses_names(self) -> bool:
        taken = [*self.key_inputs, *(name for each in self.hashes for name in each.inputs)]
        return any(name in taken for name in NAMES.values())
