"""Lines for the operator, written by a thread of their own, so that a log that nobody reads stops nothing."""

import contextlib
import queue
import threading
from collections.abc import Callable

_MOST_WAITING = 1000
_LAST_WORDS_SECONDS = 0.3


class Notices:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def add(self, text: str) -> None:
        if self._lines.qsize() < _MOST_WAITING:
            self._lines.put(text)

    def _run(self) -> None:
        while (line := self._lines.get()) is not None:
            with contextlib.suppress(OSError):
                self._write(line)

    def __enter__(self) -> "Notices":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.put(None)
        self._thread.join(_LAST_WORDS_SECONDS)
