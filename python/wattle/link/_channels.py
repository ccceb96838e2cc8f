"""Where frames come from. A channel yields all that has arrived, so that a busy gateway commits in groups.

An arrival's `origin` is a function that sends a frame back the way it came, or None if there is no way back.
A reply that cannot be sent at once is dropped, like one lost on the air: the protocol repeats it.
"""

import contextlib
import functools
import io
import os
import socket
import termios
import time
from collections.abc import Callable, Generator

import serial

from .. import Error
from . import _slip as slip
from ._frames import MAX_FRAME_BYTES
from ._records import Arrival

Batches = Generator[list[Arrival], None, None]
Notify = Callable[[str], None]

_READ_BYTES = 1 << 16
_MAX_DATAGRAMS = 2048
_SOCKET_BUFFER_BYTES = 8 << 20
_RECONNECT_SECONDS = 0.5


def _arrivals(frames: list[bytes], origin: Callable[[bytes], None] | None) -> list[Arrival]:
    now = time.time()
    return [Arrival(frame, now, origin) for frame in frames]


def from_stream(stream: io.BufferedIOBase) -> Batches:
    decoder = slip.SlipDecoder()
    while data := stream.read1(_READ_BYTES):
        if frames := decoder.feed(data):
            yield _arrivals(frames, None)


def open_serial(port: str, baud: int, timeout: float | None = None) -> serial.Serial:
    try:
        return serial.Serial(port, baud, timeout=timeout, exclusive=True)
    except (OSError, ValueError, OverflowError, termios.error) as error:
        if "lock" in str(error).partition(port)[0]:
            raise Error(f"{port}: another program, such as a gateway, has this port") from error
        code = getattr(error, "errno", None)
        raise Error(
            f"{port}: {os.strerror(code) if code else f'not a serial port at {baud} baud'}"
        ) from error


def read_some(line: serial.Serial) -> bytes:
    """Wait for a byte, then take all that has arrived."""
    return line.read(max(1, line.in_waiting))


def from_serial(port: str, baud: int, notify: Notify) -> Batches:
    """A port that does not open is an error at first, since it may be misspelt. Later it is waited for."""
    line = open_serial(port, baud)
    while True:
        decoder, send = slip.SlipDecoder(), functools.partial(_send_on_line, line)
        with line:
            notify(f"listening on {port}")
            with contextlib.suppress(OSError):
                while True:
                    if frames := decoder.feed(read_some(line)):
                        yield _arrivals(frames, send)
        notify(f"{port} is gone; waiting for it")
        line = _reopen(port, baud)


def _send_on_line(line: serial.Serial, frame: bytes) -> None:
    with contextlib.suppress(OSError):  # the port does not block, so a board that never reads stalls nothing
        os.write(line.fileno(), slip.encode(frame))


def _reopen(port: str, baud: int) -> serial.Serial:
    while True:
        time.sleep(_RECONNECT_SECONDS)
        with contextlib.suppress(Error):
            return open_serial(port, baud)


def from_udp(host: str, port: int, notify: Notify) -> Batches:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM) as udp:
        with contextlib.suppress(OSError):  # some systems refuse a size that others cut down
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BUFFER_BYTES)
        try:
            udp.bind((host, port))
        except (OSError, TypeError) as error:
            raise Error(f"cannot listen on UDP {host}:{port}: {getattr(error, 'strerror', error)}") from error
        notify("listening on UDP {}:{}".format(*udp.getsockname()))
        while True:
            batch = [_receive_datagram(udp, 0)]
            with contextlib.suppress(BlockingIOError):
                while len(batch) < _MAX_DATAGRAMS:
                    batch.append(_receive_datagram(udp, socket.MSG_DONTWAIT))
            yield batch


def _receive_datagram(udp: socket.socket, flags: int) -> Arrival:
    frame, sender = udp.recvfrom(MAX_FRAME_BYTES + 1, flags)

    def send(reply: bytes) -> None:
        with contextlib.suppress(OSError):
            udp.sendto(reply, socket.MSG_DONTWAIT, sender)

    return Arrival(frame, time.time(), send)
