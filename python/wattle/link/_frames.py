"""The layout of frames, as docs/protocol.md gives it, and the causes for refusing one."""

import enum

READING = 0x11
FRAGMENT = 0x12
STATUS = 0x1C
IDENTITY = 0x1D

MAX_FRAME_BYTES = 4096
MAX_ID = 2**24 - 1

ID = slice(1, 4)
SESSION = slice(4, 7)

SEQUENCE = slice(7, 10)
READING_HEADER_BYTES = 10

FRAGMENT_NUMBER = 7
FRAGMENT_DATA = slice(8, -4)

# The shortest frame of each type that carries a device's traffic.
SHORTEST = {READING: 26, FRAGMENT: 13}

STATUS_BYTES = 5
STATUS_ID = slice(2, 5)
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


def number(field: bytes) -> int:
    return int.from_bytes(field, "big")


def session_info(device: int, session: int) -> bytes:
    """HPKE's `info` for a session."""
    return b"wattle-link\x01" + device.to_bytes(3, "big") + session.to_bytes(3, "big")


def store_state(frame: bytes) -> int | None:
    """BLANK, PROVISIONED or DAMAGED for a status frame, and None for any other."""
    if len(frame) == STATUS_BYTES and frame[0] == STATUS and frame[1] <= DAMAGED:
        return frame[1]
    return None


def carries_traffic(frame: bytes) -> bool:
    """Whether this has the shape of a reading or a fragment."""
    return bool(frame) and frame[0] in SHORTEST and SHORTEST[frame[0]] <= len(frame) <= MAX_FRAME_BYTES
