"""One parameter set, bound to its C functions."""

import functools
import threading
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from . import _native, _ntru_blob, _sets
from ._errors import DecryptionError, Error, InputError, InvalidKeyError
from ._native import Bytes, new_bytes, snapshot

__all__ = [
    "SEED_BYTES",
    "Scheme",
    "Workspace",
    "private_key_failure",
    "public_key_failure",
    "scheme_of",
    "workspace_of",
]

SEED_BYTES = 64
_SECRET_BYTES = 32
_SIZES = 8  # the values of wattle_size


class Workspace(threading.local):
    """Scratch memory for C, made once for each thread. Every call wipes what it has used."""

    def __init__(self, size: int) -> None:
        self.memory = (c_uint64 * -(-size // 8))()


class Scheme:
    """The bare scheme of one parameter set. Keys and ciphertexts are the bytes of the C interface.

    NTRUEncrypt and Ring-LWE have `encrypt` and `decrypt`; ML-KEM, X-Wing and Streamlined NTRU Prime have
    `encaps` and `decaps`. Any number of threads may share one object.
    """

    name: str
    family: str
    is_kem: bool
    public_key_bytes: int
    private_key_bytes: int
    ciphertext_bytes: int
    message_bytes: int  # 0 for a KEM

    def __init__(self, parameters: _sets.ParameterSet) -> None:
        self.name = parameters.name
        self.family = parameters.family
        self.is_kem = parameters.is_kem
        self._set = _native.address(f"wattle_{self.name}")

        size = _native.bind(f"wattle_{self.family}_size", c_size_t, c_void_p, c_int)
        public, private, ciphertext, message, *work = (size(self._set, what) for what in range(_SIZES))
        self.public_key_bytes, self.private_key_bytes = public, private
        self.ciphertext_bytes, self.message_bytes = ciphertext, message

        # Converting arguments is most of a ctypes call's cost, so the fixed ones are converted here.
        self._public_len = c_size_t(public)
        self._private_len = c_size_t(private)
        self._ciphertext_len = c_size_t(ciphertext)
        self._message_cap = c_size_t(message)
        self._work_len = c_size_t(max(work))
        self._work = Workspace(max(work))
        self._rng = _native.system_rng()
        self._keygen = self._bind("keygen")
        self._wrap = self._bind("encaps" if self.is_kem else "encrypt")
        self._unwrap = self._bind("decaps" if self.is_kem else "decrypt")
        self._seed_bytes = parameters.seed_bytes
        self._expand = self._bind("keygen_from_seed") if self._seed_bytes else None

    def __repr__(self) -> str:
        return f"<wattle.hazmat.Scheme {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str], "Scheme"], tuple[str]]:
        return scheme_of, (self.name,)

    def keygen(self) -> tuple[bytes, bytes]:
        """Make a key pair: (public key, private key). ML-KEM's private key is the expanded one."""
        return self._make_pair(self._keygen, self._rng)

    def keygen_from_seed(self, seed: Bytes, /) -> tuple[bytes, bytes]:
        """Expand a seed to (public key, private key): ML-KEM's 64 bytes d and z, or X-Wing's private key."""
        if self._expand is None:
            raise InputError(f"{self.name} has no seed form; only ML-KEM and X-Wing do")
        seed = snapshot(seed)
        if len(seed) != self._seed_bytes:
            raise InvalidKeyError(f"the seed has {len(seed)} bytes; {self.name} takes {self._seed_bytes}")
        return self._make_pair(self._expand, seed)

    # The calls below keep the C prototypes' layout: outputs, inputs, then generator and workspace.
    # fmt: off

    def encrypt(self, public_key: Bytes, message: Bytes) -> bytes:
        """Encrypt up to `message_bytes` bytes; for Ring-LWE, exactly that many."""
        if self.is_kem:
            raise InputError(f"{self.name} is a KEM: it has encaps and decaps, not encrypt")
        public_key, message = snapshot(public_key), snapshot(message)
        exact = self.family == "rlwe"
        if len(message) > self.message_bytes or (exact and len(message) != self.message_bytes):
            raise InputError(
                f"the message is too {'long' if len(message) > self.message_bytes else 'short'}:"
                f" {self.name} takes {'exactly' if exact else 'at most'} {self.message_bytes} bytes"
            )
        ciphertext = new_bytes(None, self.ciphertext_bytes)
        code = self._wrap(self._set, ciphertext, self._ciphertext_len,
                          message, c_size_t(len(message)), public_key, c_size_t(len(public_key)),
                          self._rng, self._work.memory, self._work_len)
        if code:
            raise public_key_failure(self, code, public_key)
        return ciphertext

    def decrypt(self, private_key: Bytes, ciphertext: Bytes) -> bytes:
        """Return the message, or raise DecryptionError. Ring-LWE cannot tell a wrong key or ciphertext."""
        if self.is_kem:
            raise InputError(f"{self.name} is a KEM: it has encaps and decaps, not decrypt")
        private_key, ciphertext = snapshot(private_key), snapshot(ciphertext)
        message, length = new_bytes(None, self.message_bytes), c_size_t()
        code = self._unwrap(self._set, message, self._message_cap, byref(length),
                            ciphertext, c_size_t(len(ciphertext)), private_key, c_size_t(len(private_key)),
                            self._work.memory, self._work_len)
        if code:
            raise private_key_failure(self, code, private_key, ciphertext)
        return message[: length.value]

    def encaps(self, public_key: Bytes) -> tuple[bytes, bytes]:
        """Make a fresh 32-byte secret for the key's owner: (ciphertext, secret)."""
        if not self.is_kem:
            raise InputError(f"{self.name} is not a KEM: it has encrypt and decrypt, not encaps")
        public_key = snapshot(public_key)
        ciphertext, secret = new_bytes(None, self.ciphertext_bytes), new_bytes(None, _SECRET_BYTES)
        code = self._wrap(self._set, ciphertext, self._ciphertext_len, secret,
                          public_key, c_size_t(len(public_key)),
                          self._rng, self._work.memory, self._work_len)
        if code:
            raise public_key_failure(self, code, public_key)
        return ciphertext, secret

    def decaps(self, private_key: Bytes, ciphertext: Bytes) -> bytes:
        """Return the secret. A forged ciphertext of the right length gives an unrelated one, not an error.

        ML-KEM takes the expanded key or the seed, which costs a key generation more. X-Wing raises
        DecryptionError for a ciphertext that makes X25519 give zero.
        """
        if not self.is_kem:
            raise InputError(f"{self.name} is not a KEM: it has encrypt and decrypt, not decaps")
        private_key, ciphertext = self._expanded(snapshot(private_key)), snapshot(ciphertext)
        secret = new_bytes(None, _SECRET_BYTES)
        code = self._unwrap(self._set, secret,
                            ciphertext, c_size_t(len(ciphertext)), private_key, c_size_t(len(private_key)),
                            self._work.memory, self._work_len)
        if code:
            raise private_key_failure(self, code, private_key, ciphertext)
        return secret

    def _make_pair(self, function: Callable[..., Any], source: object) -> tuple[bytes, bytes]:
        public_key = new_bytes(None, self.public_key_bytes)
        private_key = new_bytes(None, self.private_key_bytes)
        code = function(self._set, public_key, self._public_len, private_key, self._private_len,
                        source, self._work.memory, self._work_len)
        if code:
            raise _native.failure(code)
        return public_key, private_key

    # fmt: on

    def _bind(self, operation: str) -> Callable[..., Any]:
        return _native.bind(f"wattle_{self.family}_{operation}", c_int)

    def _expanded(self, private_key: bytes) -> bytes:
        if len(private_key) == self._seed_bytes != self.private_key_bytes and self._expand is not None:
            return self._make_pair(self._expand, private_key)[1]
        return private_key


def workspace_of(scheme: Scheme) -> tuple[object, c_size_t]:
    """This thread's `work` and `work_len`, as arguments for C."""
    return scheme._work.memory, scheme._work_len  # noqa: SLF001


def public_key_failure(scheme: Scheme, code: int, key: bytes) -> Error:
    """The exception for the result code of a call that took this public key."""
    if len(key) != scheme.public_key_bytes or code == _native.ERR_KEY:
        return _bad_key(scheme, "public", key, scheme.public_key_bytes)
    return _native.failure(code)


def private_key_failure(scheme: Scheme, code: int, key: bytes, ciphertext: bytes) -> Error:
    """Likewise for a private key and a ciphertext."""
    if code == _native.ERR_DECRYPT:
        return DecryptionError("decryption failed: the ciphertext is damaged, or is for another key")
    if code != _native.ERR_KEY and len(ciphertext) != scheme.ciphertext_bytes:
        fault = "cut short" if len(ciphertext) < scheme.ciphertext_bytes else "too long"
        return DecryptionError(
            f"the ciphertext is {fault}: it has {len(ciphertext)} bytes,"
            f" and {scheme.name} takes {scheme.ciphertext_bytes}"
        )
    if code == _native.ERR_KEY or len(key) != scheme.private_key_bytes:
        return _bad_key(scheme, "private", key, scheme.private_key_bytes)
    return _native.failure(code)


def _bad_key(scheme: Scheme, kind: str, key: bytes, size: int) -> InvalidKeyError:
    if scheme.family == "ntru":
        if _ntru_blob.is_libntru(key):
            return InvalidKeyError(_ntru_blob.LIBNTRU)
        named = _ntru_blob.set_of(key)
        if named is not None and named.name != scheme.name:
            return InvalidKeyError(f"the key belongs to {named.name}, not {scheme.name}")
    if len(key) == size:
        return InvalidKeyError(f"the {scheme.name} {kind} key is malformed")
    if len(key) in (scheme.public_key_bytes, scheme.private_key_bytes):
        other = "public" if kind == "private" else "private"
        return InvalidKeyError(f"this has the length of a {other} key, where a {kind} key belongs")
    return InvalidKeyError(f"the {kind} key has {len(key)} bytes, and {scheme.name} takes {size}")


@functools.cache
def scheme_of(name: str) -> Scheme:
    """The one Scheme of the set whose exact name this is."""
    return Scheme(_sets.find(name))
