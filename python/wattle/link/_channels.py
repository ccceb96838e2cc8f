"""Where frames come from. A channel yields all that has arrived, so that a busy gateway commits in groups.

An arrival's `origin` is a function that sends a frame back the way it came, or None if there is no way back.
A reply that cannot be sent at once is dropped, like one lost on the air: the protocol repeats it.
"""

import contextlib
import errno
import functools
import io
import os
import selectors
import socket
import time
from collections.abc import Callable, Generator

import serial

from .. import Error, _system
from . import _slip as slip
from ._frames import MAX_FRAME_BYTES
from ._records import Arrival

Batches = Generator[list[Arrival], None, None]
Notify = Callable[[str], None]

_READ_BYTES = 1 << 16
_MAX_DATAGRAMS = 2048
_DATAGRAM_ROOM = max(MAX_FRAME_BYTES + 1, _system.LEAST_DATAGRAM_ROOM)
_SOCKET_BUFFER_BYTES = 8 << 20
_RECONNECT_SECONDS = 0.5
_REPLY_SECONDS = 0.5  # how long a reply may take, on a system whose ports block


def _arrivals(frames: list[bytes], origin: Callable[[bytes], None] | None) -> list[Arrival]:
    now = time.time()
    return [Arrival(frame, now, origin) for frame in frames]


def from_stream(stream: io.BufferedIOBase) -> Batches:
    decoder = slip.SlipDecoder()
    while data := stream.read1(_READ_BYTES):
        if frames := decoder.feed(data):
            yield _arrivals(frames, None)


def open_serial(
    port: str, baud: int, timeout: float | None = None, write_timeout: float | None = None
) -> serial.Serial:
    try:
        return serial.Serial(port, baud, timeout=timeout, write_timeout=write_timeout, exclusive=True)
    except (OSError, ValueError, OverflowError, _system.TerminalError) as error:
        code = _system.port_errno(port, error)
        if code == errno.EAGAIN:
            raise Error(f"{port}: another program, such as a gateway, has this port") from error
        raise Error(
            f"{port}: {os.strerror(code) if code else f'not a serial port at {baud} baud'}"
        ) from error


def from_serial(port: str, baud: int, notify: Notify) -> Batches:
    """A port that does not open is an error at first, since it may be misspelt. Later it is waited for."""
    line = _listen(port, baud)
    while True:
        decoder, send = slip.SlipDecoder(), functools.partial(_send_on_line, line)
        with line:
            notify(f"listening on {port}")
            with contextlib.suppress(OSError):
                while True:
                    if frames := decoder.feed(_system.read_some(line)):
                        yield _arrivals(frames, send)
        notify(f"{port} is gone; waiting for it")
        line = _reopen(port, baud)


def _send_on_line(line: serial.Serial, frame: bytes) -> None:
    _system.write_or_drop(line, slip.encode(frame))


def _listen(port: str, baud: int) -> serial.Serial:
    return open_serial(port, baud, write_timeout=_REPLY_SECONDS)


def _reopen(port: str, baud: int) -> serial.Serial:
    while True:
        time.sleep(_RECONNECT_SECONDS)
        with contextlib.suppress(Error):
            return _listen(port, baud)


def from_udp(host: str, port: int, notify: Notify) -> Batches:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as udp, selectors.DefaultSelector() as selector:
        udp.setblocking(False)
        selector.register(udp, selectors.EVENT_READ)
        with contextlib.suppress(OSError):  # some systems refuse a size that others cut down
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BUFFER_BYTES)
        try:
            udp.bind((host, port))
        except (OSError, TypeError) as error:
            raise Error(f"cannot listen on UDP {host}:{port}: {getattr(error, 'strerror', error)}") from error
        notify("listening on UDP {}:{}".format(*udp.getsockname()))
        while True:
            selector.select(_system.LONGEST_WAIT)
            batch: list[Arrival] = []
            # Windows tells here of an earlier reply that found nobody.
            with contextlib.suppress(BlockingIOError, ConnectionResetError):
                while len(batch) < _MAX_DATAGRAMS:
                    batch.append(_receive_datagram(udp))
            if batch:
                yield batch


def _receive_datagram(udp: socket.socket) -> Arrival:
    frame, sender = udp.recvfrom(_DATAGRAM_ROOM)

    def send(reply: bytes) -> None:
        with contextlib.suppress(OSError):
            udp.sendto(reply, sender)

    return Arrival(frame[: MAX_FRAME_BYTES + 1], time.time(), send)
