"""The values that go into a gateway and come out of a fleet. Times are seconds since 1970."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Arrival:
    """A frame, with what its channel knows of it."""

    frame: bytes
    time: float | None = None  # None: now
    origin: object = None  # whatever the channel needs to send a reply back


# Programs unpack these two, so their fields never change.


class Reading(NamedTuple):
    id: int  # rises with each reading stored
    time: float  # when its frame arrived
    device: int
    name: str | None  # the device's
    session: int
    sequence: int
    data: bytes


class Device(NamedTuple):
    id: int
    name: str | None
    kem: str
    kdf: str
    created: float
    revoked: float | None
    heard: float | None  # when its last reading was stored
    stored: int
    lost: int  # gaps in its sequence numbers; readings after a session's last stored one are not counted
