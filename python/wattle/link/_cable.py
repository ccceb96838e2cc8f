"""The host's side of serial provisioning."""

import contextlib
import time
from collections.abc import Iterator

import serial

from .. import Error
from . import _frames as frames
from . import _slip as slip
from ._channels import open_serial, read_some
from ._identity import Identity, identity_frame

_POLL_SECONDS = 0.1


class Cable:
    """A trusted serial line to one device. `line` has a short timeout."""

    def __init__(self, line: serial.Serial, patience: float) -> None:
        self._line = line
        self._patience = patience
        self._decoder = slip.SlipDecoder()

    def _statuses(self) -> Iterator[tuple[int, int]]:
        """The device's (state, id), as often as it tells them. Its ordinary traffic tells them too."""
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            for data in self._decoder.feed(read_some(self._line)):
                frame = frames.parse(data, time.time())
                if frame is not None:
                    yield (
                        frame.state if isinstance(frame, frames.Status) else frames.PROVISIONED,
                        frame.device,
                    )

    def await_blank(self) -> None:
        port = self._line.port
        for state, device in self._statuses():
            if state == frames.BLANK:
                return
            problem = f"is already device {device}" if state == frames.PROVISIONED else "has a damaged store"
            raise Error(f"{port}: the board {problem}; erase its EEPROM to provision it again")
        raise Error(f"{port}: no answer; the sketch must call provision() on this port, at this baud rate")

    def deliver(self, identity: Identity) -> str:
        """Returns the port's name, once the board has confirmed."""
        port = self._line.port
        message = slip.encode(identity_frame(identity))
        self._line.write(message)
        for state, device in self._statuses():
            if state == frames.BLANK:
                self._line.write(message)
            elif (state, device) == (frames.PROVISIONED, identity.id):
                return str(port)
            else:
                raise Error(f"{port}: the board's store did not keep its identity")
        raise Error(f"{port}: the board did not confirm its identity")


@contextlib.contextmanager
def open_cable(port: str, baud: int, patience: float) -> Iterator[Cable]:
    with open_serial(port, baud, _POLL_SECONDS) as line:
        yield Cable(line, patience)
