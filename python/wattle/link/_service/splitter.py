"""Finds the frames in a stream of bytes, which may be SLIP or lines of hex or base64."""

import base64
import re

from .._frames import MAX_FRAME_BYTES, parse
from .._slip import SlipDecoder

_SLIP_END = b"\xc0"  # occurs in no text
_LONGEST_LINE = 16 * MAX_FRAME_BYTES
_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe \t\r"  # byte order marks
_FROM_URL_ALPHABET = bytes.maketrans(b"-_", b"+/")
_HEX_PUNCTUATION = re.compile(rb"0[xX]|[\s:,-]")


def from_base64(text: bytes) -> bytes:
    """In either alphabet, with or without its padding. Raises ValueError."""
    return base64.b64decode(text.translate(_FROM_URL_ALPHABET) + b"=" * (-len(text) % 4), validate=True)


def _frame_in(line: bytes) -> bytes | None:
    for decode in (lambda text: bytes.fromhex(_HEX_PUNCTUATION.sub(b"", text).decode()), from_base64):
        try:
            frame = decode(line)
        except ValueError:
            continue
        if parse(frame, 0) is not None:
            return frame
    return None


class Splitter:
    """Junk comes out too, for the verifier to count. After one frame in SLIP, text is only chatter."""

    def __init__(self) -> None:
        self._slip = SlipDecoder()
        self._is_slip = False
        self._looks_binary = False  # a delimiter has come since the last frame in text
        self._line = b""

    def feed(self, data: bytes) -> list[bytes]:
        pieces = self._slip.feed(data)
        self._is_slip = self._is_slip or any(parse(piece, 0) for piece in pieces)
        if self._is_slip:
            return pieces
        *lines, rest = (self._line + data).split(b"\n")
        self._line, found, has_text_frame = rest[:_LONGEST_LINE], [], False
        for line in lines:
            self._looks_binary |= _SLIP_END in line
            text = line[:_LONGEST_LINE].replace(b"\0", b"").strip(_MARKS_AND_SPACE)  # UTF-16 reads too
            if (frame := _frame_in(text)) is not None:
                self._looks_binary, has_text_frame = False, True
                found.append(frame)
            elif text and not self._looks_binary:
                found.append(text)
        self._looks_binary |= _SLIP_END in rest
        return found if has_text_frame and not pieces else found + pieces

    def finish(self) -> list[bytes]:
        """What was cut short by the end of the stream."""
        return self.feed(_SLIP_END if self._is_slip or self._looks_binary else b"\n")
