"""What the first bytes of an NTRUEncrypt key say about it."""

from . import _sets

__all__ = ["LIBNTRU", "PUBLIC_TAG", "is_libntru", "set_of"]

PUBLIC_TAG = b"\x01"
LIBNTRU = "the key is in libntru's format, whose dialect of NTRUEncrypt is incompatible with Wattle's"

_TAGS = (PUBLIC_TAG, b"\x02", b"\xfe", b"\xff")
_NTRU = [entry for entry in _sets.ALL if entry.family == "ntru"]
_BY_HEADER = {tag + b"\x03" + entry.oid: entry for entry in _NTRU for tag in _TAGS}
_LIBNTRU_HEADERS = {entry.degree.to_bytes(2, "big") + (2048).to_bytes(2, "big") for entry in _NTRU}


def set_of(key: bytes) -> _sets.ParameterSet | None:
    """The set that a key's header names: a tag, the OID's length, and the OID."""
    return _BY_HEADER.get(key[:5])


def is_libntru(key: bytes) -> bool:
    """Whether a key begins as libntru's do, with N and q."""
    return key[:4] in _LIBNTRU_HEADERS
