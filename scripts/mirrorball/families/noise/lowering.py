"""Lowers a pattern to a program for each role. Only here does the suite give a token a meaning."""

import copyreg
from functools import cache
from typing import assert_never

from mirrorball.roles import primitives as p
from mirrorball.roles.program import Apply, Check, Fresh, Origin, Program, Receive, Send, Step, Turn
from mirrorball.roles.terms import BYTES, Name, Term
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.handshake import PSK_BYTES
from mirrorball_ref.mlkem import RANDOMNESS_BYTES
from mirrorball_ref.pattern import Message, Pattern, Role, Token

from .constructions import Construction, Disco, Noise
from .script import Content, Field, Protection, Script


@cache
def script_of(
    pattern: Pattern, dialect: Dialect, rules: type[Construction] | None = None
) -> Script:
    dialect.require_support(pattern)
    rules = rules or (Noise if dialect.is_noise else Disco)
    roles = {role: _RoleLowering(pattern, dialect, rules, role) for role in Role}
    programs = {role: each.program() for role, each in roles.items()}
    either = roles[Role.INITIATOR]
    keys = {role: each.keys for role, each in roles.items()}
    constants = list(dict.fromkeys(either.state.constants))
    return Script(pattern, dialect, rules, either.fields, programs, keys, constants)


# A program holds functions, so another process lowers the pattern for itself.
copyreg.pickle(Script, lambda each: (script_of, (each.pattern, each.dialect, each.construction)))


class _RoleLowering:
    def __init__(
        self, pattern: Pattern, dialect: Dialect, rules: type[Construction], role: Role
    ) -> None:
        self._pattern, self._dialect, self._role = pattern, dialect, role
        self.state = rules(pattern, dialect, self._let)
        self.fields: list[Field] = []
        self.keys: dict[str, Term] = {}
        self._held: dict[str, Name] = {}  # its secrets, and its peer's public keys and ciphertexts
        self._place = self._psks = self._message = 0
        self._has_secret = False
        # Of the turn that is being written:
        self._steps: list[Step] = []
        self._transcript: list[Term] = []

    def program(self) -> Program:
        pattern, turns = self._pattern, []
        self.state.start(self._fresh(Name("prologue", p.PROLOGUE), Origin.APPLICATION))
        for message in pattern.pre_messages:
            self._tokens(message)
        turns.append(self._end_turn(sender=None))
        for message in pattern.messages:
            self._tokens(message)
            self._payload(message.sender)
            turns.append(self._end_turn(message.sender))
        for _ in range(1 if pattern.is_one_way else 2):
            sender = pattern.sender_of(self._message - 1)
            self._payload(sender)
            # It sends first. That loses no attack, since receiving shows nothing.
            position = len(pattern.messages) + 1 if sender is self._role else len(turns)
            turns.insert(position, self._end_turn(sender))
        by_message = {turn.message: turn for turn in turns}
        return Program(by_message, self.state.key, self.state.session_hash)

    def _tokens(self, message: Message) -> None:
        for token in message.tokens:
            self._place += 1
            match token:
                case Token.E:
                    key = self._key(message.sender, token)
                    self._pass(message.sender, Content.E, key, Protection.ABSORBED)
                    is_mixed = self._dialect.ephemeral_keys_state(self._pattern, self._psks)
                    self.state.mix_hash(key, is_key_material=is_mixed)
                case Token.S | Token.E1:
                    key = self._key(message.sender, token)
                    if self._message:
                        self._encrypt_and_hash(message.sender, Content(token), key)
                    else:
                        self._pass(message.sender, Content.S, key, Protection.ABSORBED)
                        self.state.mix_hash(key)
                case Token.EE | Token.ES | Token.SE | Token.SS:
                    own, remote = token.key_of(self._role), f"r{token.key_of(self._role.peer)}"
                    self.state.mix_key(p.DH(self._held[own], self._held[remote], label=token))
                    self._has_secret = True
                case Token.PSK:
                    psk = self._fresh(Name(f"psk{self._psks}", p.PSK, PSK_BYTES), Origin.PSK)
                    self.keys[psk.text] = self._held[psk.text] = psk
                    self._transcript.append(psk)
                    self.state.mix_key_and_hash(psk)
                    self._psks, self._has_secret = self._psks + 1, True
                case Token.EKEM | Token.SKEM | Token.EKEM1:
                    self._encapsulation(message.sender, token)
                case _:
                    assert_never(token)

    def _key(self, owner: Role, token: Token) -> Term:
        """The public key."""
        size = self._dialect.public_bytes(self._pattern, owner, token)
        public_key = p.KEM_PUBLIC_KEY if self._pattern.is_kem_key(owner, token) else p.PUBLIC_KEY
        if owner is self._role:
            origin = Origin.STATIC if token is Token.S else Origin.RANDOM
            name = self._fresh(Name(token, public_key.takes[0], size, self._place), origin)
            self.keys[name.text] = public_key(name)
        else:
            name = Name(f"r{token}", public_key.gives, size, self._place)
            self.keys[name.text] = name if self._message else self._fresh(name, Origin.PEER)
        self._held[name.text] = name
        return self.keys[name.text]

    def _encapsulation(self, sender: Role, token: Token) -> None:
        ciphertext: Term
        if sender is self._role:
            coins = self._fresh(Name(token, p.COINS, RANDOMNESS_BYTES), Origin.RANDOM)
            given = self._held[f"r{token.target}"], coins
            ciphertext, secret = p.ENCAPSULATE(*given), p.ENCAPSULATED(*given)
            self._held[token], self.keys[token] = coins, ciphertext
        else:
            size = self._pattern.kem.ciphertext_bytes
            ciphertext = Name(f"r{token}", p.CIPHERTEXT, size, self._place)
            secret = p.DECAPSULATE(self._held[token.target], ciphertext, label=f"r{token}_secret")
            self._held[ciphertext.text] = self.keys[ciphertext.text] = ciphertext
        if token is Token.EKEM:
            self._pass(sender, Content.EKEM, ciphertext, Protection.ABSORBED)
            self.state.mix_hash(ciphertext)
        else:
            self._encrypt_and_hash(sender, Content(token), ciphertext)
        self._place += 1
        (self.state.mix_key_and_hash if token is Token.SKEM else self.state.mix_key)(secret)
        self.state.is_keyed = self._has_secret = True  # in Disco too, though a psk does not key it

    def _payload(self, sender: Role) -> None:
        self._place += 1
        payload = Name(f"payload{self._message}", BYTES, place=self._place)
        if sender is self._role:
            self._fresh(payload, Origin.APPLICATION)
        if self._is_transport:
            self._pass(sender, Content.PAYLOAD, payload, Protection.ENCRYPTED)
        else:
            self._encrypt_and_hash(sender, Content.PAYLOAD, payload)

    def _encrypt_and_hash(self, sender: Role, content: Content, plaintext: Term) -> None:
        clear = Protection.ABSORBED if self._dialect.absorbs_cleartext else Protection.UNABSORBED
        protection = Protection.ENCRYPTED if self.state.is_keyed else clear
        self.state.hash_field(plaintext, self._pass(sender, content, plaintext, protection), sender)

    def _pass(self, sender: Role, content: Content, value: Term, protection: Protection) -> Name:
        """Sends or receives one field, unless it is in a pre-message. Returns its bytes."""
        term, is_key, is_sending = value, value.sort is p.DH_PUBLIC, sender is self._role
        if is_key and protection is Protection.UNABSORBED:
            term = (p.CANONICAL_KEY if is_sending else p.KEY_IN_ANY_ENCODING)(value)
        self._transcript.append(term)
        is_sealed = protection is Protection.ENCRYPTED
        if is_sealed:
            plaintext = p.SEALED_KEY(value) if is_key else value
            term = self.state.seal(plaintext, sender, in_transport=self._is_transport)
        wire = Name(f"field{self._place}", BYTES, term.size)
        if self._message and is_sending:
            self._steps.append(Send(wire, term, self.state.key if is_sealed else None))
        elif self._message:
            assert isinstance(value, Name)
            self._steps += [Receive(wire), Check(wire, term, learns=value)]
        is_of_kem = value.sort in (p.KEM_PUBLIC, p.CIPHERTEXT)
        history = self._place, is_of_kem, value.size, wire.size, self._psks, self._has_secret
        self.fields.append(Field(self._message, sender, content, protection, *history))
        return wire

    @property
    def _is_transport(self) -> bool:
        return self._message > len(self._pattern.messages)

    def _fresh(self, name: Name, origin: Origin) -> Name:
        self._steps.append(Fresh(name, origin))
        return name

    def _let(self, part: str, term: Term) -> Name:
        name = Name(f"{part}{self._place}", term.sort)
        self._steps.append(Apply(name, term))
        return name

    def _end_turn(self, sender: Role | None) -> Turn:
        is_split = self._message >= len(self._pattern.messages)
        state = [self.state.key] if is_split else [self.state.key, self.state.hash]
        turn = Turn(
            self._message,
            is_sending=sender is self._role,
            steps=tuple(self._steps),
            transcript=tuple(self._transcript),
            keys=tuple(self._held.values()),
            state=tuple(dict.fromkeys(state)),
        )
        self._steps, self._transcript = [], []
        self._message += 1
        return turn
