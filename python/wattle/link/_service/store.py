"""The service's one loop that writes: from the inbox, through the verifier, into the database."""

import functools
import time
from collections import Counter
from collections.abc import Sequence
from typing import cast

from .._database import Database, LockedError
from .._first import waiting
from .._frames import Cause
from .._ledger import Ledger, write_refusals
from .._node.replies import Outbox
from .._records import Arrival
from .._verifier import Verifier, parse_all
from . import downlinks, unstored
from .advice import Advisor
from .hub import TICK_SECONDS, Hub, Outlet, Route

_GATHER_SECONDS = 5  # counts and cursors wait this long for a commit that is needed anyway
_LOCK_WARNING_SECONDS = 2


class Store:
    def __init__(
        self, hub: Hub, database: Database, verifier: Verifier | None, outlets: Sequence[Outlet]
    ) -> None:
        self._hub, self._database, self._verifier, self._outlets = hub, database, verifier, outlets
        self._outbox = Outbox(database)
        self._advisor = Advisor(hub)
        self._counts: Counter[Cause] = Counter()  # not written yet
        self._cursors: dict[str, int] = {}  # as written
        self._written = time.monotonic()
        self._locked_since: float | None = None
        self._has_warned = False

    def step(self, *, flush: bool = False, input_ended: bool = False) -> bool:
        """Store what has arrived. Returns False if another program has the write lock."""
        batch = self._hub.inbox.take(0 if flush else TICK_SECONDS)
        self._gather(self._hub.take_counts())
        flush |= time.monotonic() - self._written >= _GATHER_SECONDS
        try:
            try:
                if batch or input_ended or (flush and (self._counts or self._cursors != self._hub.cursors)):
                    self._commit(
                        [each for delivery in batch for each in delivery.arrivals], flush, input_ended
                    )
            except BaseException:
                self._hub.inbox.put_back(batch)
                raise
            self._hub.inbox.release(batch)
            self._reply()
        except LockedError:
            self._note_lock()
            return False
        self._note_no_lock()
        return True

    def _commit(self, arrivals: list[Arrival], flush: bool, input_ended: bool) -> None:
        """A transaction that changes nothing writes nothing, so junk costs the disk only its counts."""
        with self._hub.turn:  # outside the transaction, which gives other writers their chance
            frames = parse_all(arrivals)
        with self._database.transaction() as sql:
            ledger, before, cursors = Ledger(sql), sql.total_changes, self._hub.cursors.copy()
            if self._verifier is not None:
                with self._hub.turn:
                    self._verifier.take(ledger, frames)
            if input_ended:
                waiting.count_as_lost(ledger)
            if flush := flush or sql.total_changes != before:
                write_refusals(sql, self._counts)
                write_refusals(sql, ledger.refused)
                sql.executemany("REPLACE INTO cursors VALUES (?, ?)", cursors.items() - self._cursors.items())
        self._outbox.add([due for due in ledger.due if due.frame.origin is not None])
        if ledger.readings:
            for outlet in self._outlets:
                outlet.stored(ledger.readings[0].id, ledger.readings[-1].id)
        self._gather(ledger.refused)
        self._advisor.tell_of(ledger)
        if flush:
            self._counts, self._cursors, self._written = Counter(), cursors, time.monotonic()

    def _gather(self, counts: Counter[Cause]) -> None:
        self._counts += counts
        self._advisor.advise(+counts)

    def _reply(self) -> None:
        for reply in self._outbox.take(functools.partial(downlinks.ration, self._hub)):
            if not cast(Route, reply.origin).send(reply.frame):
                self._hub.count(Cause.REPLY_DROPPED)

    def _note_lock(self) -> None:
        self._hub.inbox.is_stalled = True
        self._locked_since = self._locked_since or time.monotonic()
        if not self._has_warned and time.monotonic() - self._locked_since >= _LOCK_WARNING_SECONDS:
            self._has_warned = True
            self._hub.warn(
                f"{self._database.name} is locked: another program is writing to it. Frames wait for it"
            )

    def _note_no_lock(self) -> None:
        if self._has_warned:
            self._hub.notify(f"{self._database.name} is free again")
        self._hub.inbox.is_stalled, self._locked_since, self._has_warned = False, None, False

    def set_aside(self) -> int:
        """At the very end, keep in a file what is not in the database. Returns how many frames are lost."""
        rest, counts = self._hub.inbox.take_all(), self._counts + self._hub.take_counts()
        arrivals = [each for delivery in rest for each in delivery.arrivals]
        if arrivals or counts:
            try:
                name = unstored.save(self._hub, arrivals, counts)
            except OSError:
                return len(arrivals)
            if arrivals:
                self._hub.warn(
                    f"{len(arrivals):,} frames are not stored yet; they wait in {name} for the next start"
                )
        self._counts = Counter()
        self._hub.inbox.release(rest)
        return 0
