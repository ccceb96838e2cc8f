"""Frames as typed values, and the causes for refusing one. No other module knows where a field lies."""

import enum
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

# The first link
READING = 0x11
FRAGMENT = 0x12
STATUS = 0x1C
IDENTITY = 0x1D

# The node link. The first three have flags, or the top of a piece's number, in their low bits.
UPLINK = 0x80
RENEWAL_PIECE = 0x90
JOIN_PIECE = 0xA0
REPLY = 0xB0
CONFIRMATION = 0xB1
NODE_STATUS = 0xB8
NODE_IDENTITY = 0xB9

_POLL, _ASK, _AWAKE = 1, 2, 4
_PIECE_X = 7

MAX_FRAME_BYTES = 4096
MAX_ID = 2**24 - 1
NODE_OVERHEAD_BYTES = 16
MAX_COMMAND_BYTES = MAX_FRAME_BYTES - 24

BLANK, PROVISIONED, DAMAGED, NO_STORE = range(4)

Radio: TypeAlias = tuple[float | None, float | None]  # RSSI in dBm, and SNR in dB

_JSON = re.compile(rb'(?:\xef\xbb\xbf)?[\s\[]{0,64}\{\s*"')


class Cause(enum.Enum):
    """Why a frame was refused, or anything else dropped. The values are stored, and shown to users."""

    MALFORMED = "malformed"
    BLANK_STORE = "blank store"
    DAMAGED_STORE = "damaged store"
    UNKNOWN_DEVICE = "unknown device"
    REVOKED_DEVICE = "revoked device"
    NO_KEY = "no key"
    OLD_SESSION = "old session"
    BAD_MAC = "bad MAC"
    WRONG_SET = "wrong set"
    BAD_TAG = "bad tag"
    REPLAY = "replay"
    TOO_LATE = "too late"
    NO_ENC = "no enc"
    NO_STORE = "no store"
    BLANK_NODE = "blank node"
    PADDED = "padded"
    CLONED = "cloned"
    BAD_ANNOUNCEMENT = "bad announcement"
    TOO_MANY_JOINS = "too many joins"
    DAMAGED_RECORD = "damaged record"
    NO_ROOM = "no room to wait"
    JSON = "JSON"
    # Before the verifier
    SOCKET_FULL = "socket full"
    QUEUE_FULL = "queue full"
    OVERSIZED = "oversized"
    TOO_DEEP = "nested too deeply"
    BAD_MESSAGE = "bad message"
    NO_PAYLOAD = "no payload"
    # After the database
    REPLY_DROPPED = "reply dropped"
    DOWNLINK_LIMIT = "downlink limit"
    DELETED_UNSENT = "deleted unsent"
    BAD_COMMAND = "bad command"


@dataclass(slots=True)
class Status:
    """What a board says of its store, on a cable."""

    state: int  # BLANK, PROVISIONED, DAMAGED or NO_STORE
    device: int
    is_node: bool


@dataclass(slots=True)
class SealedReading:
    """A reading of the first link."""

    device: int
    session: int
    sequence: int
    header: bytes
    sealed: bytes
    time: float
    radio: Radio


@dataclass(slots=True)
class Fragment:
    """A part of a first-link session's `enc`."""

    device: int
    session: int
    position: int
    data: bytes
    whole: bytes  # the frame, with its MAC
    time: float


@dataclass(slots=True)
class Uplink:
    """A node's reading or poll."""

    device: int
    counter: int  # stage << 8 | sequence
    is_poll: bool
    asks: bool
    awake: bool
    tag: bytes
    whole: bytes
    time: float
    origin: object
    radio: Radio = (None, None)


@dataclass(slots=True)
class Piece:
    """A piece of a node's announcement."""

    device: int | None  # None in a join
    start: int  # the new session's lowest stage
    address: (
        bytes  # names the announcement, as in HPKE's `info`: the type, and the id and start or the handle
    )
    number: int
    x: int  # pieces with the same one hold the same data
    whole: bytes
    time: float
    origin: object


Frame: TypeAlias = Status | SealedReading | Fragment | Uplink | Piece
_Kind = TypeVar("_Kind", bound=Frame)


def number(data: bytes) -> int:
    return int.from_bytes(data, "big")


def piece_xs(pieces: bytes, frame_bytes: int) -> bytes:
    """The x of each of these pieces, which lie one after another."""
    return pieces[_PIECE_X::frame_bytes]


def _status(data: bytes, time: float, origin: object, radio: Radio) -> Status | None:
    if len(data) != 5 or data[1] > NO_STORE:
        return None
    return Status(data[1], number(data[2:]), data[0] == NODE_STATUS)


def _reading(data: bytes, time: float, origin: object, radio: Radio) -> SealedReading:
    return SealedReading(
        number(data[1:4]), number(data[4:7]), number(data[7:10]), data[:10], data[10:], time, radio
    )


def _fragment(data: bytes, time: float, origin: object, radio: Radio) -> Fragment:
    return Fragment(number(data[1:4]), number(data[4:7]), data[7], data[8:-4], data, time)


def _uplink(data: bytes, time: float, origin: object, radio: Radio) -> Uplink | None:
    kind, (device, counter) = data[0], divmod(number(data[1:8]), 1 << 32)
    if counter >> 8 == 0:  # stages count from 1
        return None
    flags = kind & _POLL > 0, kind & _ASK > 0, kind & _AWAKE > 0
    return Uplink(device, counter, *flags, data[-8:], data, time, origin, radio)


def _piece(data: bytes, time: float, origin: object, radio: Radio) -> Piece | None:
    kind, x = data[0] & 0xF0, data[_PIECE_X]
    device, start = (None, 1) if kind == JOIN_PIECE else (number(data[1:4]), number(data[4:7]))
    if start == 0:
        return None
    return Piece(device, start, bytes([kind]) + data[1:7], (data[0] & 0x0F) << 8 | x, x, data, time, origin)


# By first byte: the shortest frame of the type, and its parser.
_TYPES: dict[int, tuple[int, Callable[[bytes, float, object, Radio], Frame | None]]] = {
    READING: (26, _reading),
    FRAGMENT: (13, _fragment),
    STATUS: (5, _status),
    NODE_STATUS: (5, _status),
    **dict.fromkeys(range(UPLINK, UPLINK + 8), (NODE_OVERHEAD_BYTES, _uplink)),
    **dict.fromkeys(range(RENEWAL_PIECE, JOIN_PIECE + 16), (32, _piece)),
}


def parse(data: bytes, time: float, origin: object = None, radio: Radio = (None, None)) -> Frame | None:
    """The frame that arrived at `time`, not yet verified, or None if it is malformed."""
    if not data or data[0] not in _TYPES:
        return None
    shortest, parser = _TYPES[data[0]]
    return parser(data, time, origin, radio) if shortest <= len(data) <= MAX_FRAME_BYTES else None


def unpadded(whole: bytes, kind: type[_Kind]) -> Iterator[_Kind]:
    """What a frame was, if a radio has padded it. It may itself end in the same byte as the padding."""
    if whole.endswith((b"\x00", b"\xff")):
        length = len(whole.rstrip(whole[-1:]))
        for each in range(length, min(length + (5 if kind is Status else 2), len(whole))):
            if isinstance(frame := parse(whole[:each], 0), kind):
                yield frame


def diagnose(data: bytes) -> Cause:
    """Why these bytes are no frame."""
    if _JSON.match(data):
        return Cause.JSON
    return Cause.PADDED if any(unpadded(data, Status)) else Cause.MALFORMED
