"""Where frames come from. A channel yields all that has arrived, so that a busy gateway commits in groups."""

import contextlib
import io
import os
import socket
import termios
import time
from collections.abc import Callable, Iterator

import serial

from .. import Error
from ._frames import MAX_FRAME_BYTES
from ._slip import SlipDecoder

Batches = Iterator[list[bytes]]
Notify = Callable[[str], None]

_READ_BYTES = 1 << 16
_MAX_DATAGRAMS = 2048
_SOCKET_BUFFER_BYTES = 8 << 20
_RECONNECT_SECONDS = 0.5


def from_stream(stream: io.BufferedIOBase) -> Batches:
    decoder = SlipDecoder()
    while data := stream.read1(_READ_BYTES):
        if batch := decoder.feed(data):
            yield batch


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
        notify(f"listening on {port}")
        decoder = SlipDecoder()
        with contextlib.suppress(OSError), line:
            while True:
                if batch := decoder.feed(read_some(line)):
                    yield batch
        notify(f"{port} is gone; waiting for it")
        line = _reopen(port, baud)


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
            udp.setblocking(True)
            batch = [udp.recv(MAX_FRAME_BYTES + 1)]
            udp.setblocking(False)
            with contextlib.suppress(BlockingIOError):
                while len(batch) < _MAX_DATAGRAMS:
                    batch.append(udp.recv(MAX_FRAME_BYTES + 1))
            yield batch
