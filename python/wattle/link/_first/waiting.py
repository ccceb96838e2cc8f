"""What the database keeps for sessions that no reading has confirmed yet, inside one transaction.

Fragments are authentic, so only newer ones of the same device displace them. A waiting reading cannot be
verified, and so ranks by what the authentic frames say of its session.
"""

import enum
import sqlite3
import struct
from dataclasses import dataclass

from .._frames import Cause, SealedReading, parse
from .._ledger import Ledger

MAX_SESSIONS = 4  # of a device, whose `enc` is being collected
MAX_READINGS = 256  # of a session
READING_OVERHEAD = 320  # bytes that a reading is charged beyond its frame

_MAX_UNSEEN_SESSIONS = 256  # a session that is further ahead of the newest is probably forged
_LENGTH = struct.Struct(">H")


class Standing(enum.IntEnum):
    """Of a session. When readings must go, the lowest go first."""

    DOUBTFUL = 0  # no authentic frame points to it
    DEAD = 1  # the device has started a later one
    NEXT = 2  # it may be under way, with all of its fragments lost
    LIVE = 3


def _standing(session: int, newest: int, has_fragments: bool) -> Standing:
    if has_fragments:
        return Standing.LIVE if session == newest else Standing.DEAD
    return Standing.NEXT if newest < session <= newest + _MAX_UNSEEN_SESSIONS else Standing.DOUBTFUL


@dataclass(slots=True)
class Start:
    """A session's authentic fragments, in the order of their arrival: a row of `starts`."""

    needed: int = 0
    positions: bytes = b""
    lengths: bytes = b""
    data: bytes = b""
    changed: bool = False

    def fragments(self) -> dict[int, bytes]:
        found, at = {}, 0
        for position, (length,) in zip(self.positions, _LENGTH.iter_unpack(self.lengths), strict=True):
            found[position] = self.data[at : at + length]
            at += length
        return found

    def add(self, position: int, data: bytes, enc_bytes: int) -> bytes | None:
        """Returns the fragment that had this position before.

        The later one replaces it, so that a lucky forgery lasts only until the next pass.
        """
        earlier = None
        if position in self.positions:
            others = self.fragments()
            if (earlier := others.pop(position)) == data:
                return earlier
            self.positions, self.data = bytes(others), b"".join(others.values())
            self.lengths = b"".join(_LENGTH.pack(len(each)) for each in others.values())
        self.positions += bytes([position])
        self.lengths += _LENGTH.pack(len(data))
        self.data += data
        needed = -(-enc_bytes // len(data))  # too many for the last fragment, which is shorter
        self.needed = min(self.needed or needed, needed)
        self.changed = True
        return earlier

    def fits(self, position: int, length: int, enc_bytes: int) -> bool:
        """Whether such a fragment could belong to an `enc` of this size, as far as fragment 0 tells."""
        if (place := self.positions.find(0)) < 0:
            return True
        (first,) = _LENGTH.unpack_from(self.lengths, _LENGTH.size * place)
        return bool(length == min(first, enc_bytes - position * first))

    def enc(self, enc_bytes: int) -> bytes | None:
        """The session's `enc`, if every fragment of it is here."""
        if len(self.data) < enc_bytes:
            return None
        held, enc = self.fragments(), b""
        for position in range(len(held)):
            if len(enc) >= enc_bytes or position not in held:
                break
            enc += held[position]
        return enc if len(enc) == enc_bytes else None


class Backlog:
    """One device's starts, and its readings that cannot be verified without them."""

    def __init__(self, ledger: Ledger, device: int) -> None:
        self._ledger, self._sql, self._device = ledger, ledger.sql, device
        query = "SELECT session, needed, positions, lengths, data FROM starts WHERE device = ?"
        self.starts = {row[0]: Start(*row[1:]) for row in self._sql.execute(query, (device,))}
        self._in_table = set(self.starts)
        self._counts: dict[int, int] | None = None

    def _readings(self) -> dict[int, int]:
        """How many wait in each session. The one that has waited longest comes first."""
        if self._counts is None:
            query = "SELECT session, count(*) FROM waiting WHERE device = ? GROUP BY session ORDER BY min(id)"
            self._counts = dict(self._sql.execute(query, (self._device,)))
        return self._counts

    def start(self, session: int) -> Start | None:
        """The session's, which may be new; or None if enough later ones are being collected."""
        if session not in self.starts:
            self.starts[session] = Start()
            if len(self.starts) > MAX_SESSIONS:
                self.abandon(range(min(self.starts), min(self.starts) + 1))
        return self.starts.get(session)

    def add_reading(self, frame: SealedReading, newest: int) -> Cause | None:
        """`newest` is the highest session that an authentic frame has named."""
        session, counts, whole = frame.session, self._readings(), frame.header + frame.sealed
        query = "SELECT 1 FROM waiting WHERE device = ? AND session = ? AND frame = ?"
        if session in counts and self._sql.execute(query, (self._device, session, whole)).fetchone():
            return Cause.REPLAY
        self._sql.execute(
            "INSERT INTO waiting (device, session, time, rssi, snr, frame) VALUES (?, ?, ?, ?, ?, ?)",
            (self._device, session, frame.time, *frame.radio, whole),
        )
        counts[session] = counts.get(session, 0) + 1
        if counts[session] > MAX_READINGS:
            self._drop_oldest(session)
        elif (total := sum(counts.values())) > MAX_READINGS:
            standings = {each: _standing(each, newest, each in self.starts) for each in counts}
            lowest = min(standings, key=standings.__getitem__)
            if standings[lowest] is Standing.DOUBTFUL or total > 2 * MAX_READINGS:
                self._drop_oldest(lowest)
        return None

    def _drop_oldest(self, session: int) -> None:
        oldest = "id = (SELECT min(id) FROM waiting WHERE device = ? AND session = ?)"
        drop(self._ledger, oldest, self._device, session)
        counts = self._readings()
        counts[session] -= 1
        if not counts[session]:
            del counts[session]

    def take_readings(self, session: int) -> list[SealedReading]:
        """Remove the session's, and return them in order of sequence number."""
        if not self._readings().pop(session, 0):
            return []
        theirs, values = "FROM waiting WHERE device = ? AND session = ?", (self._device, session)
        rows = self._sql.execute(f"SELECT frame, time, rssi, snr, counted {theirs} ORDER BY frame", values)
        frames = []
        for whole, time, rssi, snr, counted in rows.fetchall():
            self._ledger.refused[Cause.NO_ENC] -= counted
            if isinstance(frame := parse(whole, time, None, (rssi, snr)), SealedReading):
                frames.append(frame)
        self._sql.execute(f"DELETE {theirs}", values)
        return frames

    def abandon(self, sessions: range) -> None:
        """Forget the fragments of these sessions, and count their readings as lost for want of `enc`."""
        for session in [each for each in self.starts if each in sessions]:
            del self.starts[session]
        for session in [each for each in self._readings() if each in sessions]:
            del self._readings()[session]
            drop(self._ledger, "device = ? AND session = ?", self._device, session)

    def gone(self) -> list[tuple[int, int]]:
        return [(self._device, session) for session in self._in_table if session not in self.starts]


def write_back(sql: sqlite3.Connection, backlogs: dict[int, Backlog]) -> None:
    sql.executemany(
        "DELETE FROM starts WHERE device = ? AND session = ?",
        (row for backlog in backlogs.values() for row in backlog.gone()),
    )
    sql.executemany(
        "INSERT INTO starts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (device, session) DO UPDATE SET"
        " needed = excluded.needed, positions = excluded.positions, lengths = excluded.lengths,"
        " data = excluded.data",
        (
            (device, session, start.needed, start.positions, start.lengths, start.data)
            for device in sorted(backlogs)
            for session, start in backlogs[device].starts.items()
            if start.changed
        ),
    )


def drop(ledger: Ledger, condition: str, *values: object, cause: Cause = Cause.NO_ENC) -> None:
    """Delete waiting readings, and count each once."""
    query = f"SELECT count(*) FROM waiting WHERE {condition} AND NOT counted"
    ledger.refused[cause] += ledger.sql.execute(query, values).fetchone()[0]
    ledger.sql.execute(f"DELETE FROM waiting WHERE {condition}", values)


def count_as_lost(ledger: Ledger) -> None:
    """They stay, and are taken off the count again if their `enc` comes after all."""
    change = "UPDATE waiting SET counted = 1 WHERE NOT counted"
    ledger.refused[Cause.NO_ENC] += ledger.sql.execute(change).rowcount


def trim(ledger: Ledger, budget: int) -> None:
    """Keep the readings within a budget. Among equals in standing, the device with the most gives way."""
    readings, size = ledger.sql.execute("SELECT readings, bytes FROM waiting_total").fetchone()
    if (held := size + readings * READING_OVERHEAD) <= budget:
        return
    sessions = ledger.sql.execute(
        f"""SELECT device, session, sum(length(frame) + {READING_OVERHEAD}),
            max((SELECT coalesce(max(session), 0) FROM starts WHERE device = waiting.device),
                (SELECT coalesce(max(session), 0) FROM sessions WHERE device = waiting.device)),
            EXISTS (SELECT 1 FROM starts WHERE device = waiting.device AND session = waiting.session),
            sum(sum(length(frame) + {READING_OVERHEAD})) OVER (PARTITION BY device), max(id)
        FROM waiting GROUP BY device, session"""
    ).fetchall()
    sessions.sort(key=lambda row: (_standing(row[1], row[3], row[4]), -row[5], row[6]))
    for device, session, size, *_ in sessions:
        if held <= budget - budget // 8:  # with room to spare, so that this is rare
            break
        drop(ledger, "device = ? AND session = ?", device, session, cause=Cause.NO_ROOM)
        held -= size
