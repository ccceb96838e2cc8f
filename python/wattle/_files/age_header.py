"""The text at the start of an age file: its stanzas, one for each recipient, and their MAC."""

import base64
import re
from collections.abc import Iterable
from typing import NamedTuple

from .._errors import DecryptionError
from .damage import handled_as_text
from .source import Source

__all__ = ["MAGIC", "MOST_STANZAS", "Header", "Stanza", "encode", "from_base64", "read", "to_base64"]

MAGIC = b"age-encryption.org/"
MOST_STANZAS = 1024

_VERSION_LINE = MAGIC + b"v1\n"
_MOST_BYTES = 2 << 20
_MOST_WORDS = 129
_MAC_BYTES = 32
_END = re.compile(rb"\n---.*\n")
_WORDS = re.compile(rb"->( [!-~]+(?: [!-~]+){0,%d})(\n| )" % (_MOST_WORDS - 1))
_BODY_COLUMNS = 64


class Stanza(NamedTuple):
    words: list[bytes]  # the first is its type
    body: bytes


class Header(NamedTuple):
    stanzas: list[Stanza]
    covered: bytes  # what the MAC covers
    mac: bytes


def to_base64(data: bytes) -> bytes:
    return base64.b64encode(data).rstrip(b"=")


def from_base64(digits: bytes) -> bytes:
    """Only the one spelling that `to_base64` gives."""
    if re.fullmatch(rb"[A-Za-z0-9+/]*", digits) and len(digits) % 4 != 1:
        data = base64.b64decode(digits + b"=" * (-len(digits) % 4))
        if to_base64(data) == digits:
            return data
    raise _damaged("it holds bad base64")


def encode(stanzas: Iterable[Stanza]) -> bytes:
    """A header as far as its MAC covers it. Each body must fit one line."""
    lines = (b"-> %s\n%s\n" % (b" ".join(words), to_base64(body)) for words, body in stanzas)
    return _VERSION_LINE + b"".join(lines) + b"---"


def read(source: Source) -> Header:
    """All of it is checked against the limits before any key is used."""
    _check_version(source.peek(len(_VERSION_LINE)))
    text = source.read(_length(source))
    mac_line = text.rindex(b"\n---") + 1
    stanzas: list[Stanza] = []
    at = len(_VERSION_LINE)
    while at < mac_line:
        if len(stanzas) == MOST_STANZAS:
            raise DecryptionError(f"the file's header has over {MOST_STANZAS} recipients, which is the limit")
        stanza, at = _stanza(text, at)
        stanzas.append(stanza)
    if not stanzas:
        raise _damaged("it names no recipient")
    covered, last = text[: mac_line + 3], text[mac_line + 3 : -1]
    if not last.startswith(b" ") or len(mac := from_base64(last[1:])) != _MAC_BYTES:
        raise _damaged("its last line is no MAC")
    return Header(stanzas, covered, mac)


def _check_version(line: bytes) -> None:
    if line == _VERSION_LINE[:-1] + b"\r":
        raise handled_as_text("its line ends were converted")
    if not _VERSION_LINE.startswith(line):
        raise DecryptionError("the file is damaged, or has a version of age's format other than v1")


def _length(source: Source) -> int:
    size = 2048  # holds the header of one recipient, so a live stream is not held up
    while not (end := _END.search(start := source.peek(size))):
        if len(start) < size:
            raise DecryptionError("the file is cut short, inside its header")
        if size == _MOST_BYTES:
            raise DecryptionError(f"the file's header is over {_MOST_BYTES >> 20} MiB, which is the limit")
        size *= 2
    return end.end()


def _stanza(text: bytes, at: int) -> tuple[Stanza, int]:
    """The stanza at `at`, and where the next begins. Its body ends with the first line that is not full."""
    if not (line := _WORDS.match(text, at)):
        raise _damaged("a line in it begins no stanza")
    if line[2] != b"\n":
        raise _damaged(f"a stanza has an empty word, or more than the limit of {_MOST_WORDS}")
    start = at = line.end()
    while (end := text.find(b"\n", at)) - at == _BODY_COLUMNS:
        at = end + 1
    if not 0 <= end - at < _BODY_COLUMNS:
        raise _damaged("a line in it is too long")
    return Stanza(line[1].split(), from_base64(text[start:end].replace(b"\n", b""))), end + 1


def _damaged(why: str) -> DecryptionError:
    return DecryptionError(f"the file's header is damaged: {why}")
