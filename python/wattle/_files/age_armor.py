"""age's armor: a whole file in lines of base64, read and written in constant memory."""

import base64
import re
from collections.abc import Iterable, Iterator

from .._errors import DecryptionError
from .source import Source

__all__ = ["BEGIN", "START", "Unarmored", "armor"]

BEGIN, _END = b"-----BEGIN AGE ENCRYPTED FILE-----", b"-----END AGE ENCRYPTED FILE-----"
_MOST_SPACE = 1024  # bytes, at each end
START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s{0,%d}\n)?%s\r?\n" % (_MOST_SPACE, BEGIN))

_LINE_BYTES = 48
_LINE = re.compile(rb".{1,64}")
_FULL_LINES = re.compile(rb"(?:[A-Za-z0-9+/]{64}\r?\n)*")
_TAIL = re.compile(rb"(?:([A-Za-z0-9+/=]{4,64})\r?\n)?%s(\s*)" % _END)
_BLOCK_BYTES = 1 << 16


def armor(pieces: Iterable[bytes]) -> Iterator[bytes]:
    yield BEGIN + b"\n"
    rest = b""
    for piece in pieces:
        data = rest + piece
        whole = len(data) - len(data) % _LINE_BYTES
        yield _lines(data[:whole])
        rest = data[whole:]
    yield _lines(rest) + _END + b"\n"


def _lines(data: bytes) -> bytes:
    return b"\n".join([*_LINE.findall(base64.b64encode(data)), b""])


class Unarmored:
    """A Reader of the file inside the armor that `source` is at, after the BEGIN line."""

    def __init__(self, source: Source) -> None:
        self._pieces = _decode(source)
        self._ready = b""

    def read(self, size: int, /) -> bytes:
        self._ready = self._ready or next(self._pieces, b"")
        data, self._ready = self._ready[:size], self._ready[size:]
        return data


def _decode(source: Source) -> Iterator[bytes]:
    while (lines := _FULL_LINES.match(source.peek(_BLOCK_BYTES))) and lines.end():
        yield base64.b64decode(source.read(lines.end()))
    text = source.read(_BLOCK_BYTES)
    if not (tail := _TAIL.match(text)):
        if _END not in text and len(text) < len(_END) + 66:  # no more than a last line and the END line
            raise DecryptionError("the armored file is cut short: it has no END line")
        raise _damaged("a line in it is indented, cut, joined to another, or not base64")
    if tail.end() != len(text) or len(tail[2]) > _MOST_SPACE:
        raise DecryptionError("the armored file has other text, or over 1 KiB of space, after its END line")
    digits = tail[1] or b""
    if len(digits) % 4 or not re.fullmatch(rb"[^=]*={0,2}", digits):
        raise _damaged("its last line is not whole base64")
    if base64.b64encode(data := base64.b64decode(digits)) != digits:
        raise _damaged("its last line has stray bits")
    yield data


def _damaged(why: str) -> DecryptionError:
    return DecryptionError(f"the file's armor is damaged: {why}")
