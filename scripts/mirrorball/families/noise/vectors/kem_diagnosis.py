"""Explains a wrong handshake message by a fault in a KEM token."""

from collections.abc import Sequence
from dataclasses import replace

from mirrorball.families.noise.lowering import script_of
from mirrorball.targets.interface import Operation, Outcome, Receive, Send, Start
from mirrorball.targets.reference import Party, Reference, RememberingKeyPair
from mirrorball_ref.handshake import Handshake
from mirrorball_ref.mlkem import KEMS
from mirrorball_ref.pattern import Token

_WAYS = {
    "does not mix in {}": None,
    "mixes in {} by MixKey": "mix_key",
    "mixes in {} as it does a psk": "mix_key_and_hash",
}


def _mixing(faulty: Sequence[Token], method: str | None) -> type[Handshake]:
    """It mixes those tokens' secrets by that method of the symmetric state, or not at all."""

    class Faulty(Handshake):
        def _mix_kem_secret(self, token: Token, secret: bytes) -> None:
            if token not in faulty:
                super()._mix_kem_secret(token, secret)
            elif method:
                getattr(self._symmetric, method)(secret)

    return Faulty


def kem_fault(outcome: Outcome, start: Start, rest: Sequence[Operation]) -> str | None:
    """`outcome` is what the last operation gave, and is wrong."""

    def is_given_by(suspect: Start, kind: type[Handshake] = Handshake) -> bool:
        return Reference(kind).run([suspect, *rest])[-1] == outcome

    pattern = start.pattern
    tokens = sorted({token for each in pattern.messages for token in each.tokens if token.is_kem})
    for faulty in [*([token] for token in tokens), tokens]:
        # In Disco, two ways that both leave the state unkeyed give the same cleartext.
        ways = [way for way, method in _WAYS.items() if is_given_by(start, _mixing(faulty, method))]
        if ways:
            secret = "the secret of " + " and ".join(f"`{token}`" for token in faulty)
            return f"It {', or '.join(way.format(secret) for way in ways)}."
    for kem in KEMS.values():
        resized = replace(pattern, kem=replace(kem, name=pattern.kem.name))
        if is_given_by(replace(start, pattern=resized)):
            return f"It has the sizes of {kem.name}."
    return _misshapen_field(outcome.output, start, rest)


def _misshapen_field(sent: bytes, start: Start, rest: Sequence[Operation]) -> str | None:
    messages = [each for each in rest if isinstance(each, Send | Receive)]
    outcomes = Reference().run([start, *rest])
    if not isinstance(rest[-1], Send) or any(each.error for each in outcomes):
        return None
    script = script_of(start.pattern, start.dialect)
    fields = [each for each in script.fields(len(messages)) if each.is_of_kem]
    party = Party(start, RememberingKeyPair)
    for each in messages if fields else ():
        party.send(each.payload) if isinstance(each, Send) else party.receive(each.message)
    handshake = party.handshake
    for field in fields:
        if field.is_encrypted and handshake.carried_by(start.role, Token(field.content)) in sent:
            return f"It sends `{field.content}` in clear, where EncryptAndHash has a key."
    if fields and len(sent) != len(outcomes[-1].output):
        sizes = " and ".join(f"`{field.content}` takes {field.overhead:,}" for field in fields)
        return f"A field has the wrong length. With any tag, {sizes} bytes."
    return None
