"""Frames on a serial line: SLIP (RFC 1055), with a delimiter on both sides."""

from ._frames import MAX_FRAME_BYTES

_END = b"\xc0"
_ESCAPE = b"\xdb"
_ESCAPED_END = b"\xdb\xdc"
_ESCAPED_ESCAPE = b"\xdb\xdd"

# A piece cut to this length is still too long for a frame, however many escapes it holds.
_LONGEST_PIECE = 2 * MAX_FRAME_BYTES + 2


def encode(frame: bytes) -> bytes:
    return _END + frame.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(_END, _ESCAPED_END) + _END


class SlipDecoder:
    """Splits a byte stream into frames, in bounded memory."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The frames that `data` completes. Junk between frames comes out too, for the gateway to refuse."""
        *pieces, rest = (self._unfinished + data).split(_END)
        self._unfinished = rest[:_LONGEST_PIECE]
        return [
            piece[:_LONGEST_PIECE].replace(_ESCAPED_END, _END).replace(_ESCAPED_ESCAPE, _ESCAPE)
            for piece in pieces
            if piece
        ]
