"""How a channel, an outlet or a task in the background plugs into the service."""

import abc
import contextlib
import os
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from .._database import Database
from .._fleet import Fleet, database_of
from .._frames import Cause
from .inbox import DEFAULT_QUEUE_BYTES, Inbox

TICK_SECONDS = 0.1  # the longest that a thread waits before it looks whether to stop


@dataclass(slots=True)
class Route:
    """The way back to a node: the `origin` of an arrival, unless that is None."""

    send: Callable[[bytes], bool]  # never blocks; False if the reply was dropped, as if lost on the air
    daily_limit: int | None = None  # of downlinks for each node, where the network has one


class Hub:
    """What the parts of one service share. Any thread may use it."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        notify: Callable[[str], None],
        queue_bytes: int = DEFAULT_QUEUE_BYTES,
    ) -> None:
        self.path = path
        self.notify = notify  # one line for the operator, which must hold no secret; it never blocks
        self.inbox = Inbox(queue_bytes)
        self.stopping = threading.Event()  # `hub.stopping.wait(seconds)` is a part's way to sleep
        self.ended = threading.Event()  # nothing more is stored; when the input ends, this one comes first
        self.closed = threading.Event()  # the outlets have had their time to catch up
        self.connected: dict[str, bool] = {}  # by part, for those that can lose their port or broker
        self.cursors: dict[str, int] = {}  # by outlet, the last reading that it has delivered
        # Held for each stretch of computing, and never while waiting. SQLite, sockets and our C all let go of
        # the GIL at each call, and threads that hand it to and fro so often lose a third of their speed.
        self.turn = threading.Lock()
        self._lock = threading.Lock()
        self._drops: Counter[Cause] = Counter()

    def open_database(self) -> "contextlib.closing[Database]":
        """A connection for the calling thread, which soon gives up on the write lock."""
        database = Database(self.path, create=False)
        database.patience = TICK_SECONDS
        return contextlib.closing(database)

    def open_fleet(self) -> Fleet:
        """Likewise."""
        fleet = Fleet(self.path, create=False)
        database_of(fleet).patience = TICK_SECONDS
        return fleet

    def warn(self, text: str) -> None:
        self.notify(f"warning: {text}")

    def count(self, cause: Cause, number: int = 1) -> None:
        """Something was dropped. It reaches the table `refusals` within seconds, as `cursors` do theirs."""
        if number:
            with self._lock:
                self._drops[cause] += number

    def take_counts(self) -> Counter[Cause]:
        with self._lock:
            drops, self._drops = self._drops, Counter()
        return drops


class Part(abc.ABC):
    """An exception from any of these methods stops the service, and comes out of its `run`."""

    def open(self, hub: Hub) -> None:  # noqa: B027
        """In the service's thread, before any part runs: take a port, or raise wattle.Error."""

    @abc.abstractmethod
    def run(self, hub: Hub) -> None:
        """In a thread of its own. Return soon after `hub.stopping`."""

    def close(self) -> None:  # noqa: B027
        """In the service's thread, if `open` succeeded, once `run` has returned or had its time."""


class Channel(Part):
    """Puts frames into `hub.inbox`. The input has ended when every channel's `run` has returned."""


class Outlet(Part):
    """Follows the database. Its `run` returns once it has caught up after `hub.ended`, or at `hub.closed`."""

    @abc.abstractmethod
    def stored(self, first: int, last: int) -> None:
        """In the service's thread, which it must not hold up: this process has stored these readings."""
