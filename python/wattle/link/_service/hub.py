"""How a channel, an outlet or a task in the background plugs into the service."""

import abc
import os
import threading
from collections import Counter
from collections.abc import Callable

from .._fleet import Fleet
from .._frames import Cause


class Hub:
    """What the parts of one service share. Any thread may use it, and only `wait_for_readings` blocks."""

    def __init__(self, path: str | os.PathLike[str], notify: Callable[[str], None]) -> None:
        self.path = path
        self.notify = notify  # one line for the operator, which must hold no secret
        self.stopping = threading.Event()  # `hub.stopping.wait(seconds)` is a part's way to sleep
        self.ended = threading.Event()  # nothing more will be stored: an outlet catches up, and returns
        self.connected: dict[str, bool] = {}  # by part, for those that can lose their port or broker
        self._news = threading.Condition()
        self._newest = 0
        self._drops: Counter[Cause] = Counter()

    def open_fleet(self) -> Fleet:
        """A connection for the calling thread."""
        return Fleet(self.path, create=False)

    def warn(self, text: str) -> None:
        self.notify(f"warning: {text}")

    def count(self, cause: Cause, number: int = 1) -> None:
        """Something was dropped. It reaches the table `refusals` within seconds."""
        with self._news:
            self._drops[cause] += number

    def take_counts(self) -> Counter[Cause]:
        with self._news:
            drops, self._drops = self._drops, Counter()
        return drops

    def wait_for_readings(self, after: int, seconds: float) -> None:
        """Until this process stores an id above `after`, or has ended. Another's readings wake nobody."""
        with self._news:
            self._news.wait_for(lambda: self._newest > after or self.ended.is_set(), seconds)

    def tell_of_readings(self, newest: int) -> None:
        with self._news:
            self._newest = newest
            self._news.notify_all()

    def end(self) -> None:
        with self._news:
            self.ended.set()
            self._news.notify_all()


class Part(abc.ABC):
    """An exception from any of these methods stops the service, and comes out of its `run`."""

    def open(self, hub: Hub) -> None:  # noqa: B027
        """In the service's thread, before any part runs: take a port, or raise wattle.Error."""

    @abc.abstractmethod
    def run(self, hub: Hub) -> None:
        """In a thread of its own. Return within half a second of `hub.stopping`."""

    def close(self) -> None:  # noqa: B027
        """In the service's thread, if `open` succeeded, once `run` has returned or had its time."""
