"""A key of any set, checked and in every form that its users need."""

import contextlib
import functools
import hashlib
import os
from dataclasses import dataclass, field

from . import _ntru_blob, _prepared, _sets
from ._errors import DecryptionError, InvalidKeyError
from ._scheme import scheme_of

__all__ = ["Material"]


@dataclass(frozen=True, eq=False)
class Material:
    parameters: _sets.ParameterSet
    public: bytes | None = field(repr=False)  # a Ring-LWE private key does not hold it
    private: bytes | None = field(default=None, repr=False)  # as C takes it
    seed: bytes | None = field(default=None, repr=False)  # ML-KEM's or X-Wing's, where it is known

    @classmethod
    def generate(cls, parameters: _sets.ParameterSet) -> "Material":
        if parameters.seed_bytes:
            return cls.from_seed(parameters, os.urandom(parameters.seed_bytes))
        return cls(parameters, *scheme_of(parameters.name).keygen())

    @classmethod
    def from_seed(cls, parameters: _sets.ParameterSet, seed: bytes) -> "Material":
        return cls(parameters, *scheme_of(parameters.name).keygen_from_seed(seed), seed)

    @classmethod
    def from_public(cls, parameters: _sets.ParameterSet, key: bytes) -> "Material":
        """The C library checks a key whenever it uses one, so this uses it once."""
        scheme = scheme_of(parameters.name)
        if scheme.is_kem:
            scheme.encaps(key)
        else:
            scheme.encrypt(key, bytes(scheme.message_bytes))
        return cls(parameters, key)

    @classmethod
    def from_private(cls, parameters: _sets.ParameterSet, key: bytes) -> "Material":
        """Checks the key's form, and that it opens what the public key inside it seals."""
        if parameters.seed_bytes and len(key) == parameters.seed_bytes:
            return cls.from_seed(parameters, key)
        scheme = scheme_of(parameters.name)
        with contextlib.suppress(DecryptionError):  # by then the key has passed
            (scheme.decaps if scheme.is_kem else scheme.decrypt)(key, bytes(scheme.ciphertext_bytes))
        public = _public_part(parameters, key)
        if public is not None and not _is_pair(parameters, public, key):
            raise InvalidKeyError(f"the {parameters.name} private key is damaged: its parts do not agree")
        return cls(parameters, public, key)

    @property
    def kind(self) -> str:
        return "public" if self.private is None else "private"

    @property
    def data(self) -> bytes:
        """The bytes to store: an ML-KEM private key's seed if it has one."""
        return self.seed or self.private or self.public_bytes()

    def public_bytes(self) -> bytes:
        if self.public is None:
            raise InvalidKeyError("a Ring-LWE private key does not hold its public key; use the .pub file")
        return self.public

    def private_bytes(self) -> bytes:
        if self.private is None:
            raise InvalidKeyError("this is a public key, where a private key belongs")
        return self.private

    @functools.cached_property
    def prepared(self) -> _prepared.LazyPrivateKey:
        return _prepared.LazyPrivateKey(self.parameters.name, self.private_bytes())

    def public_half(self) -> "Material":
        return Material(self.parameters, self.public_bytes())

    def digest(self) -> bytes:
        return hashlib.sha256(self.public_bytes()).digest()


def _public_part(parameters: _sets.ParameterSet, key: bytes) -> bytes | None:
    size = scheme_of(parameters.name).public_key_bytes
    match parameters.family:
        case "ntru":  # the public key under another tag, then F
            return _ntru_blob.PUBLIC_TAG + key[1:size]
        case "sntrup":  # f, 1/g, the public key, rho, a digest
            start = 2 * ((parameters.degree + 3) // 4)
            return key[start : start + size]
        case "mlkem":  # s, the public key, a digest, z
            return key[-64 - size : -64]
    return None


def _is_pair(parameters: _sets.ParameterSet, public: bytes, private: bytes) -> bool:
    scheme = scheme_of(parameters.name)
    try:
        if scheme.is_kem:
            ciphertext, secret = scheme.encaps(public)
            return scheme.decaps(private, ciphertext) == secret
        return scheme.decrypt(private, scheme.encrypt(public, b"")) == b""
    except (DecryptionError, InvalidKeyError):
        return False
