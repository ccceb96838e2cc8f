"""Rationing replies, where a network allows each device only a few a day."""

import sqlite3

from .._frames import Cause
from .._ledger import Due
from .._node.replies import EMPTY
from .hub import Hub, Route

DEFAULT_DAILY_LIMIT = 10  # The Things Network's fair use

_DAY = 86400
_FRAMES_IN_FLIGHT = 3  # a node takes a reply up to so many frames late, so until then it may be on its way


def ration(hub: Hub, sql: sqlite3.Connection, due: Due, subject: int, now: float) -> bool:
    """Whether the reply may go out, in which case it is entered. Each repeat waits twice as many frames."""
    route = due.frame.origin
    if not isinstance(route, Route) or route.daily_limit is None:
        return True
    sql.execute("DELETE FROM downlinks WHERE device = ? AND abs(time - ?) >= ?", (due.device, now, _DAY))
    query = "SELECT rowid, subject, withheld FROM downlinks WHERE device = ? ORDER BY time"
    today = sql.execute(query, (due.device,)).fetchall()
    if alike := [row for row in today if row[1] == subject]:
        last, _, withheld = alike[-1]
        repeats = 0 if subject == EMPTY else len(alike) - 1
        if withheld < _FRAMES_IN_FLIGHT << repeats:
            sql.execute("UPDATE downlinks SET withheld = withheld + 1 WHERE rowid = ?", (last,))
            return False
    if len(today) >= route.daily_limit:
        hub.count(Cause.DOWNLINK_LIMIT)
        return False
    sql.execute("INSERT INTO downlinks (device, time, subject) VALUES (?, ?, ?)", (due.device, now, subject))
    return True
