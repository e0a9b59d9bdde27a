"""Disco's SymmetricState (Disco revision 6, section 5)."""

from .dialects import Dialect
from .pattern import Role
from .strobe import Strobe

HASH_BYTES = 32


class SymmetricState:
    def __init__(self, protocol_name: str, dialect: Dialect) -> None:
        self.dialect = dialect
        self.strobe = dialect.new_strobe(protocol_name)
        self.is_keyed = False

    def mix_key(self, key_material: bytes) -> None:
        self.strobe.ad(key_material)
        self.is_keyed = True

    def mix_hash(self, data: bytes) -> None:
        self.strobe.ad(data)

    def mix_key_and_hash(self, key_material: bytes) -> None:
        """Unlike Noise's, this leaves the state unkeyed."""
        self.strobe.ad(key_material)

    def handshake_hash(self) -> bytes:
        """Taken before Split and from a clone, so that asking for it changes no key."""
        return self.strobe.clone().prf(HASH_BYTES)

    def encrypt_and_hash(self, plaintext: bytes) -> bytes:
        if self.is_keyed:
            return self.strobe.seal(plaintext)
        return self.strobe.send_clr(plaintext) if self.dialect.absorbs_cleartext else plaintext

    def decrypt_and_hash(self, ciphertext: bytes) -> bytes:
        if self.is_keyed:
            return self.strobe.open(ciphertext)
        return self.strobe.recv_clr(ciphertext) if self.dialect.absorbs_cleartext else ciphertext

    def split(self, sender: Role) -> Strobe:
        """The half of Split() that protects what `sender` sends."""
        strobe = self.strobe.clone()
        strobe.ad(sender.value.encode(), meta=self.dialect.split_label_is_meta)
        strobe.ratchet(self.dialect.ratchet_bytes)
        return strobe
