"""Frames as typed values, and the causes for refusing one. No other module knows where a field lies."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

READING = 0x11
FRAGMENT = 0x12
STATUS = 0x1C
IDENTITY = 0x1D

MAX_FRAME_BYTES = 4096
MAX_ID = 2**24 - 1

BLANK, PROVISIONED, DAMAGED = range(3)


class Cause(enum.Enum):
    """Why a frame was refused. The values are stored, and shown to users."""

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


@dataclass(slots=True)
class Status:
    """What a board says of its store, on a cable."""

    state: int  # BLANK, PROVISIONED or DAMAGED
    device: int


@dataclass(slots=True)
class SealedReading:
    """A reading of the first link."""

    device: int
    session: int
    sequence: int
    header: bytes
    sealed: bytes
    time: float = field(compare=False)


@dataclass(slots=True)
class Fragment:
    """A part of a first-link session's `enc`."""

    device: int
    session: int
    position: int
    data: bytes
    whole: bytes  # the frame, with its MAC


Frame: TypeAlias = Status | SealedReading | Fragment


def number(data: bytes) -> int:
    return int.from_bytes(data, "big")


def _status(data: bytes, time: float) -> Status | None:
    return Status(data[1], number(data[2:])) if len(data) == 5 and data[1] <= DAMAGED else None


def _reading(data: bytes, time: float) -> SealedReading:
    return SealedReading(number(data[1:4]), number(data[4:7]), number(data[7:10]), data[:10], data[10:], time)


def _fragment(data: bytes, time: float) -> Fragment:
    return Fragment(number(data[1:4]), number(data[4:7]), data[7], data[8:-4], data)


# By first byte: the shortest frame of the type, and its parser.
_TYPES: dict[int, tuple[int, Callable[[bytes, float], Frame | None]]] = {
    READING: (26, _reading),
    FRAGMENT: (13, _fragment),
    STATUS: (5, _status),
}


def parse(data: bytes, time: float) -> Frame | None:
    """The frame that arrived at `time`, not yet verified, or None if it is malformed."""
    if not data or data[0] not in _TYPES:
        return None
    shortest, parser = _TYPES[data[0]]
    return parser(data, time) if shortest <= len(data) <= MAX_FRAME_BYTES else None
