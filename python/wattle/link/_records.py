"""The values that go into a gateway and come out of a fleet. Times are seconds since 1970."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Arrival:
    """A frame, with what its channel knows of it."""

    frame: bytes
    time: float | None = None  # None: now
    origin: object = None  # whatever the channel needs to send a reply back
    rssi: float | None = None  # dBm
    snr: float | None = None  # dB


# Programs unpack these two, so their fields never change.


class Reading(NamedTuple):
    """One stored reading, as a named tuple."""

    id: int  # rises with each reading stored
    time: float  # when its frame arrived
    device: int
    name: str | None  # the device's
    session: int  # for a node, the stage
    sequence: int
    data: bytes


class Device(NamedTuple):
    """A device of either link, as a named tuple."""

    id: int
    name: str | None
    kem: str
    kdf: str
    created: float
    revoked: float | None
    heard: float | None  # its last frame that was authentic and new
    stored: int
    lost: int  # gaps in its sequence numbers; readings after a session's last stored one are not counted


@dataclass(frozen=True)
class Health:
    """What else is known of a device. All but `cloned` is about the first link."""

    device: Device
    cloned: float | None  # when two different frames first came under one counter
    skipped_sessions: int  # before its newest, in which no reading has opened
    fragments: int | None  # of its newest session, while no reading has opened in that,
    fragments_needed: int | None  # and how many its `enc` has
    waiting: int  # readings that wait for an `enc`


@dataclass(frozen=True)
class Reply:
    """A frame for a node. Send it at once, the way that the node's own came."""

    frame: bytes
    device: int
    answers: bytes  # the node's frame
    origin: object  # of that frame's Arrival


@dataclass(frozen=True)
class Node:
    """A node, as `wattle node show` prints it."""

    id: int
    name: str | None
    kem: str
    kdf: str
    created: float
    revoked: float | None
    heard: float | None  # its last frame that was authentic and new
    stored: int
    lost: int  # frames that the gaps in its counters show, polls among them
    stage: int  # the highest heard
    open_commands: int  # queued or sent
    renewed: float | None  # when its last renewal took effect
    pieces: int | None  # of a renewal that is being collected,
    pieces_needed: int | None  # and how many that takes
    confirming: bool  # a renewal has been decoded, but the node has not used it yet
    cloned: float | None  # when two different frames first came under one counter
    key: str | None  # the fingerprint of the gateway's key that opens its secrets
    firmware_key: str | None  # and of the one to which it has joined or renewed


@dataclass(frozen=True)
class Join:
    """A node that wants to join. It has a code once enough pieces have arrived."""

    code: str | None
    heard: float
    pieces: int | None
    pieces_needed: int | None


@dataclass(frozen=True)
class Command:
    """A command for a node, and how far it has come."""

    id: int
    device: int
    number: int  # as the node knows it
    data: bytes
    state: str  # "queued", "sent", "done", "expired" (never sent) or "unconfirmed"
    queued: float
    expires: float | None
    sent: float | None  # for the first time
    done: float | None
