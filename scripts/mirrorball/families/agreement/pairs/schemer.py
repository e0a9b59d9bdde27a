"""Works out a recipe's points on real keys, from what Mallory has seen and what has leaked."""

from collections.abc import Callable, Mapping
from functools import cache

from mirrorball.families.agreement.linear import Ratio
from mirrorball.model.steps import StepError
from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.profile import KeyPair, hash_value, point
from mirrorball_ref.ristretto255 import IDENTITY, ORDER, G

from .scheme import Cast, recipe_for


class Schemer:
    def __init__(
        self,
        description: Description,
        cast: Cast,
        directory: Callable[[str], bytes],
        ephemerals: Mapping[str, bytes],
        scalars: Mapping[bytes, int],
    ) -> None:
        """She has the public keys, the `ephemerals` seen so far and the leaked `scalars`."""
        self.cast = cast
        self.recipe = recipe_for(description, cast.plot)
        self._directory, self._ephemerals, self._scalars = directory, ephemerals, scalars
        self.field = cache(self._field)
        self._value = cache(self._scalar_named)

    def _field(self, name: str) -> bytes:
        cast, name = self.cast, self.cast.plot.canon[name]
        if name.startswith("ID"):
            return cast.name(name).encode()
        if name in cast.parties:
            return self._directory(cast.parties[name])
        if name in self.recipe.points:
            multiples = (
                self._ratio(ratio) * (G if key == "G" else point(self.field(key)))
                for key, ratio in self.recipe.points[name].items()
            )
            return sum(multiples, IDENTITY).encode()
        session = cast.ephemerals.get(name) or cast.handed(name[1:])
        if session not in self._ephemerals:
            raise StepError(f"Mallory has not seen {session}'s ephemeral")
        return self._ephemerals[session]

    def logarithm(self, name: str) -> int | None:
        """The point's scalar, if she has it."""
        name = self.cast.plot.canon[name]
        if name not in self.recipe.points:
            return self._scalars.get(self.field(name))
        total = 0
        for key, ratio in self.recipe.points[name].items():
            if (scalar := 1 if key == "G" else self.logarithm(key)) is None:
                return None
            total += self._ratio(ratio) * scalar
        return total % ORDER

    def _ratio(self, ratio: Ratio) -> int:
        names = ratio.numerator.variables | ratio.denominator.variables
        return ratio.evaluate({name: self._value(name) for name in sorted(names)})

    def _scalar_named(self, name: str) -> int:
        if name in self.recipe.definitions:
            return self._ratio(self.recipe.definitions[name])
        if name in self.recipe.digests:
            each, arguments = self.recipe.digests[name]
            return hash_value(each, dict(zip(each.inputs, map(self.field, arguments), strict=True)))
        if name.upper() not in self.cast.plot.keys:
            return KeyPair.from_bytes(f"Mallory's {name}".encode().ljust(64)).secret
        if (scalar := self.logarithm(name.upper())) is None:
            raise StepError(f"Mallory's formula needs {name}, which has not leaked")
        return scalar
