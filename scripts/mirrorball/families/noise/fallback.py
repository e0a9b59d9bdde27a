"""XXfallback as Noise Pipes reach it: through an IK message that Bob cannot read."""

from mirrorball.model.steps import Event, Step, StepError
from mirrorball.roles.keyring import QuickKeyPair
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.handshake import Handshake
from mirrorball_ref.pattern import Role
from mirrorball_ref.unsafe import Unsafe, unsafe_trust_anyone

from .network import PatternNetwork, Session

_ZERO_RTT = named_pattern("IK")


class FallbackNetwork(PatternNetwork):
    """Mallory forces the switch, by changing the last bit of Alice's IK message."""

    def _start(self, step: Step) -> Event:
        super()._start(step)
        session = self._session(step)
        if session.role is Role.RESPONDER:
            outcome = "it has sent IK's first message, and keeps that ephemeral"
            return Event(step, self._attempt(session), outcome, "has tried IK")
        outcome = "it could not read the IK message that Mallory gave it, and falls back"
        return Event(step, self._unreadable(step), outcome, "cannot read IK, and falls back")

    def _attempt(self, alice: Session) -> bytes:
        return Handshake(
            _ZERO_RTT,
            Role.INITIATOR,
            dialect=self.script.dialect,
            static=self.static_key(alice.owner, alice.role),
            remote_static=alice.statics[Role.INITIATOR],
            ephemeral=QuickKeyPair(alice.ephemerals[0].private),
            unsafe=Unsafe.EVERYTHING,
        ).write_message(b"zero-RTT payload")

    def _unreadable(self, step: Step) -> bytes:
        """Alice's message, damaged; or else Mallory's ephemeral, and zeros in place of the rest."""
        if step.detail:
            return super()._pre_message_ephemeral(step) + bytes(self.script.dialect.key_bytes + 32)
        message = self._attempt(self._session(step, "source"))
        return message[:-1] + bytes([message[-1] ^ 1])

    def _pre_message_ephemeral(self, step: Step) -> bytes:
        dialect, message = self.script.dialect, self._unreadable(step)
        static = self.static_key(step.party or "", Role.INITIATOR)
        bob = Handshake(
            _ZERO_RTT,
            Role.RESPONDER,
            dialect=dialect,
            static=static,
            trusts_peer=unsafe_trust_anyone,
            unsafe=Unsafe.EVERYTHING,
        )
        try:
            bob.read_message(message)
        except RejectedError:
            return message[: dialect.key_bytes]
        raise StepError(f"{step.session} reads the IK message, and so does not fall back")
