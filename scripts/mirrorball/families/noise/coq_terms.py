"""Patterns, dialects and goals in the notation of proofs/handshake. No user's text goes in."""

from collections.abc import Iterable
from typing import assert_never

from mirrorball_ref.dialects import EphemeralKeying
from mirrorball_ref.pattern import Role, Token

from .goals import BREAKS, Goal, When, keys_in_play
from .script import Field, Script

_KEYING = {
    EphemeralKeying.NEVER: "Never_keys",
    EphemeralKeying.ALWAYS: "Always_keys",
    EphemeralKeying.BEFORE_LAST_PSK: "Keys_before_last_psk",
}


def coq_header(script: Script) -> str:
    """Each construction's library has the same theorems."""
    return f"From Mirrorball.{script.construction.name} Require Import Theorems.\n"


def coq_list(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def coq_role(role: Role) -> str:
    return role.value.capitalize()


def coq_bool(value: bool) -> str:
    return str(value).lower()


def _when(when: When) -> str:
    return when.name.capitalize()


def _token(token: Token) -> str:
    match token:
        case Token.PSK:
            return "Psk"
        case Token.E | Token.S:
            return f"Key {token.upper()}"
        case Token.EE | Token.ES | Token.SE | Token.SS:
            return f"DH {' '.join(token.upper())}"
        case Token.E1:
            return "Key E1"
        case Token.EKEM1 | Token.EKEM | Token.SKEM:
            return f"Encapsulate {token.target.upper()}"
        case _:
            assert_never(token)


def coq_script(script: Script) -> str:
    """Coq compiles the pattern itself, so a slip in the lowering cannot reach a proof."""
    dialect, pattern = script.dialect, script.pattern
    known = coq_list(
        f"({coq_role(message.sender)}, {key.upper()})"
        for message in pattern.pre_messages
        for key in message.tokens
    )
    messages = coq_list(coq_list(map(_token, message.tokens)) for message in pattern.messages)
    keying = _KEYING[dialect.ephemeral_keying]
    rules = script.construction.coq_rules.format(coq_bool(dialect.absorbs_cleartext), keying)
    return f"script_of {rules} (Pattern {known} {messages})"


def coq_field(script: Script, field: Field) -> str:
    if field.is_key:
        content = f"(Its (PublicKey {'Kem' if field.is_of_kem else 'Dh'} {field.content.upper()}))"
    elif field.is_of_kem:
        content = f"(Its (Ciphertext {Token(field.content).target.upper()}))"
    elif script.is_transport(field.message):
        content = "Transport"
    else:
        content = f"(Payload {field.message})"
    return f"(Field {coq_role(field.sender)} {content} {field.protection.name.capitalize()})"


def coq_goal(script: Script, goal: Goal) -> str:
    # A key that the victim has not used yet is no part of the goal, so it is free to leak.
    in_play = {*keys_in_play(script, goal.field, goal.victim()), *BREAKS}
    times = {
        k: _when(when if k in in_play else When.EARLY) for k, when in goal.leaks._asdict().items()
    }
    times["psk"] = coq_list(_when(goal.psk_leak(index)) for index in range(goal.field.psks))
    leaks = " ".join(times.values())
    return (
        f"Goal {goal.property.title().replace('-', '')} {coq_field(script, goal.field)} "
        f"{coq_bool(goal.after_receiving)} {coq_bool(goal.is_passive)} (Leaks {leaks})"
    )
