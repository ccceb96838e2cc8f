"""Encrypted files: age's format for X-Wing keys, and Wattle's own for the others.

See docs/reference/formats.md.
"""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import _sets
from .._errors import DecryptionError, InputError
from .._material import Material
from . import age, age_armor, age_header, own
from .damage import handled_as_text
from .source import Reader, Source

__all__ = ["Description", "Reader", "Source", "decrypt", "describe", "encrypt", "has_armor", "is_encrypted"]

_MOST_BEFORE_ARMOR = 4096  # bytes in which to look for its BEGIN line
_ENCODED_AGE = {"base64": b"YWdlLWVuY3J5cHRp", "hex": age_header.MAGIC[:8].hex().encode()}


class Description(NamedTuple):
    version: int
    parameters: _sets.ParameterSet | None  # None if no key of Wattle's opens it
    kdf: str
    aead: str = own.AEAD
    armored: bool = False
    recipients: dict[str, int] | None = None  # in age's format alone: how many of each kind


def encrypt(
    keys: Sequence[Material], reader: Reader, *, armored: bool = False, bulk: bool = False
) -> Iterator[bytes]:
    """The encrypted file, piece by piece. `bulk` is for a reader that never waits, as a file on disk."""
    others = [key.parameters.name for key in keys if key.parameters.name != age.SET]
    if not others:
        pieces = age.encrypt(keys, Source(reader), bulk)
        return age_armor.armor(pieces) if armored else pieces
    if armored or len(keys) > 1:
        wish = "armor" if armored else "several recipients"
        raise InputError(
            f"only files for {age.SET} keys can have {wish}, and this key belongs to {others[0]}"
        )
    return own.encrypt(keys[0], Source(reader), bulk)


def decrypt(keys: Sequence[Material], reader: Reader, *, bulk: bool = False) -> Iterator[bytes]:
    """The data, piece by piece. Each piece is authentic; only an end without error shows that all came."""
    source, is_age = _recognise(Source(reader))
    yield from (age if is_age else own).decrypt(keys, source, bulk)


def is_encrypted(start: bytes) -> bool:
    return start.startswith((own.MAGIC, age_header.MAGIC)) or bool(age_armor.START.match(start))


def has_armor(start: bytes) -> bool:
    """Also where it was saved in a way that is refused."""
    return age_armor.BEGIN in start[:_MOST_BEFORE_ARMOR].replace(b"\0", b"")


def describe(outer: Source) -> Description:
    source, is_age = _recognise(outer)
    if not is_age:
        return Description(own.VERSION, own.read_header(source), own.KDF)
    kinds = collections.Counter(map(age.recipient_kind, age_header.read(source).stanzas))
    parameters = _sets.find(age.SET) if age.SET in kinds else None
    return Description(age.VERSION, parameters, age.KDF, armored=source is not outer, recipients=kinds)


def _recognise(source: Source) -> tuple[Source, bool]:
    """The binary file, and whether it is age's."""
    if not (start := source.peek(len(own.MAGIC))):
        raise DecryptionError("the input is empty")
    if own.MAGIC.startswith(start):
        return source, False
    if _is_age(source):
        return source, True
    start = source.peek(_MOST_BEFORE_ARMOR)
    if not (begin := age_armor.START.match(start)):
        _refuse_converted(start)
        raise DecryptionError("the input is not a file that Wattle encrypted, nor one that age did")
    source.read(begin.end())
    if not _is_age(inner := Source(age_armor.Unarmored(source))):
        raise DecryptionError("the armor holds no age file, or its start is damaged")
    return inner, True


def _is_age(source: Source) -> bool:
    return age_header.MAGIC.startswith(source.peek(len(age_header.MAGIC)))


def _refuse_converted(start: bytes) -> None:
    own.refuse_converted(start)
    letters = start.replace(b"\0", b"")
    if age_armor.BEGIN in start:
        raise DecryptionError(
            "the armor's BEGIN line must come first, without spaces or text around it, and end in LF or CRLF"
        )
    if has_armor(start):
        raise DecryptionError("the armored file was saved as UTF-16 or UTF-32; save it as UTF-8")
    if age_header.MAGIC in letters[: len(age_header.MAGIC) + 4]:
        raise handled_as_text("its encoding was changed")
    for encoding, magic in _ENCODED_AGE.items():
        if letters.startswith(magic):
            raise DecryptionError(f"the input is an encrypted file in {encoding}; decode it first")
