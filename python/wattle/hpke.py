"""Hybrid public-key encryption (RFC 9180 with draft-ietf-hpke-pq-04), in base and PSK mode.

With ML-KEM and X-Wing the bytes are the standard's. NTRUEncrypt and Streamlined NTRU Prime use KEM ids that
only Wattle knows, and NTRUEncrypt's shared secret is bound to neither `enc` nor the recipient.
"""

from . import _context, _sets
from ._context import KDF_IDS, Recipient, Sender, setup_of
from ._errors import InputError, InvalidKeyError
from ._keys import PrivateKey, PublicKey, material_of
from ._native import Bytes, snapshot
from ._secrets import quoted

__all__ = ["Recipient", "Sender", "Suite"]

_AEAD = "chacha20poly1305"
_KDFS = {_sets.simplified(name): name for name in KDF_IDS}


class Suite:
    """A KEM, a KDF ("shake256" or "hkdf-sha256") and an AEAD. Both sides must choose the same three."""

    kem: str
    kdf: str
    aead: str

    def __init__(
        self,
        kem: str = _sets.DEFAULT,
        kdf: str = "shake256",
        aead: str = _AEAD,
        *,
        allow_legacy: bool = False,
    ) -> None:
        self.kem = _sets.find_secure(kem, allow_legacy).name
        if _sets.simplified(kdf) not in _KDFS:
            raise InputError(f"unknown KDF {quoted(kdf)}; Wattle has shake256 and hkdf-sha256")
        if _sets.simplified(aead) != _AEAD:
            raise InputError(f"unknown AEAD {quoted(aead)}; Wattle has {_AEAD}")
        self._setup = setup_of(self.kem, _KDFS[_sets.simplified(kdf)])
        self.kdf = self._setup.kdf_name.replace("_", "-")
        self.aead = _AEAD

    def __repr__(self) -> str:
        return f"Suite({self.kem!r}, kdf={self.kdf!r}, aead={self.aead!r})"

    def sender(
        self, public_key: PublicKey | Bytes, info: Bytes = b"", psk: Bytes = b"", psk_id: Bytes = b""
    ) -> tuple[bytes, Sender]:
        """Begin an exchange: (`enc`, which the recipient needs, and the sender).

        `psk`, at least 32 random bytes, and `psk_id` select PSK mode, which authenticates the sender.
        """
        if isinstance(public_key, PrivateKey):
            raise InvalidKeyError("this is a private key, where a public key belongs; use its .public_key")
        if isinstance(public_key, PublicKey):
            self._check_set(public_key)
            public_key = public_key.to_bytes()
        enc, sender = _context.encapsulate(self._setup, snapshot(public_key))
        _context.schedule(sender, info, psk, psk_id)
        return enc, sender

    def recipient(
        self,
        private_key: PrivateKey | Bytes,
        enc: Bytes,
        info: Bytes = b"",
        psk: Bytes = b"",
        psk_id: Bytes = b"",
    ) -> Recipient:
        """Join the exchange that `enc` began. An ML-KEM key in bytes is the seed or the expanded key.

        A wrong key or a damaged `enc` raises DecryptionError: here with NTRUEncrypt, else at `open`.
        """
        if isinstance(private_key, PublicKey):
            raise InvalidKeyError("this is a public key, where a private key belongs")
        prepared = None
        if isinstance(private_key, PrivateKey):
            self._check_set(private_key)
            prepared = material_of(private_key).prepared.use()
            private_key = material_of(private_key).private_bytes()
        recipient = _context.decapsulate(self._setup, snapshot(private_key), snapshot(enc), prepared)
        _context.schedule(recipient, info, psk, psk_id)
        return recipient

    def _check_set(self, key: PublicKey | PrivateKey) -> None:
        if key.set_name != self.kem:
            raise InvalidKeyError(f"the key belongs to {key.set_name}, not {self.kem}")
