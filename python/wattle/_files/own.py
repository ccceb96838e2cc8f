"""Wattle's own format: a header, `enc`, and the data in chunks that are HPKE messages."""

import hashlib
import struct
from collections.abc import Iterator, Sequence

from .. import _context, _sets
from .._errors import DecryptionError
from .._material import Material
from .chunks import Cipher, FirstChunkError
from .damage import SURE_OF_EVERY_VALUE, handled_as_text, refuse_changed_line_ends
from .source import Source

__all__ = ["AEAD", "KDF", "MAGIC", "VERSION", "decrypt", "encrypt", "read_header", "refuse_converted"]

MAGIC = b"\x89WATTLE"
VERSION = 1
KDF, AEAD = "shake256", "chacha20poly1305"

_HEADER = struct.Struct(">7sBHHH")  # magic, version, and the ids of the KEM, the KDF and the AEAD
_AEAD_ID = 0x0003
_ENCODED_MAGIC = {"base64": b"iVdBVFRM", "hex": MAGIC[:4].hex().encode()}


def encrypt(key: Material, source: Source, bulk: bool) -> Iterator[bytes]:
    enc, sender = _context.encapsulate(_context.setup_of(key.parameters.name, KDF), key.public_bytes())
    _context.schedule(sender, _info(key, enc))
    yield _header(key.parameters) + enc
    yield from Cipher(sender).seal(source, bulk)


def decrypt(keys: Sequence[Material], source: Source, bulk: bool) -> Iterator[bytes]:
    """The file does not name its key, so each key of its set is tried on the first chunk."""
    parameters = read_header(source)
    fitting = [key for key in keys if key.parameters == parameters]
    if not fitting:
        ours = f"this key belongs to {keys[0].parameters.name}" if len(keys) == 1 else "none of these is one"
        raise DecryptionError(f"the file is for a key of {parameters.name}, and {ours}")
    setup = _context.setup_of(parameters.name, KDF)
    enc = source.read(setup.scheme.ciphertext_bytes)
    if len(enc) < setup.scheme.ciphertext_bytes:
        raise DecryptionError("the file is cut short, before its data")

    ciphers = [cipher for key in fitting if (cipher := _cipher(setup, key, enc))]
    if not ciphers:
        raise _unopened(enc + source.read(SURE_OF_EVERY_VALUE))
    try:
        yield from next((c for c in ciphers[:-1] if c.opens_start(source)), ciphers[-1]).open(source, bulk)
    except FirstChunkError as error:
        raise _unopened(enc + error.chunk) from None


def read_header(source: Source) -> _sets.ParameterSet:
    data = source.read(_HEADER.size)
    if len(data) < _HEADER.size:
        raise DecryptionError("the file is cut short, inside its header")
    _, version, kem_id, kdf_id, aead_id = _HEADER.unpack(data)
    if version != VERSION:
        raise DecryptionError(f"the file has format version {version}, and this Wattle reads {VERSION}")
    for entry in _sets.ALL:
        if entry.family not in ("rlwe", "xwing") and data == _header(entry):
            return entry
    if b"\0" not in data:  # the KDF's and the AEAD's id each began with one
        raise handled_as_text("its zero bytes are gone")
    suite = f"KEM {kem_id:#06x}, KDF {kdf_id:#06x}, AEAD {aead_id:#06x}"
    raise DecryptionError(f"the file is damaged, or uses a suite that this Wattle lacks: {suite}")


def refuse_converted(start: bytes) -> None:
    """For an input without the magic: raise if it had it once."""
    start = start[: _HEADER.size]
    letters = start.replace(b"\0", b"")
    for encoding, magic in _ENCODED_MAGIC.items():
        if magic in letters:
            raise DecryptionError(f"the input is an encrypted file in {encoding}; decode it first")
    # The first byte is no ASCII, so a change of encoding, as by PowerShell's ">", replaces or drops it.
    if b"WATT" in letters[1:10] or letters.startswith(MAGIC[1:] + bytes([VERSION])) or b"W\0\0\0A" in start:
        raise handled_as_text("its encoding was changed")


def _header(parameters: _sets.ParameterSet) -> bytes:
    return _HEADER.pack(MAGIC, VERSION, parameters.kem_id, _context.KDF_IDS[KDF], _AEAD_ID)


def _info(key: Material, enc: bytes) -> bytes:
    return _header(key.parameters) + key.digest() + hashlib.sha256(enc).digest()


def _cipher(setup: _context.Setup, key: Material, enc: bytes) -> Cipher | None:
    try:
        recipient = _context.decapsulate(setup, key.private_bytes(), enc, key.prepared.use())
    except DecryptionError:  # only NTRUEncrypt can tell this early
        return None
    _context.schedule(recipient, _info(key, enc))
    return Cipher(recipient)


def _unopened(ciphertext: bytes) -> DecryptionError:
    refuse_changed_line_ends(ciphertext)
    return DecryptionError("decryption failed: the file is for another key, or is damaged or cut short")
