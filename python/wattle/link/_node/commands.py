"""The queue of commands. Each function works inside its caller's transaction.

queued --> sent --> done
  |         |        ^
  v         v        |
expired   unconfirmed
"""

import sqlite3

from ... import Error

OPEN = "state IN ('queued', 'sent')"

# A command's state at the time :now. The column catches up when the gateway next looks at the node's queue.
STATE = """CASE WHEN expires <= :now AND state = 'queued' THEN 'expired'
    WHEN expires <= :now AND state = 'sent' THEN 'unconfirmed' ELSE state END"""

_LAST_NUMBER = 2**32 - 1


def queue(sql: sqlite3.Connection, device: int, data: bytes, now: float, expires: float | None) -> int:
    """Returns its id. Numbers follow the clock, so that a restored database does not use one again."""
    (previous,) = sql.execute("SELECT command FROM nodes WHERE id = ?", (device,)).fetchone()
    number = max(previous + 1, int(now))
    if number > _LAST_NUMBER:
        raise Error(f"node {device} has no command number left: is this machine's clock right?")
    sql.execute("UPDATE nodes SET command = ?, has_commands = 1 WHERE id = ?", (number, device))
    row = sql.execute(
        "INSERT INTO commands (device, number, data, state, queued, expires)"
        " VALUES (?, ?, ?, 'queued', ?, ?)",
        (device, number, data, now, expires),
    ).lastrowid
    assert row is not None
    return row


def outstanding(sql: sqlite3.Connection, device: int, now: float) -> tuple[int, bytes] | None:
    """The number and bytes of the one command that is outstanding."""
    values = {"device": device, "now": now}
    sql.execute(
        f"UPDATE commands SET state = {STATE} WHERE device = :device AND {OPEN} AND expires <= :now", values
    )
    row = sql.execute(
        f"SELECT number, data FROM commands WHERE device = ? AND {OPEN} ORDER BY number LIMIT 1",
        (device,),
    ).fetchone()
    if row is None:
        sql.execute("UPDATE nodes SET has_commands = 0 WHERE id = ? AND has_commands", (device,))
        return None
    return row[0], row[1]


def mark_sent(sql: sqlite3.Connection, device: int, number: int, now: float) -> None:
    change = (
        "UPDATE commands SET state = 'sent', sent = ? WHERE device = ? AND number = ? AND state = 'queued'"
    )
    sql.execute(change, (now, device, number))


def acknowledge(sql: sqlite3.Connection, device: int, number: int, now: float) -> None:
    """The node's last command had this number, and it will take no lower one.

    Only after a restore can any other open command lie at or below it. That one may have been carried out,
    so it is not sent again under a new number.
    """
    sql.execute(
        "UPDATE commands SET state = 'done', done = ?"
        " WHERE device = ? AND number = ? AND sent IS NOT NULL AND done IS NULL",
        (now, device, number),
    )
    sql.execute(
        f"UPDATE commands SET state = 'unconfirmed' WHERE device = ? AND number <= ? AND {OPEN}",
        (device, number),
    )
    sql.execute("UPDATE nodes SET command = ? WHERE id = ? AND command < ?", (number, device, number))


def cancel(sql: sqlite3.Connection, device: int, now: float) -> int:
    """End the node's open commands now. Returns how many had not ended by themselves."""
    values = {"device": device, "now": now}
    theirs = f"WHERE device = :device AND {OPEN}"
    count = sql.execute(
        f"UPDATE commands SET expires = :now {theirs} AND (expires IS NULL OR expires > :now)", values
    ).rowcount
    sql.execute(f"UPDATE commands SET state = {STATE} {theirs}", values)
    return count
