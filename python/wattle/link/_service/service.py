"""Starting the parts, running the store, and stopping all within two seconds."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable

from ... import PrivateKey
from .._database import Database, StorageError
from .._node.joins import DEFAULT_MAX_JOINS
from .._verifier import DEFAULT_WAITING_BYTES, Verifier
from . import unstored
from .hub import TICK_SECONDS, Channel, Hub, Outlet, Part
from .inbox import DEFAULT_QUEUE_BYTES
from .janitor import Janitor
from .notices import Notices
from .store import Store

_LOG = logging.getLogger("wattle")

_CHANNEL_SECONDS = 0.25  # after a stop, for the channels to hand over what they have
_STORE_SECONDS = 0.4  # after a stop, for that to be stored
_OUTLET_SECONDS = 0.3  # and then for the outlets to catch up
_LAST_SECONDS = 0.3  # and then for the other threads to end


class Service:
    """A gateway with its channels and outlets, on a database that exists. Without keys it has no channels.

    `retention` is how many seconds readings are kept. `queue_bytes` bounds the frames in memory.
    `notify` gets a line for each thing that the operator should know. `Gateway` has the other limits.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        keys: Iterable[PrivateKey],
        parts: Iterable[Part],
        *,
        notify: Callable[[str], None] = _LOG.warning,
        retention: float | None = None,
        queue_bytes: int = DEFAULT_QUEUE_BYTES,
        waiting_bytes: int = DEFAULT_WAITING_BYTES,
        max_joins: int = DEFAULT_MAX_JOINS,
    ) -> None:
        self._parts, keys = list(parts), list(keys)
        self._receives = any(isinstance(part, Channel) for part in self._parts)
        self._verifier = Verifier(keys, waiting_bytes, max_joins) if self._receives else None
        if self._receives or retention is not None:
            self._parts.append(Janitor(retention))
        self._notices = Notices(notify)
        self._hub = Hub(path, self._notices.add, queue_bytes)
        self._threads: dict[Part, threading.Thread] = {}
        self._failures: list[BaseException] = []
        self._must_stop = False

    def stop(self) -> None:
        """From any thread, or a signal's handler."""
        self._must_stop = True

    def run(self) -> None:
        """Until `stop`, or the end of every channel's input. A service runs once."""
        hub = self._hub
        with self._notices, hub.open_database() as database, contextlib.ExitStack() as opened:
            for part in self._parts:
                part.open(hub)
                opened.callback(part.close)
            if self._receives:
                unstored.load(hub)
            for part in self._parts:
                self._threads[part] = threading.Thread(target=self._run_part, args=(part,), daemon=True)
                self._threads[part].start()
            try:
                self._serve(database)
            finally:
                for event in (hub.stopping, hub.ended, hub.closed):
                    event.set()
                self._join(Outlet, TICK_SECONDS)  # one may be stuck in a write
                self._join(Part, _LAST_SECONDS, but=Outlet)
        if self._failures:
            raise self._failures[0]

    def _run_part(self, part: Part) -> None:
        try:
            part.run(self._hub)
        except BaseException as error:
            self._failures.append(error)
            self.stop()

    def _any_runs(self, kind: type[object]) -> bool:
        return any(thread.is_alive() for part, thread in self._threads.items() if isinstance(part, kind))

    def _join(self, kind: type[object], seconds: float, but: type[object] | tuple[()] = ()) -> None:
        deadline = time.monotonic() + seconds
        for part, thread in self._threads.items():
            if isinstance(part, kind) and not isinstance(part, but):
                thread.join(max(0, deadline - time.monotonic()))

    def _serve(self, database: Database) -> None:
        hub = self._hub
        store = Store(
            hub, database, self._verifier, [part for part in self._parts if isinstance(part, Outlet)]
        )
        try:
            while not self._must_stop and (not self._receives or self._any_runs(Channel) or hub.inbox):
                store.step()
            if not self._must_stop:
                self._finish_input(store)
            self._drain(store)
        except (StorageError, KeyboardInterrupt) as error:
            self._failures.insert(0, error)
            hub.stopping.set()
            self._join(Channel, _CHANNEL_SECONDS)
        if hub.inbox and (lost := store.set_aside()):
            cause = self._failures[0] if self._failures else f"{database.name}: no file can be made beside it"
            self._failures.insert(0, StorageError(f"{cause}; {lost:,} frames that had arrived are lost"))
        hub.ended.set()
        self._join(Outlet, _OUTLET_SECONDS)
        with contextlib.suppress(StorageError):
            store.step(flush=True)
        store.set_aside()

    def _finish_input(self, store: Store) -> None:
        """The outlets then have all the time that they need."""
        while not (store.step(flush=True, input_ended=True) or self._must_stop):
            pass
        self._hub.ended.set()
        while self._any_runs(Outlet) and not self._must_stop:
            self._join(Outlet, TICK_SECONDS)

    def _drain(self, store: Store) -> None:
        self._hub.stopping.set()
        began = time.monotonic()
        while (spent := time.monotonic() - began) < _STORE_SECONDS and (
            self._hub.inbox or (spent < _CHANNEL_SECONDS and self._any_runs(Channel))
        ):
            store.step()
