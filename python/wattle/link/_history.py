"""Stored readings by device and time."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ._database import Database
from ._lines import SELECT_ENTRIES, Entry

_OF_DEVICE = f"{SELECT_ENTRIES} WHERE device = ?"
_PAGE_ROWS = 1000


def latest(database: Database, device: int, count: int) -> list[Entry]:
    """The newest first."""
    query = f"{_OF_DEVICE} ORDER BY time DESC, readings.id DESC LIMIT ?"
    return [*map(Entry._make, database.rows(query, device, count))]


def sample(database: Database, device: int, start: float, most: int) -> tuple[list[Entry], bool]:
    """The readings from `start` on, and whether that is all of them.

    If there are more than `most`, it takes the first in each of so many equal times, and the newest.
    """
    query = f"{_OF_DEVICE} AND time >= ? ORDER BY time, readings.id LIMIT ?"
    entries = [*map(Entry._make, database.rows(query, device, start, most + 1))]
    if len(entries) <= most:
        return entries, True
    newest = latest(database, device, 1) or entries[-1:]
    first, step = entries[0].time, (newest[0].time - entries[0].time) / most
    rows = (row for n in range(most) for row in database.rows(query, device, first + n * step, 1))
    return list(dict.fromkeys([*map(Entry._make, rows), *newest])), False


class Selection(NamedTuple):
    devices: Sequence[int] = ()  # none: all
    start: float = -math.inf
    end: float = math.inf  # the first time that is left out

    def between(
        self, database: Database, after: int, last: int, *, backwards: bool = False
    ) -> Iterator[Entry]:
        """Those with an id above `after` and at most `last`, by id. It holds no snapshot between pages."""
        if self.devices and last - after > _PAGE_ROWS:
            each = (self._of_device(database, device, after, last, backwards) for device in set(self.devices))
            return heapq.merge(*each, reverse=backwards)
        return self._scan(database, after, last, backwards)

    def _scan(self, database: Database, after: int, last: int, backwards: bool) -> Iterator[Entry]:
        query = f"""{SELECT_ENTRIES} WHERE readings.id > ? AND readings.id <= ? AND +time >= ? AND +time < ?
            ORDER BY readings.id {"DESC" if backwards else ""} LIMIT {_PAGE_ROWS}"""
        while entries := [*map(Entry._make, database.rows(query, after, last, self.start, self.end))]:
            yield from (entry for entry in entries if not self.devices or entry.device in self.devices)
            after, last = (after, entries[-1].id - 1) if backwards else (entries[-1].id, last)

    def _of_device(
        self, database: Database, device: int, after: int, last: int, backwards: bool
    ) -> Iterator[Entry]:
        """The index is by time, so its ids are sorted first: 40 bytes of memory for each."""
        query = """SELECT id FROM readings
            WHERE device = ? AND time >= ? AND time < ? AND +id > ? AND +id <= ?"""
        with database.named_errors():
            rows = database.sql.execute(query, (device, self.start, self.end, after, last))
            ids = sorted((row for (row,) in rows), reverse=backwards)
        for at in range(0, len(ids), _PAGE_ROWS):
            listed = ",".join(map(str, ids[at : at + _PAGE_ROWS]))
            rows_of_page = database.rows(f"{SELECT_ENTRIES} WHERE readings.id IN ({listed})")
            yield from sorted(map(Entry._make, rows_of_page), reverse=backwards)
