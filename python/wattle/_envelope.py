"""Encrypted files: a header, `enc`, and the data in chunks that are HPKE messages. See docs/formats.md."""

import hashlib
import struct
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from . import _sets
from ._context import KDF_IDS, TAG_BYTES, Recipient, Sender, setup_of
from ._errors import DecryptionError, Error
from ._material import Material

__all__ = [
    "AEAD",
    "HEADER_BYTES",
    "KDF",
    "MAGIC",
    "VERSION",
    "Header",
    "Reader",
    "decrypt",
    "encrypt",
    "refuse_changed_line_ends",
]

MAGIC = b"\x89WATTLE"
VERSION = 1
KDF, AEAD = "shake256", "chacha20poly1305"

_LAYOUT = struct.Struct(">7sBHHH")  # magic, version, and the ids of the KEM, the KDF and the AEAD
HEADER_BYTES = _LAYOUT.size
_AEAD_ID = 0x0003
_CHUNK_BYTES = 65536
_MORE, _LAST = b"\x00", b"\x01"

_AS_TEXT = "was handled as text, which damaged it"
_AS_BINARY = "transfer it again, as binary"
_ENCODED_MAGIC = {"base64": b"iVdBVFRM", "hex": MAGIC[:4].hex().encode()}
_SURE_OF_EVERY_VALUE = 3600  # random bytes, which lack a given value once in a million times


class Reader(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Header(NamedTuple):
    parameters: _sets.ParameterSet

    def encode(self) -> bytes:
        return _LAYOUT.pack(MAGIC, VERSION, self.parameters.kem_id, KDF_IDS[KDF], _AEAD_ID)

    @classmethod
    def parse(cls, data: bytes) -> "Header":
        if not data:
            raise DecryptionError("the input is empty")
        if not data.startswith(MAGIC[: len(data)]):
            raise DecryptionError(f"the input {_why_no_magic(data)}")
        if len(data) < HEADER_BYTES:
            raise DecryptionError("the file is cut short, inside its header")
        _, version, kem_id, kdf_id, aead_id = _LAYOUT.unpack(data)
        if version != VERSION:
            raise DecryptionError(f"the file has format version {version}, and this Wattle reads {VERSION}")
        known = [entry for entry in _sets.ALL if entry.kem_id == kem_id and entry.standing != "study"]
        if not known or (kdf_id, aead_id) != (KDF_IDS[KDF], _AEAD_ID):
            if b"\0" not in data:  # the KDF's and the AEAD's id each began with one
                raise DecryptionError(f"the input {_AS_TEXT}: its zero bytes are gone; {_AS_BINARY}")
            suite = f"KEM {kem_id:#06x}, KDF {kdf_id:#06x}, AEAD {aead_id:#06x}"
            raise DecryptionError(f"the file is damaged, or uses a suite that this Wattle lacks: {suite}")
        return cls(known[0])


def encrypt(key: Material, source: Reader) -> Iterator[bytes]:
    """The encrypted file, piece by piece."""
    header = Header(key.parameters).encode()
    sender = Sender(setup_of(key.parameters.name, KDF))
    enc = sender._encapsulate(key.public_bytes())
    sender._schedule(_info(header, key, enc), b"", b"")
    yield header + enc
    for chunk, position in _chunks(source, _CHUNK_BYTES):
        yield sender.seal(chunk, position)


def decrypt(key: Material, source: Reader) -> Iterator[bytes]:
    """The data, piece by piece. Each piece is authentic; only an end without error shows that all came."""
    header = _read(source, HEADER_BYTES)
    parameters = Header.parse(header).parameters
    if parameters != key.parameters:
        raise DecryptionError(
            f"the file is for a key of {parameters.name}, and this key belongs to {key.parameters.name}"
        )
    setup = setup_of(parameters.name, KDF)
    enc = _read(source, setup.scheme.ciphertext_bytes)
    if len(enc) < setup.scheme.ciphertext_bytes:
        raise DecryptionError("the file is cut short, before its data")
    recipient = Recipient(setup)
    try:
        recipient._decapsulate(key.private_bytes(), enc, key.prepared.use())
    except DecryptionError:
        refuse_changed_line_ends(enc + _read(source, _SURE_OF_EVERY_VALUE))
        raise _unopened(0) from None
    recipient._schedule(_info(header, key, enc), b"", b"")

    for number, (chunk, position) in enumerate(_chunks(source, _CHUNK_BYTES + TAG_BYTES)):
        if number == 0 and len(chunk) < TAG_BYTES:
            raise DecryptionError("the file is cut short, before its data")
        if number > 0 and len(chunk) <= TAG_BYTES:
            raise DecryptionError("the file is cut short, or has stray bytes at its end")
        try:
            data = recipient.open(chunk, position)
        except DecryptionError:
            if number == 0:
                refuse_changed_line_ends(enc + chunk)
            raise _diagnose(recipient, number, chunk, position) from None
        yield data


def refuse_changed_line_ends(ciphertext: bytes) -> None:
    """For a ciphertext that did not open: raise if its line ends are too regular for random bytes."""
    returns, feeds, pairs = (ciphertext.count(end) for end in (b"\r", b"\n", b"\r\n"))
    if 0 < feeds == pairs or (len(ciphertext) >= _SURE_OF_EVERY_VALUE and (returns == 0) != (feeds == 0)):
        # One short ciphertext in 4,000 is like this by chance.
        raise DecryptionError(
            f"the file seems to have been handled as text: its line ends were converted; {_AS_BINARY}"
        ) from None


def _why_no_magic(start: bytes) -> str:
    letters = start.replace(b"\0", b"")
    for encoding, magic in _ENCODED_MAGIC.items():
        if magic in letters:
            return f"is an encrypted file in {encoding}; decode it first"
    # The first byte is no ASCII, so a change of encoding, as by PowerShell's ">", replaces or drops it.
    if b"WATT" in letters[1:10] or letters.startswith(MAGIC[1:] + bytes([VERSION])) or b"W\0\0\0A" in start:
        return f"{_AS_TEXT}: its encoding was changed; {_AS_BINARY}"
    return "is not a file that Wattle encrypted"


def _info(header: bytes, key: Material, enc: bytes) -> bytes:
    return header + key.digest() + hashlib.sha256(enc).digest()


def _chunks(source: Reader, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk with its associated data. Only what follows a full chunk tells whether it is the last."""
    chunk = _read(source, size)
    while len(chunk) == size and (following := _read(source, size)):
        yield chunk, _MORE
        chunk = following
    yield chunk, _LAST


def _read(source: Reader, size: int) -> bytes:
    """`size` bytes, or fewer at the end: a pipe or a socket may hand them over in pieces."""
    pieces = []
    while size and (piece := source.read(size)) != b"":
        if piece is None:  # taking this for the end would lose data
            raise Error("the input is non-blocking and has nothing to read; Wattle needs a blocking stream")
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def _diagnose(recipient: Recipient, number: int, chunk: bytes, position: bytes) -> DecryptionError:
    """A chunk that opens without a final line end, or in the other position, shows what has happened."""

    def opens(candidate: bytes, position: bytes) -> bool:
        try:
            recipient.open(candidate, position, seq=number)
        except DecryptionError:
            return False
        return True

    if any(chunk.endswith(end) and opens(chunk.removesuffix(end), _LAST) for end in (b"\n", b"\r\n")):
        return DecryptionError(f"the input {_AS_TEXT}: a line end was added to it; {_AS_BINARY}")
    if not opens(chunk, _MORE if position == _LAST else _LAST):
        return _unopened(number)
    return DecryptionError(
        "the file is cut short" if position == _LAST else "the file has bytes after its end"
    )


def _unopened(number: int) -> DecryptionError:
    if number == 0:
        return DecryptionError("decryption failed: the file is for another key, or is damaged or cut short")
    return DecryptionError(
        f"the file is damaged, cut short, reordered or extended after {number * _CHUNK_BYTES} bytes of data"
    )
