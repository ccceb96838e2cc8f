"""Frames on their way from the channels' threads to the one that stores them, in bounded memory."""

import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from .._records import Arrival

DEFAULT_QUEUE_BYTES = 64 << 20
BATCH_FRAMES = 2048  # share a commit

_FRAME_OVERHEAD = 256  # bytes that Python spends on an arrival, rounded up
_BATCH_BYTES = BATCH_FRAMES * (_FRAME_OVERHEAD + 64)  # fewer long frames: each may cost a decapsulation


class Delivery(NamedTuple):
    arrivals: list[Arrival]
    done: Callable[[], object] | None  # called once they are safe on the disk
    size: int


class Inbox:
    def __init__(self, limit: int) -> None:
        self.is_stalled = False  # nothing can be stored for now
        self._limit = limit
        self._size = 0
        self._deliveries: deque[Delivery] = deque()
        self._change = threading.Condition()

    @property
    def is_full(self) -> bool:
        return self._size >= self._limit

    def put(self, arrivals: list[Arrival], done: Callable[[], object] | None = None) -> None:
        """Look at `is_full` first."""
        size = sum(len(each.frame) for each in arrivals) + _FRAME_OVERHEAD * max(len(arrivals), 1)
        with self._change:
            self._deliveries.append(Delivery(arrivals, done, size))
            self._size += size
            self._change.notify_all()

    def wait_for_room(self, seconds: float) -> bool:
        """For a channel whose frames can wait where they are. It reads far ahead only during a stall."""
        with self._change:
            return self._change.wait_for(
                lambda: not self.is_full and (self.is_stalled or self._size < 3 * _BATCH_BYTES), seconds
            )

    def take(self, seconds: float) -> list[Delivery]:
        """As many of the oldest as should share a commit, or none. Release them, or put them back."""
        batch, size = [], 0
        with self._change:
            self._change.wait_for(lambda: self._deliveries, seconds)
            while self._deliveries and size < _BATCH_BYTES:
                batch.append(self._deliveries.popleft())
                size += batch[-1].size
        return batch

    def release(self, batch: list[Delivery]) -> None:
        """They are safe on the disk."""
        with self._change:
            self._size -= sum(each.size for each in batch)
            self._change.notify_all()
        for delivery in batch:
            if delivery.done is not None:
                delivery.done()

    def put_back(self, batch: list[Delivery]) -> None:
        with self._change:
            self._deliveries.extendleft(reversed(batch))

    def take_all(self) -> list[Delivery]:
        with self._change:
            rest, self._deliveries = list(self._deliveries), deque()
        return rest

    def __bool__(self) -> bool:
        return bool(self._deliveries)
