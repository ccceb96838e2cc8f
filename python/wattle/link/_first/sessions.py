"""Devices and their confirmed sessions, as one transaction of the gateway reads and changes them."""

import sqlite3
from dataclasses import dataclass, field

from .._frames import Cause, SealedReading, number
from .._identity import PSK_BYTES

KEPT_SESSIONS = 2
WINDOW = 256

_WINDOW_MASK = (1 << WINDOW) - 1
_FIRSTS = 16  # readings whose marks stay for good: a store that forgets its writes begins with them again


def _mark(frame: SealedReading) -> tuple[int, int]:
    """Where a reading's mark is kept, and the mark: a byte of its tag. 0 stands for none."""
    place = frame.sequence if frame.sequence < _FIRSTS else _FIRSTS + (frame.sequence - _FIRSTS) % WINDOW
    return place, frame.sealed[-1] or 1


@dataclass(slots=True)
class Window:
    """A session's replay window: a row of `sessions`. Bit i of `seen` says that `highest` - i is stored."""

    highest: int = 0
    seen: int = 0
    stored: int = 0
    marks: bytes = b""
    heard: float | None = None  # set by a reading that is stored, and only then is it written back

    def objection(self, sequence: int) -> Cause | None:
        age = self.highest - sequence
        if age >= WINDOW:
            return Cause.TOO_LATE
        return Cause.REPLAY if age >= 0 and self.seen >> age & 1 else None

    def had_another(self, frame: SealedReading, objection: Cause) -> bool:
        """Whether a different reading is known to have opened under this one's number."""
        place, mark = _mark(frame)
        is_kept = place < len(self.marks) and (objection is Cause.REPLAY or place < _FIRSTS)
        return is_kept and self.marks[place] not in (0, mark)

    def record(self, frame: SealedReading) -> None:
        sequence, (place, mark) = frame.sequence, _mark(frame)
        self.marks = self.marks[:place].ljust(place, b"\0") + bytes([mark]) + self.marks[place + 1 :]
        if sequence > self.highest:
            self.seen = self.seen << min(sequence - self.highest, WINDOW) & _WINDOW_MASK
            self.highest = sequence
        self.seen |= 1 << self.highest - sequence
        self.stored += 1
        self.heard = max(self.heard or 0, frame.time)


@dataclass(slots=True)
class Account:
    """A device that is accepted, with the windows of its confirmed sessions."""

    id: int
    name: str | None
    kem: str
    kdf: str
    psk: bytes = field(repr=False)
    sessions: dict[int, Window] = field(default_factory=dict)
    heard: float = -1  # set by an authentic frame that is new, and only then is it written back
    skipped: int = 0  # the change in its count of skipped sessions

    def count_skipped(self, newest: int, session: int) -> None:
        """A session has begun. Those before it are skipped, until a reading opens in them."""
        if session > newest:
            self.skipped += session - newest - (newest == 0 or newest in self.sessions)

    def old_sessions(self) -> range:
        """Every session that was confirmed once and is no longer kept lies in this range."""
        return range(min(self.sessions) if len(self.sessions) == KEPT_SESSIONS else 0)


class Accounts:
    """The first link's tables, inside one transaction. Load each device at most once."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._loaded: list[Account] = []
        self._encs: dict[tuple[int, int], bytes] = {}

    def load(self, device_id: int) -> Account | Cause:
        rows = self._sql.execute(
            "SELECT name, kem, kdf, psk, revoked, session, highest, seen, stored, tag_marks"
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
            session, highest, seen, stored, marks = row[5:]
            if session is not None:
                device.sessions[session] = Window(highest, number(seen), stored, marks)
        self._loaded.append(device)
        return device

    def enc(self, device: Account, session: int) -> bytes:
        if (key := (device.id, session)) not in self._encs:
            query = "SELECT enc FROM encs WHERE device = ? AND session = ?"
            self._encs[key] = bytes(self._sql.execute(query, key).fetchone()[0])
        return self._encs[key]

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

    def write_back(self) -> None:
        heard = sorted((each for each in self._loaded if each.heard >= 0), key=lambda each: each.id)
        self._sql.executemany(
            "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    device.id,
                    session,
                    w.highest,
                    w.seen.to_bytes(WINDOW // 8, "big"),
                    w.stored,
                    w.heard,
                    w.marks,
                )
                for device in heard
                for session, w in device.sessions.items()
                if w.heard is not None
            ),
        )
        self._sql.executemany(
            "UPDATE devices SET last_contact = max(coalesce(last_contact, 0), ?),"
            " skipped_sessions = max(skipped_sessions + ?, 0) WHERE id = ?",
            ((device.heard, device.skipped, device.id) for device in heard),
        )
