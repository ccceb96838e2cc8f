"""The gateway: frames in, committed readings out.

Sessions and replay windows live in the database alone. A batch of frames loads those that it needs under the
write lock and writes them back with its readings, so memory cannot disagree with the disk, and provisioning,
revoking and even a second gateway need no signalling.
"""

import contextlib
import ctypes
import functools
import sqlite3
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from .. import DecryptionError, PrivateKey, _native, hazmat, hpke
from . import _frames as frames
from ._fleet import Fleet, Reading
from ._frames import Cause, number
from ._waiting import WaitingRoom

KEPT_SESSIONS = 2
WINDOW = 256
DEFAULT_WAITING_BYTES = 128 << 20
CACHED_SESSIONS = 1 << 17

_EVERY_SESSION = range(1 << 24)
_WINDOW_MASK = (1 << WINDOW) - 1
_STORE_CAUSES = {None: Cause.MALFORMED, frames.BLANK: Cause.BLANK_STORE, frames.DAMAGED: Cause.DAMAGED_STORE}


@functools.cache
def _fragment_checker() -> Callable[[bytes, bytes, int], int]:
    return _native.bind(
        "wattle_link_check_fragment", ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t
    )


@dataclass(slots=True)
class _Session:
    """A row of `sessions`. Bit i of `seen` says that reading highest - i is stored."""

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
class _Device:
    id: int
    name: str | None
    kem: str
    kdf: str
    psk: bytes
    sessions: dict[int, _Session] = field(default_factory=dict)

    def old_sessions(self) -> range:
        """Every session that was confirmed once and is no longer kept lies in this range."""
        return range(min(self.sessions) if len(self.sessions) == KEPT_SESSIONS else 0)


# One recipient for each of the gateway's keys that might be the device's: the tag decides.
_Recipients = tuple[hpke.Recipient, ...]


@functools.cache
def _suite(kem: str, kdf: str) -> hpke.Suite:
    return hpke.Suite(kem, kdf=kdf, allow_legacy=True)  # the key has been through that check


class _Keyring:
    """The gateway's private keys, and the latest results of using them. No entry can go out of date."""

    def __init__(self, keys: Iterable[PrivateKey]) -> None:
        self._keys: dict[str, list[PrivateKey]] = {}
        for key in keys:
            _suite(key.set_name, "shake256")  # refuses a set that HPKE cannot use
            self._keys.setdefault(key.set_name, []).append(key)
        self.enc_bytes = {kem: hazmat.scheme(kem).ciphertext_bytes for kem in self._keys}
        self.confirmed: OrderedDict[tuple[int, int], _Recipients] = OrderedDict()

    def decapsulate(self, device: _Device, session: int, enc: bytes) -> _Recipients:
        suite = _suite(device.kem, device.kdf)
        info, psk_id = frames.session_info(device.id, session), device.id.to_bytes(3, "big")
        recipients = []
        for key in self._keys[device.kem]:
            try:
                recipients.append(suite.recipient(key, enc, info=info, psk=device.psk, psk_id=psk_id))
            except DecryptionError:
                continue  # NTRU can tell at once that `enc` is for another key
        return tuple(recipients)

    def remember(self, device: int, session: int, recipients: _Recipients) -> None:
        self.confirmed[device, session] = recipients
        if len(self.confirmed) > CACHED_SESSIONS:
            self.confirmed.popitem(last=False)


class _Batch:
    """Frames that share one transaction."""

    def __init__(self, db: sqlite3.Connection, keyring: _Keyring, waiting: WaitingRoom) -> None:
        self._db = db
        self._keyring = keyring
        self._waiting = waiting
        self._now = time.time()
        self._devices: dict[int, _Device | Cause] = {}
        self.readings: list[Reading] = []
        self.refused: Counter[Cause] = Counter()

    def take(self, frame: bytes) -> None:
        if (cause := self._route(frame)) is not None:
            self.refused[cause] += 1

    def _route(self, frame: bytes) -> Cause | None:
        if not frames.carries_traffic(frame):
            return _STORE_CAUSES.get(frames.store_state(frame))
        device_id, session = number(frame[frames.ID]), number(frame[frames.SESSION])
        device = self._devices.get(device_id) or self._meet(device_id)
        if isinstance(device, Cause):
            return device
        if session in device.sessions:
            if frame[0] == frames.FRAGMENT:
                return None  # `enc` is repeated for those who have missed it
            return self._store(
                device, session, device.sessions[session], self._recipients(device, session), frame
            )
        if session in device.old_sessions():
            return Cause.OLD_SESSION
        return self._hold(device, session, frame)

    def _meet(self, device_id: int) -> _Device | Cause:
        """Load a device. Another gateway may have confirmed a session whose readings are waiting here."""
        device = self._devices[device_id] = self._load(device_id)
        if isinstance(device, _Device) and device.sessions and device_id in self._waiting:
            self._settle(device)
        return device

    def _settle(self, device: _Device) -> None:
        """Clear the device's backlog of the sessions that are confirmed or old."""
        backlog = self._waiting.of(device.id)
        for session, window in sorted(device.sessions.items()):
            backlog.drop_fragments(range(session, session + 1))
            if waiting := backlog.take_readings(range(session, session + 1)):
                self._store_all(device, session, window, self._recipients(device, session), waiting)
        backlog.drop_fragments(device.old_sessions())
        self.refused[Cause.OLD_SESSION] += len(backlog.take_readings(device.old_sessions()))

    def give_up_waiting(self) -> None:
        for device_id in self._waiting.devices():
            self._meet(device_id)
            backlog = self._waiting.of(device_id)
            backlog.drop_fragments(_EVERY_SESSION)
            self.refused[Cause.NO_ENC] += len(backlog.take_readings(_EVERY_SESSION))

    def _load(self, device_id: int) -> _Device | Cause:
        rows = self._db.execute(
            "SELECT name, kem, kdf, psk, revoked, session, highest, seen, stored"
            " FROM devices LEFT JOIN sessions ON device = id WHERE id = ?",
            (device_id,),
        ).fetchall()
        if not rows:
            return Cause.UNKNOWN_DEVICE
        name, kem, kdf, psk, revoked = rows[0][:5]
        if revoked is not None or not isinstance(psk, bytes) or len(psk) != 32:
            return Cause.REVOKED_DEVICE
        if kem not in self._keyring.enc_bytes:
            return Cause.NO_KEY
        device = _Device(device_id, name, kem, kdf, psk)
        for row in rows:
            session, highest, seen, stored = row[5:]
            if session is not None:
                device.sessions[session] = _Session(highest, number(seen), stored)
        return device

    def _recipients(self, device: _Device, session: int) -> _Recipients:
        recipients = self._keyring.confirmed.get((device.id, session))
        if recipients is None:
            query = "SELECT enc FROM encs WHERE device = ? AND session = ?"
            (enc,) = self._db.execute(query, (device.id, session)).fetchone()
            recipients = self._keyring.decapsulate(device, session, enc)
            self._keyring.remember(device.id, session, recipients)
        return recipients

    def _store(
        self, device: _Device, session: int, window: _Session, recipients: _Recipients, frame: bytes
    ) -> Cause | None:
        sequence = number(frame[frames.SEQUENCE])
        if (cause := window.objection(sequence)) is not None:
            return cause
        header, sealed = frame[: frames.READING_HEADER_BYTES], frame[frames.READING_HEADER_BYTES :]
        for recipient in recipients:
            try:
                data = recipient.open(sealed, aad=header, seq=sequence)
            except DecryptionError:
                continue
            window.record(sequence)
            row = self._db.execute(
                "INSERT INTO readings (time, device, session, sequence, data) VALUES (?, ?, ?, ?, ?)",
                (self._now, device.id, session, sequence, data),
            ).lastrowid
            assert row is not None
            self.readings.append(Reading(row, self._now, device.id, device.name, session, sequence, data))
            return None
        return Cause.BAD_TAG

    def _store_all(
        self, device: _Device, session: int, window: _Session, recipients: _Recipients, waiting: list[bytes]
    ) -> None:
        for frame in waiting:
            if (cause := self._store(device, session, window, recipients, frame)) is not None:
                self.refused[cause] += 1

    def _hold(self, device: _Device, session: int, frame: bytes) -> Cause | None:
        """Keep a frame of an unconfirmed session, and open the session's readings if `enc` is complete."""
        if frame[0] == frames.FRAGMENT and _fragment_checker()(device.psk, frame, len(frame)) != 0:
            return Cause.BAD_MAC
        backlog, enc_bytes = self._waiting.of(device.id), self._keyring.enc_bytes[device.kem]
        if frame[0] == frames.FRAGMENT:
            backlog.add_fragment(session, frame[frames.FRAGMENT_NUMBER], frame[frames.FRAGMENT_DATA])
            if not backlog.fits(session, frame[frames.FRAGMENT_NUMBER], enc_bytes):
                self.refused[Cause.WRONG_SET] += 1
        elif frame in backlog.readings:
            return Cause.REPLAY
        elif backlog.add_reading(frame):
            self.refused[Cause.NO_ENC] += 1
        enc = backlog.enc(session, enc_bytes)
        if enc is not None and (waiting := backlog.take_readings(range(session, session + 1))):
            self._release(device, session, enc, waiting)
        return None

    def _release(self, device: _Device, session: int, enc: bytes, waiting: list[bytes]) -> None:
        """Open the readings that have waited for `enc`. Only one whose tag verifies confirms the session."""
        recipients = self._keyring.decapsulate(device, session, enc)
        window = _Session()
        self._store_all(device, session, window, recipients, waiting)
        if window.stored == 0:
            return
        self._db.execute("INSERT INTO encs VALUES (?, ?, ?)", (device.id, session, enc))
        self._keyring.remember(device.id, session, recipients)
        device.sessions[session] = window
        if len(device.sessions) > KEPT_SESSIONS:
            self._retire(device, min(device.sessions))
        self._settle(device)

    def _retire(self, device: _Device, session: int) -> None:
        window = device.sessions.pop(session)
        self._keyring.confirmed.pop((device.id, session), None)
        self._db.execute(
            "UPDATE devices SET past_sent = past_sent + ?, past_stored = past_stored + ? WHERE id = ?",
            (window.highest + 1, window.stored, device.id),
        )
        self._db.execute("DELETE FROM sessions WHERE device = ? AND session = ?", (device.id, session))
        self._db.execute("DELETE FROM encs WHERE device = ? AND session = ?", (device.id, session))

    def write_back(self) -> None:
        self._db.executemany(
            "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?)",
            (
                (
                    device.id,
                    session,
                    window.highest,
                    window.seen.to_bytes(WINDOW // 8, "big"),
                    window.stored,
                    self._now,
                )
                for device in self._devices.values()
                if isinstance(device, _Device)
                for session, window in device.sessions.items()
                if window.changed
            ),
        )
        self._db.executemany(
            "INSERT INTO refusals VALUES (?, ?)"
            " ON CONFLICT (cause) DO UPDATE SET count = count + excluded.count",
            ((cause.value, count) for cause, count in self.refused.items() if count),
        )


class Gateway:
    """Verifies frames and stores their readings in `fleet`, each exactly once.

    Give it several keys while devices move from one to another, or if they use different sets.
    `waiting_bytes` bounds the memory for fragments and for readings that wait for their `enc`.
    """

    def __init__(self, fleet: Fleet, *keys: PrivateKey, waiting_bytes: int = DEFAULT_WAITING_BYTES) -> None:
        if not keys:
            raise TypeError("a gateway needs at least one private key")
        self._fleet = fleet
        self._keyring = _Keyring(keys)
        self._waiting = WaitingRoom(waiting_bytes)
        self._crowded_out = 0  # readings dropped since the last commit, and not yet counted
        self.refused: Counter[str] = Counter()  # by cause, since this gateway was made

    def receive(self, batch: Iterable[bytes]) -> list[Reading]:
        """Take some frames in one transaction, and return the readings that it has durably stored.

        A commit waits for the disk, so pass all the frames that have arrived, up to a few thousand.
        After a StorageError nothing has changed, on disk or in memory, and the frames may be tried again.
        """
        if isinstance(batch, bytes | bytearray):
            raise TypeError("receive takes a list of frames, not one frame")
        arrived = [bytes(frame) for frame in batch]
        with self._commit() as work:
            for frame in arrived:
                work.take(frame)
        return work.readings

    def finish(self) -> list[Reading]:
        """At the end of the input, count the readings that still wait for their `enc` as refused.

        Any whose session another gateway has confirmed meanwhile are stored instead, and returned.
        """
        with self._commit() as work:
            work.give_up_waiting()
        return work.readings

    @contextlib.contextmanager
    def _commit(self) -> Iterator[_Batch]:
        with self._waiting.transaction(), self._fleet._transaction() as db:
            work = _Batch(db, self._keyring, self._waiting)
            work.refused[Cause.NO_ENC] += self._crowded_out
            yield work
            work.write_back()
        self._crowded_out = self._waiting.trim()
        self.refused.update({cause.value: count for cause, count in work.refused.items() if count})
