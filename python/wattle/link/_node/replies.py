"""The replies that frames have earned. They are sealed only when a channel asks for them."""

import os
import sqlite3
import time
from collections.abc import Callable

from .._database import Database
from .._frames import CONFIRMATION, REPLY, Piece
from .._ledger import Due
from .._records import Reply
from . import commands, crypto

MAX_DUE = 1 << 16  # for a program that never asks

_RANDOM_BYTES = 7


CONFIRMING, EMPTY = -1, 0  # what a reply is about, if not a command's number

# Whether a reply about this subject may go out at this time.
Ration = Callable[[sqlite3.Connection, Due, int, float], bool]


class Outbox:
    """For each node, the latest reply and the latest confirmation that are due."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._due: dict[tuple[int, type], Due] = {}

    def add(self, earned: list[Due]) -> None:
        for due in earned:
            key = due.device, type(due.frame)
            if (earlier := self._due.pop(key, None)) is not None:
                due.asked |= earlier.asked
            self._due[key] = due
        for key in list(self._due)[:-MAX_DUE] if len(self._due) > MAX_DUE else ():
            del self._due[key]

    def take(self, ration: Ration = lambda *_: True) -> list[Reply]:
        """A command is durably marked as sent before anyone can send it."""
        if not self._due:
            return []
        with self._database.transaction() as sql:
            now = time.time()
            sealed = [(due, _seal(sql, due, now, ration)) for due in self._due.values()]
        self._due = {}
        return [Reply(frame, due.device, due.frame.whole, due.frame.origin) for due, frame in sealed if frame]


def _seal(sql: sqlite3.Connection, due: Due, now: float, ration: Ration) -> bytes | None:
    if (
        sql.execute("SELECT 1 FROM devices WHERE id = ? AND revoked IS NULL", (due.device,)).fetchone()
        is None
    ):
        return None
    if isinstance(due.frame, Piece):
        if not ration(sql, due, CONFIRMING, now):
            return None
        counter = due.frame.start - 1 << 8 | due.frame.x
        return crypto.seal_reply(due.root, _header(CONFIRMATION, counter, due.device), b"")
    number, data = commands.outstanding(sql, due.device, now) or (EMPTY, b"")
    if not (data or due.asked) or not ration(sql, due, number, now):
        return None
    commands.mark_sent(sql, due.device, number, now)
    return crypto.seal_reply(due.root, _header(REPLY, due.frame.counter, number), data)


def _header(kind: int, counter: int, number: int) -> bytes:
    """It is the nonce too. The random bytes keep a restored database from repeating one."""
    return bytes([kind]) + counter.to_bytes(4, "big") + os.urandom(_RANDOM_BYTES) + number.to_bytes(4, "big")
