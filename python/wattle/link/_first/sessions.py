"""Devices and their confirmed sessions, as one transaction of the gateway reads and changes them."""

import sqlite3
from dataclasses import dataclass, field

from .._frames import Cause, number
from .._identity import PSK_BYTES

KEPT_SESSIONS = 2
WINDOW = 256

_WINDOW_MASK = (1 << WINDOW) - 1


@dataclass(slots=True)
class Window:
    """A session's replay window: a row of `sessions`. Bit i of `seen` says that `highest` - i is stored."""

    highest: int = 0
    seen: int = 0
    stored: int = 0
    changed: bool = False

    def objection(self, sequence: int) -> Cause | None:
        age = self.highest - sequence
        if age >= WINDOW:
            return Cause.TOO_LATE
        return Cause.REPLAY if age >= 0 and self.seen >> age & 1 else None

    def record(self, sequence: int) -> None:
        if sequence > self.highest:
            self.seen = self.seen << min(sequence - self.highest, WINDOW) & _WINDOW_MASK
            self.highest = sequence
        self.seen |= 1 << self.highest - sequence
        self.stored += 1
        self.changed = True


@dataclass(slots=True)
class Account:
    """A device that is accepted, with the windows of its confirmed sessions."""

    id: int
    name: str | None
    kem: str
    kdf: str
    psk: bytes = field(repr=False)
    sessions: dict[int, Window] = field(default_factory=dict)

    def old_sessions(self) -> range:
        """Every session that was confirmed once and is no longer kept lies in this range."""
        return range(min(self.sessions) if len(self.sessions) == KEPT_SESSIONS else 0)


class Accounts:
    """The first link's tables, inside one transaction. Load each device at most once."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._loaded: list[Account] = []

    def load(self, device_id: int) -> Account | Cause:
        rows = self._sql.execute(
            "SELECT name, kem, kdf, psk, revoked, session, highest, seen, stored"
            " FROM devices LEFT JOIN sessions ON device = id WHERE id = ?",
            (device_id,),
        ).fetchall()
        if not rows:
            return Cause.UNKNOWN_DEVICE
        name, kem, kdf, psk, revoked = rows[0][:5]
        if revoked is None and psk is None:  # a node
            return Cause.UNKNOWN_DEVICE
        if revoked is not None or not isinstance(psk, bytes) or len(psk) != PSK_BYTES:  # C reads that many
            return Cause.REVOKED_DEVICE
        device = Account(device_id, name, kem, kdf, psk)
        for row in rows:
            session, highest, seen, stored = row[5:]
            if session is not None:
                device.sessions[session] = Window(highest, number(seen), stored)
        self._loaded.append(device)
        return device

    def enc(self, device: Account, session: int) -> bytes:
        query = "SELECT enc FROM encs WHERE device = ? AND session = ?"
        return bytes(self._sql.execute(query, (device.id, session)).fetchone()[0])

    def confirm(self, device: Account, session: int, enc: bytes, window: Window) -> int | None:
        """Keep a session in which a reading has opened. Returns the one that it displaces, if any."""
        self._sql.execute("INSERT INTO encs VALUES (?, ?, ?)", (device.id, session, enc))
        device.sessions[session] = window
        if len(device.sessions) <= KEPT_SESSIONS:
            return None
        oldest = min(device.sessions)
        retired = device.sessions.pop(oldest)
        self._sql.execute(
            "UPDATE devices SET past_sent = past_sent + ?, past_stored = past_stored + ? WHERE id = ?",
            (retired.highest + 1, retired.stored, device.id),
        )
        self._sql.execute("DELETE FROM sessions WHERE device = ? AND session = ?", (device.id, oldest))
        self._sql.execute("DELETE FROM encs WHERE device = ? AND session = ?", (device.id, oldest))
        return oldest

    def write_back(self, now: float) -> None:
        """Store the windows that have moved."""
        self._sql.executemany(
            "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, x'')",
            (
                (device.id, session, w.highest, w.seen.to_bytes(WINDOW // 8, "big"), w.stored, now)
                for device in self._loaded
                for session, w in device.sessions.items()
                if w.changed
            ),
        )
