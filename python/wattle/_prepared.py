"""Prepared keys: what depends on a key alone, worked out once."""

from ctypes import c_int, c_size_t, c_void_p

from . import _native, _sets
from ._errors import InputError, InvalidKeyError
from ._scheme import scheme_of, workspace_of

__all__ = ["LazyPrivateKey", "name_of", "prepare"]

_KEY_BYTES = {"public": 0, "private": 1}  # as values of wattle_size

# Preparing costs what 15 to 30 decapsulations then save.
_PLAIN_USES = 32


def name_of(set_name: str) -> str:
    """The C name of a set's prepared form."""
    if not _sets.find(set_name).is_kem:
        raise InputError(f"{set_name} has no prepared form; only xwing and the mlkem and sntrup sets do")
    return f"{set_name}_prepared"


def prepare(set_name: str, kind: str, key: bytes) -> bytes:
    """The prepared form of a checked "public" or "private" key."""
    form, scheme = _native.address(f"wattle_{name_of(set_name)}"), scheme_of(set_name)
    size = _native.bind(f"wattle_{scheme.family}_size", c_size_t, c_void_p, c_int)(form, _KEY_BYTES[kind])
    prepared = _native.new_bytes(None, size)
    code = _native.bind(f"wattle_{scheme.family}_prepare_{kind}_key", c_int)(
        form, prepared, c_size_t(size), key, c_size_t(len(key)), *workspace_of(scheme)
    )
    if code == _native.ERR_KEY:  # of a checked key, only X-Wing's point can fail
        raise InvalidKeyError(f"this {set_name} key cannot be prepared: its X25519 point is not on the curve")
    if code:
        raise _native.failure(code)
    return prepared


class LazyPrivateKey:
    """Prepares a key once it has been used often enough, so that a one-shot command never pays for that."""

    def __init__(self, set_name: str, key: bytes) -> None:
        self._set_name, self._key = set_name, key
        self._gains = _sets.find(set_name).is_kem
        self._uses = 0
        self._prepared: bytes | None = None

    def use(self) -> bytes | None:
        """The prepared key, or None for now. Threads that race here at worst prepare it twice."""
        if self._prepared is None and self._gains:
            self._uses += 1
            if self._uses > _PLAIN_USES:
                self._prepared = prepare(self._set_name, "private", self._key)
        return self._prepared
