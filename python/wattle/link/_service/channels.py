"""The channels on this machine: a stream, a serial port and a UDP socket."""

import contextlib
import functools
import selectors
import socket
import time
from typing import BinaryIO

import serial

from ... import Error, _system
from .. import _slip as slip
from .._frames import MAX_FRAME_BYTES, Cause
from .._records import Arrival
from .._serial import open_serial
from .hub import TICK_SECONDS, Channel, Hub, Route
from .inbox import BATCH_FRAMES
from .splitter import Splitter

_READ_BYTES = 1 << 16
_DATAGRAM_ROOM = max(MAX_FRAME_BYTES + 1, _system.LEAST_DATAGRAM_ROOM)
_SOCKET_BUFFER_BYTES = 8 << 20
_RECONNECT_SECONDS = 0.5
_REPLY_SECONDS = 0.5  # how long a reply may take, on a system whose ports block


def _arrivals(frames: list[bytes], route: Route | None = None) -> list[Arrival]:
    now = time.time()
    return [Arrival(frame[: MAX_FRAME_BYTES + 1], now, route) for frame in frames]


def _offer(hub: Hub, arrivals: list[Arrival]) -> None:
    """For frames that cannot wait where they are."""
    if hub.inbox.is_full:
        hub.count(Cause.QUEUE_FULL, len(arrivals))
    elif arrivals:
        hub.inbox.put(arrivals)


class StreamChannel(Channel):
    """An unbuffered stream, in SLIP or as lines of hex or base64, until its end. It has no way back."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def run(self, hub: Hub) -> None:
        splitter, is_last = Splitter(), False
        while not is_last:
            is_last = hub.stopping.is_set()
            has_room = is_last or hub.inbox.wait_for_room(TICK_SECONDS)
            if not (has_room and _system.await_input(self._stream, 0 if is_last else TICK_SECONDS)):
                continue
            data = self._stream.read(_READ_BYTES)
            if frames := splitter.feed(data) if data else splitter.finish():
                hub.inbox.put(_arrivals(frames))
            is_last |= not data


class SerialChannel(Channel):
    """A port that does not open is an error at first, since it may be misspelt. Later it is waited for."""

    def __init__(self, port: str, baud: int = 115200) -> None:
        self._port, self._baud = port, baud
        self._has_warned = False

    def open(self, hub: Hub) -> None:
        self._line = open_serial(self._port, self._baud, TICK_SECONDS, _REPLY_SECONDS)
        _system.reserve_port(self._line, True)

    def run(self, hub: Hub) -> None:
        while True:
            hub.connected[self._port] = True
            hub.notify(f"listening on {self._port}")
            with contextlib.suppress(OSError):
                self._listen(hub)
                return
            self.close()
            hub.connected[self._port] = False
            hub.notify(f"{self._port} is gone; waiting for it")
            while not self._line.is_open:
                if hub.stopping.wait(_RECONNECT_SECONDS):
                    return
                with contextlib.suppress(Error):
                    self.open(hub)

    def _listen(self, hub: Hub) -> None:
        splitter, is_last = Splitter(), False
        route = Route(functools.partial(_send_on_line, self._line))
        while not is_last:
            is_last = hub.stopping.is_set()
            if (data := _system.read_port(self._line, 0 if is_last else TICK_SECONDS)) is not None:
                _offer(hub, _arrivals(splitter.feed(data), route))
            elif not self._has_warned:
                self._has_warned = True
                hub.warn(f"another program is reading {self._port}, and takes frames away; stop it")

    def close(self) -> None:
        _system.reserve_port(self._line, False)
        self._line.close()


def _send_on_line(line: serial.Serial, frame: bytes) -> bool:
    return _system.write_or_drop(line, slip.encode(frame))


class UdpChannel(Channel):
    """A datagram is one bare frame. A reply goes to its sender."""

    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port
        self._dropped = 0

    def open(self, hub: Hub) -> None:
        try:
            self._socket = socket.socket(
                socket.AF_INET6 if ":" in self._host else socket.AF_INET, socket.SOCK_DGRAM
            )
            with contextlib.ExitStack() as unless_bound:
                unless_bound.enter_context(self._socket)
                self._socket.setblocking(False)
                with contextlib.suppress(OSError):  # some systems refuse a size that others cut down
                    self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BUFFER_BYTES)
                self._socket.bind((self._host, self._port))
                unless_bound.pop_all()
        except (OSError, TypeError) as error:
            cause = getattr(error, "strerror", error)
            raise Error(f"cannot listen on UDP {self._host}:{self._port}: {cause}") from error

    def run(self, hub: Hub) -> None:
        hub.notify("listening on UDP {}:{}".format(*self._socket.getsockname()))
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            while not hub.stopping.is_set():
                selector.select(TICK_SECONDS)
                self._read(hub)
        deadline = time.monotonic() + TICK_SECONDS
        while self._read(hub) and time.monotonic() < deadline:
            pass

    def _read(self, hub: Hub) -> bool:
        """Returns whether more may be waiting."""
        arrivals: list[Arrival] = []
        # Windows tells here of an earlier reply that found nobody.
        with contextlib.suppress(BlockingIOError, ConnectionResetError):
            while len(arrivals) < BATCH_FRAMES:
                frame, sender = self._socket.recvfrom(_DATAGRAM_ROOM)
                route = Route(functools.partial(self._send, sender))
                arrivals.append(Arrival(frame[: MAX_FRAME_BYTES + 1], time.time(), route))
        _offer(hub, arrivals)
        dropped = _system.dropped_datagrams(self._socket)
        hub.count(Cause.SOCKET_FULL, (dropped - self._dropped) % (1 << 32))
        self._dropped = dropped
        return len(arrivals) == BATCH_FRAMES

    def _send(self, address: tuple[str, int], frame: bytes) -> bool:
        try:
            self._socket.sendto(frame, address)
        except OSError:
            return False
        return True

    def close(self) -> None:
        self._socket.close()
