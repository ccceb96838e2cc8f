"""A decoder as the database holds it, and what it makes of a reading."""

import functools
import json
from collections.abc import Callable, Sequence

from ... import InputError
from . import lpp, packed, text
from .decoded import Decoded, UndecodableError

MOST_BYTES = 4096

_Reader = Callable[[bytes, Decoded], None]

# Each takes a decoder's fields, checks them, and returns its reader.
KINDS: dict[str, Callable[[Sequence[str]], _Reader]] = {
    "text": text.text_reader,
    "json": text.json_reader,
    "lpp": lpp.reader,
    "packed": packed.reader,
}


def make_spec(kind: str, fields: Sequence[str]) -> str:
    """A decoder as the database holds it: a JSON list of its kind and its fields."""
    if kind not in KINDS:
        raise InputError(f"a decoder is one of {', '.join(KINDS)}")
    if not all(field.isprintable() for field in fields):
        raise InputError("a decoder's fields must be printable text")
    KINDS[kind](fields)
    return json.dumps([kind, *fields], ensure_ascii=False)


def spec_words(spec: str) -> list[str]:
    """Its kind and fields. Users may write to the table, so this trusts nothing."""
    try:
        words = json.loads(spec)
    except (ValueError, RecursionError):
        words = None
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        return ["(damaged)"]
    return words


@functools.lru_cache(maxsize=256)
def _reader(spec: str) -> _Reader:
    kind, *fields = spec_words(spec)
    try:
        make_spec(kind, fields)
    except InputError:
        raise UndecodableError("its decoder is damaged; set it again") from None
    return KINDS[kind](fields)


def decode(spec: str, data: bytes) -> Decoded:
    """Never fails: what cannot be decoded has no values, and an `error` that says why."""
    decoded = Decoded()
    try:
        if len(data) > MOST_BYTES:
            raise UndecodableError(f"it has more than {MOST_BYTES:,} bytes")
        _reader(spec)(data, decoded)
    except UndecodableError as error:
        return Decoded(error=str(error))
    return decoded
