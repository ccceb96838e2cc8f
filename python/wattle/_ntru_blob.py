"""What the first bytes of an NTRUEncrypt key say about it."""

from . import _sets

__all__ = ["LIBNTRU", "PUBLIC_TAG", "REFERENCE_DER", "is_libntru", "is_private", "is_reference_der", "set_of"]

PUBLIC_TAG = b"\x01"
LIBNTRU = "the key is in libntru's format, whose dialect of NTRUEncrypt is incompatible with Wattle's"
REFERENCE_DER = (
    "this is an NTRUEncrypt key in the NTRU reference's DER, which Wattle does not read;"
    " give the key's own bytes, as the reference's key generation returns them"
)

_PRIVATE_TAGS = (b"\x02", b"\xfe", b"\xff")
_REFERENCE_ARC = bytes.fromhex("2b06010401c1160101")  # 1.3.6.1.4.1.8342.1.1
_NTRU = [entry for entry in _sets.ALL if entry.family == "ntru"]
_BY_HEADER = {tag + b"\x03" + entry.oid: entry for entry in _NTRU for tag in (PUBLIC_TAG, *_PRIVATE_TAGS)}
_LIBNTRU_HEADERS = {entry.degree.to_bytes(2, "big") + (2048).to_bytes(2, "big") for entry in _NTRU}


def set_of(key: bytes) -> _sets.ParameterSet | None:
    """The set that a key's header names: a tag, the OID's length, and the OID."""
    return _BY_HEADER.get(key[:5])


def is_private(key: bytes) -> bool:
    return key.startswith(_PRIVATE_TAGS) and set_of(key) is not None


def is_reference_der(key: bytes) -> bool:
    """Whether a key is a sequence that begins by naming an algorithm of the NTRU reference."""
    return key.startswith(b"\x30") and _REFERENCE_ARC in key[:32]


def is_libntru(key: bytes) -> bool:
    """Whether a key begins as libntru's do, with N and q."""
    return key[:4] in _LIBNTRU_HEADERS
