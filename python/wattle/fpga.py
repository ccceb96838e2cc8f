"""Bus words for the NTRUEncrypt FPGA core. Moving them is up to the caller; see docs/reference/fpga.md."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _ntru_blob, _sets
from ._errors import DecryptionError, Error, InputError, InvalidKeyError
from ._keys import PrivateKey, PublicKey
from ._native import Bytes, snapshot

__all__ = ["Driver", "Request"]

# The top four bits of instructions, statuses and segment headers.
_ENCRYPT, _DECRYPT, _LOAD_KEY, _ERASE, _LOAD_PRIVATE = 0x2, 0x3, 0x4, 0x5, 0x7
_SUCCESS, _FAILURE = 0xE, 0xF
_PLAINTEXT, _CIPHERTEXT, _KEY = 0x4, 0x5, 0xC
_FINAL_SEGMENT = 0x3

_BLOB_HEADER_BYTES = 5
_TRIT_FORM = 0xFE  # the tag of a private key that lists every trit of F; the others list positions


class _Shape(NamedTuple):
    weight: int
    salt_bytes: int


_SHAPES = {"ees1087ep1": _Shape(63, 24), "ees1499ep1": _Shape(79, 32)}


def _words(data: bytes, size: int) -> tuple[int, ...]:
    return tuple(
        int.from_bytes(data[at : at + size].ljust(size, b"\0"), "big") for at in range(0, len(data), size)
    )


def _bytes(words: Sequence[int], size: int) -> bytes:
    return b"".join(word.to_bytes(size, "big") for word in words)


def _header(kind: int, length: int) -> int:
    return kind << 28 | _FINAL_SEGMENT << 24 | length


def _with_segment(instruction: int, kind: int, data: bytes) -> tuple[int, ...]:
    return (instruction << 60, _header(kind, len(data)) << 32, *_words(data, 8))


@dataclass(frozen=True)
class Request:
    """One operation: the 64-bit words for PDI and the 16-bit words for SDI."""

    pdi: tuple[int, ...] = field(repr=False)
    sdi: tuple[int, ...] = field(default=(), repr=False)

    @property
    def pdi_bytes(self) -> bytes:
        """The PDI words as a byte stream, for the AXI4-Stream wrapper."""
        return _bytes(self.pdi, 8)

    @property
    def sdi_bytes(self) -> bytes:
        return _bytes(self.sdi, 2)

    def result(self, reply: Sequence[int] | Bytes) -> bytes:
        """The ciphertext or message in the core's reply; empty for the other operations.

        `reply` is the words of DO up to and including the status, or the bytes of the AXI4-Stream packet.
        A failure status raises DecryptionError, InvalidKeyError or Error, according to the request.
        """
        if isinstance(reply, bytes | bytearray | memoryview):
            packet = snapshot(reply)
            if len(packet) % 8:
                raise InputError(f"a reply is made of 8-byte words, but this one has {len(packet)} bytes")
            reply = _words(packet, 8)
        words = [int(word) for word in reply]
        if not all(0 <= word < 1 << 64 for word in words):
            raise InputError("a reply is made of unsigned 64-bit words")

        instruction = self.pdi[0] >> 60
        if words == [_FAILURE << 60]:
            raise _refusal(instruction)
        if words[-1:] != [_SUCCESS << 60]:
            raise InputError(
                "the reply does not end with a status: is it cut short, or in the wrong byte order?"
            )

        data = b""
        expected: tuple[int, ...] = ()
        if instruction in (_ENCRYPT, _DECRYPT):
            data = _bytes(words[1:-1], 8)[: words[0] >> 32 & 0xFFFF]
            expected = _with_segment(0, _CIPHERTEXT if instruction == _ENCRYPT else _PLAINTEXT, data)[1:]
        if tuple(words[:-1]) != expected:
            raise InputError("the reply has lost or gained words, or belongs to another request")
        return data


def _refusal(instruction: int) -> Error:
    if instruction == _DECRYPT:
        return DecryptionError("the core refused the ciphertext: it is damaged, or its keys are not loaded")
    if instruction == _ENCRYPT:
        return Error("the core refused to encrypt: it has no public key, or was built for another set")
    if instruction in (_LOAD_KEY, _LOAD_PRIVATE):
        return InvalidKeyError(
            "the core refused the key: it is malformed, or the core was built for another set"
        )
    return Error("the core refused the instruction")


class Driver:
    """Makes the requests for a core built for `set_name`: ees1087ep1 or ees1499ep1.

    A key is a key object or the scheme's own bytes. Decryption needs both keys loaded.
    """

    def __init__(self, set_name: str) -> None:
        self._set = _sets.find(set_name)
        if self._set.name not in _SHAPES:
            raise InputError(f"the core implements {' and '.join(_SHAPES)}, not {self._set.name}")
        self._shape = _SHAPES[self._set.name]
        self._packed_bytes = (11 * self._set.degree + 7) // 8

    def load_public_key(self, key: PublicKey | Bytes) -> Request:
        blob = self._blob(key, "public")
        self._require_length(blob, "public", 0)
        return Request(_with_segment(_LOAD_KEY, _KEY, blob[_BLOB_HEADER_BYTES:]))

    def load_private_key(self, key: PrivateKey | Bytes) -> Request:
        blob = self._blob(key, "private")
        positions = self._from_trits(blob) if blob[0] == _TRIT_FORM else self._from_positions(blob)
        header = _header(_KEY, 2 * len(positions))
        return Request((_LOAD_PRIVATE << 60,), (_LOAD_KEY << 12, header >> 16, header & 0xFFFF, *positions))

    def erase_keys(self) -> Request:
        return Request((_ERASE << 60,))

    def encrypt(self, message: Bytes) -> Request:
        """The core also takes a salt from RDI, and another each time it must retry."""
        data = snapshot(message)
        longest = 3 * (self._set.degree - 1) // 16 - 1 - self._shape.salt_bytes
        if len(data) > longest:
            raise InputError(f"{self._set.name} encrypts at most {longest} bytes, not {len(data)}")
        return Request(_with_segment(_ENCRYPT, _PLAINTEXT, data))

    def decrypt(self, ciphertext: Bytes) -> Request:
        data = snapshot(ciphertext)
        if len(data) != self._packed_bytes:
            raise InputError(
                f"a ciphertext of {self._set.name} has {self._packed_bytes} bytes, not {len(data)}"
            )
        return Request(_with_segment(_DECRYPT, _CIPHERTEXT, data))

    def salt(self, chosen: Bytes | None = None) -> tuple[int, ...]:
        """The 32-bit RDI words of a fresh salt. It is as secret as the message; choose one only in tests."""
        data = os.urandom(self._shape.salt_bytes) if chosen is None else snapshot(chosen)
        if len(data) != self._shape.salt_bytes:
            raise InputError(
                f"a salt of {self._set.name} has {self._shape.salt_bytes} bytes, not {len(data)}"
            )
        return _words(data, 4)

    def _blob(self, key: PublicKey | PrivateKey | Bytes, kind: str) -> bytes:
        if isinstance(key, PublicKey | PrivateKey):
            blob, set_name = key.to_bytes(), key.set_name
        else:
            blob = snapshot(key)
            found = _ntru_blob.set_of(blob)
            if found is None:
                foreign = _ntru_blob.is_libntru(blob)
                raise InvalidKeyError(
                    _ntru_blob.LIBNTRU if foreign else "the bytes are not an NTRUEncrypt key"
                )
            set_name = found.name
        if set_name != self._set.name:
            raise InvalidKeyError(f"the key is for {set_name}, but the core for {self._set.name}")
        actual = "public" if blob.startswith(_ntru_blob.PUBLIC_TAG) else "private"
        if actual != kind:
            raise InvalidKeyError(f"a {kind} key is needed, but this is a {actual} key")
        return blob

    def _require_length(self, blob: bytes, kind: str, body_bytes: int) -> None:
        expected = _BLOB_HEADER_BYTES + self._packed_bytes + body_bytes
        if len(blob) != expected:
            raise InvalidKeyError(f"this {kind} key should have {expected} bytes, not {len(blob)}")

    def _from_positions(self, blob: bytes) -> list[int]:
        """The core checks their range, and that they are distinct."""
        count = 2 * self._shape.weight
        size = (11 * count + 7) // 8
        self._require_length(blob, "private", size)
        packed, filler = divmod(int.from_bytes(blob[-size:], "big"), 1 << (8 * size - 11 * count))
        if filler:
            raise InvalidKeyError("the private key is damaged: its unused bits are not zero")
        return [packed >> 11 * later & 0x7FF for later in reversed(range(count))]

    def _from_trits(self, blob: bytes) -> list[int]:
        size = (self._set.degree + 4) // 5
        self._require_length(blob, "private", size)
        trits = [byte // 3**k % 3 for byte in blob[-size:] for k in range(5)]
        plus, minus = ([at for at, trit in enumerate(trits) if trit == sign] for sign in (1, 2))
        if max(blob[-size:]) >= 3**5 or not len(plus) == len(minus) == self._shape.weight:
            raise InvalidKeyError(
                "the private key is damaged: its trits are out of range or of the wrong weight"
            )
        return plus + minus
