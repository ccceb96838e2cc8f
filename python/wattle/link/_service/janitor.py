"""Work in the background: deleting old readings, and erasing secrets that a query had kept on the disk."""

import contextlib
import time

from ... import InputError
from .._database import Database, LockedError
from .._first import waiting
from .._ledger import Ledger, write_refusals
from .hub import Hub, Part

_ROUND_SECONDS = 1
_MOST_SECONDS_BETWEEN_DELETIONS = 3600
_PAUSE_SECONDS = 0.03  # between transactions, so that frames get their turn
_DEVICES, _READINGS = 2000, 2000  # to a transaction

_LAST_OF_GROUP = "SELECT max(id) FROM (SELECT id FROM devices WHERE id > ? ORDER BY id LIMIT ?)"
_DELETE = """DELETE FROM readings WHERE id IN (
    SELECT readings.id FROM devices CROSS JOIN readings INDEXED BY readings_by_device ON device = devices.id
    WHERE devices.id > ? AND devices.id <= ? AND time < ? AND readings.id <= ? LIMIT ?)"""


class Janitor(Part):
    def __init__(self, retention: float | None) -> None:
        if retention is not None and not retention > 0:
            raise InputError("a retention period must be longer than 0 seconds")
        self._retention = retention
        self._next_deletion = 0.0

    def run(self, hub: Hub) -> None:
        with hub.open_database() as database:
            while True:
                with contextlib.suppress(LockedError):
                    database.erase_log(patience=0)
                    if self._retention is not None and time.monotonic() >= self._next_deletion:
                        _delete_old_readings(hub, database, time.time() - self._retention)
                        self._next_deletion = time.monotonic() + min(
                            self._retention / 10, _MOST_SECONDS_BETWEEN_DELETIONS
                        )
                if hub.stopping.wait(_ROUND_SECONDS):
                    return


def _delete_old_readings(hub: Hub, database: Database, before: float) -> None:
    """It spares what this process has yet to publish."""
    published, after = min(hub.cursors.copy().values(), default=2**63 - 1), 0
    while (last := database.value(_LAST_OF_GROUP, after, _DEVICES)) is not None:
        with database.transaction() as sql:
            if sql.execute(_DELETE, (after, last, before, published, _READINGS)).rowcount < _READINGS:
                after = last
        if hub.stopping.wait(_PAUSE_SECONDS):
            return
    with database.transaction() as sql:
        ledger = Ledger(sql)
        waiting.drop(ledger, "time < ?", before)
        write_refusals(sql, ledger.refused)
