"""The outlet to a stream, such as standard output: a line of JSON for each reading."""

import threading
import time
from collections import deque
from typing import BinaryIO

from .._database import Database
from .._frames import Cause
from .._lines import entries, json_lines, last_id
from .hub import TICK_SECONDS, Hub, Outlet

_ATOMIC_BYTES = 4096  # a pipe takes so many whole or not at all, so a stop cuts no line
_STALL_SECONDS = 5


class Printer(Outlet):
    """Writes the readings that this process stores, after those stored already whose id is above `since`."""

    def __init__(self, stream: BinaryIO, since: int | None = None) -> None:
        self._stream = stream
        self._since = since
        self._spans: deque[tuple[int, int]] = deque()  # of ids to print: after the first, up to the second
        self._news = threading.Condition()
        self._printed: int | None = None  # all up to this id
        self._writing_since: float | None = None
        self._has_warned = self._is_broken = False

    def open(self, hub: Hub) -> None:
        self._hub = hub
        with hub.open_database() as database:
            self._history = last_id(database)
        if self._since is not None and self._since < self._history:
            self._spans.append((self._since, self._history))

    def stored(self, first: int, last: int) -> None:
        with self._news:
            joins_on = self._spans and self._spans[-1][1] == first - 1 > self._history
            self._spans.append((self._spans.pop()[0] if joins_on else first - 1, last))
            self._news.notify()
        began = self._writing_since
        if began is not None and time.monotonic() - began >= _STALL_SECONDS and not self._has_warned:
            self._has_warned = True
            self._hub.warn(
                "nothing reads the output. Readings are still stored, and will be printed when it is read"
            )

    def run(self, hub: Hub) -> None:
        with hub.open_database() as database:
            while not hub.closed.is_set():
                with self._news:
                    if not self._spans:
                        if hub.ended.is_set():
                            return
                        self._news.wait(TICK_SECONDS / 2)
                        continue
                    self._printed, last = self._spans.popleft()
                try:
                    self._print(database, self._printed, last)
                except OSError:
                    self._is_broken = True
                    raise

    def _print(self, database: Database, after: int, last: int) -> None:
        missing = last - after
        while after < last:
            with self._hub.turn:
                page = entries(database, after, last)
                lines = json_lines(database, page)
            if not page:
                break
            chunk = b""
            for entry, line in zip(page, lines, strict=True):
                if len(chunk) + len(line) >= _ATOMIC_BYTES:
                    self._write(chunk, after)
                    chunk = b""
                chunk, after = chunk + line + b"\n", entry.id
            self._write(chunk, after)
            missing -= len(page)
            if self._hub.closed.is_set():
                return
        self._printed = None
        if last > self._history:
            self._hub.count(Cause.DELETED_UNSENT, missing)

    def _write(self, chunk: bytes, last: int) -> None:
        self._writing_since = time.monotonic()
        while chunk:
            if (written := self._stream.write(chunk)) is None:  # a full pipe that does not block
                time.sleep(TICK_SECONDS / 10)
            chunk = chunk[written:]
        self._stream.flush()
        self._writing_since, self._printed = None, last

    def close(self) -> None:
        behind = self._printed if self._printed is not None or not self._spans else self._spans[0][0]
        if behind is not None and not self._is_broken:
            self._hub.warn(
                f"some readings are stored but not printed; `wattle gateway --since {behind}` prints them"
            )
