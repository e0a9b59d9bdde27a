"""What a search for the cheapest pattern is given."""

from dataclasses import dataclass

from mirrorball_ref.mlkem import Kem
from mirrorball_ref.pattern import Role


@dataclass(frozen=True)
class Bounds:
    messages: int  # at most
    known: tuple[Role, ...]  # whose static keys may be known beforehand
    allows_psk: bool
    kem: Kem | None = None

    def __str__(self) -> str:
        owners = " and the ".join(f"{role.value}'s" for role in self.known)
        known = f"the {owners} static key may be" if self.known else "no static key is"
        psk = "one psk where Noise's modifiers put it" if self.allows_psk else "no psk"
        keys = "no KEM"
        if self.kem:
            keys = f"DH alone, DH with hfs, or {self.kem.name} alone, and no other mixture"
        return f"at most {self.messages} messages; {known} known beforehand; {psk}; {keys}"
