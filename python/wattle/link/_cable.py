"""The host's side of provisioning by cable, for both links."""

import contextlib
import time
from collections.abc import Iterator

import serial

from .. import Error
from .._system import read_some
from . import _frames as frames
from . import _slip as slip
from ._frames import Piece, Status, Uplink
from ._identity import Identity, identity_frame
from ._node.identity import NewNode
from ._serial import open_serial

_POLL_SECONDS = 0.1

_NO_STORE = (
    "this board has no store. Wattle has none built in for its chip, or the one that the sketch gives is too"
    " small: see docs/how-to/arduino.md"
)


def _status_in(frame: frames.Frame | None) -> Status | None:
    """A board's ordinary traffic tells its status too."""
    if frame is None or isinstance(frame, Status):
        return frame
    if frame.device is None:  # it is joining
        return None
    return Status(frames.PROVISIONED, frame.device, isinstance(frame, Uplink | Piece))


class Cable:
    """A trusted serial line to one board. `line` has a short timeout."""

    def __init__(self, line: serial.Serial, patience: float) -> None:
        self._line = line
        self._port = str(line.port)
        self._patience = patience
        self._decoder = slip.SlipDecoder()

    def _statuses(self) -> Iterator[Status]:
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            for data in self._decoder.feed(read_some(self._line)):
                if (status := _status_in(frames.parse(data, time.time()))) is not None:
                    yield status

    def await_blank(self, *, node: bool) -> None:
        for status in self._statuses():
            if status.state == frames.NO_STORE:
                raise Error(f"{self._port}: {_NO_STORE}")
            if status.state != frames.BLANK:
                known = f"is already {'node' if status.is_node else 'device'} {status.device}"
                problem = known if status.state == frames.PROVISIONED else "has a damaged store"
                raise Error(f"{self._port}: the board {problem}; erase its EEPROM to provision it again")
            if status.is_node != node:
                link, command = ("node", "node") if status.is_node else ("first", "provision")
                raise Error(f"{self._port}: the sketch uses the {link} link; run `wattle {command} add`")
            return
        raise Error(
            f"{self._port}: no answer; the sketch must call provision() on this port, at this baud rate"
        )

    def deliver(self, identity: Identity | NewNode) -> str:
        """Returns the port's name, once the board has confirmed."""
        message = slip.encode(
            identity.identity if isinstance(identity, NewNode) else identity_frame(identity)
        )
        self._line.write(message)
        for status in self._statuses():
            if status.state == frames.BLANK:
                self._line.write(message)
            elif (status.state, status.device) == (frames.PROVISIONED, identity.id):
                return self._port
            else:
                raise Error(f"{self._port}: the board's store did not keep its identity")
        raise Error(f"{self._port}: the board did not confirm its identity")


@contextlib.contextmanager
def open_cable(port: str, baud: int, patience: float) -> Iterator[Cable]:
    with open_serial(port, baud, _POLL_SECONDS) as line:
        yield Cable(line, patience)
