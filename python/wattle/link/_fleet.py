"""A fleet's SQLite database. docs/protocol.md describes its tables."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .. import Error, InputError, PublicKey, hpke
from ._frames import MAX_ID
from ._identity import PSK_BYTES, SEED_BYTES, Identity

APPLICATION_ID = 0x5741544C  # "WATL"
VERSION = 1
DEFAULT_KDF = "shake256"

_LOCK_TIMEOUT_SECONDS = 60
_PAGE_ROWS = 1000
_MAX_ROW_ID = 2**63 - 1

_TABLES = (
    """devices (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, kem TEXT NOT NULL, kdf TEXT NOT NULL,
        psk BLOB, created REAL NOT NULL, revoked REAL,
        past_sent INTEGER NOT NULL DEFAULT 0, past_stored INTEGER NOT NULL DEFAULT 0)""",
    """sessions (device INTEGER, session INTEGER, highest INTEGER NOT NULL, seen BLOB NOT NULL,
        stored INTEGER NOT NULL, heard REAL NOT NULL, PRIMARY KEY (device, session)) WITHOUT ROWID""",
    "encs (device INTEGER, session INTEGER, enc BLOB NOT NULL, PRIMARY KEY (device, session))",
    """readings (id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, device INTEGER NOT NULL,
        session INTEGER NOT NULL, sequence INTEGER NOT NULL, data BLOB NOT NULL)""",
    "refusals (cause TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID",
)


class StorageError(Error):
    """The database could not be opened, read or written. What was committed before is safe."""


class Reading(NamedTuple):
    id: int  # rises with each reading stored
    time: float  # when it was stored, in seconds since 1970
    device: int
    name: str | None  # the device's
    session: int
    sequence: int
    data: bytes


class Device(NamedTuple):
    id: int
    name: str | None
    kem: str
    kdf: str
    created: float
    revoked: float | None
    heard: float | None  # when its last reading was stored
    stored: int
    lost: int  # gaps in its sequence numbers; readings after a session's last stored one are not counted


class Fleet:
    """Devices, their readings and the count of refused frames. Several processes may have it open at once."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = True) -> None:
        self._path = Path(path)
        if create:
            with contextlib.suppress(FileExistsError):
                os.close(os.open(self._path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        elif not self._path.exists():
            raise StorageError(f"{self._path}: no such database; `wattle provision add` makes one")
        if self._path.exists() and not self._path.is_file():  # SQLite would write to a device
            raise StorageError(f"{self._path}: unable to open it as a database, as it is not a regular file")
        with self._named_errors():
            self._db = sqlite3.connect(
                self._path.absolute(), timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None
            )
            try:
                self._prepare(create)
            except BaseException:
                self._db.close()
                raise

    def _prepare(self, create: bool) -> None:
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA secure_delete = ON")
        if create and self._is_new():
            self._path.chmod(0o600)  # an empty file that was there already may have another mode
            with self._transaction() as db:
                if self._is_new():  # still, now that no other process can write
                    for table in _TABLES:
                        db.execute(f"CREATE TABLE {table}")
                    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    db.execute(f"PRAGMA user_version = {VERSION}")
        if self._value("PRAGMA application_id") != APPLICATION_ID:
            raise StorageError(f"{self._path}: not a Wattle database")
        if (version := self._value("PRAGMA user_version")) != VERSION:
            raise StorageError(f"{self._path}: a database of version {version}; this Wattle reads {VERSION}")
        self._db.execute("PRAGMA journal_mode = WAL")

    def _is_new(self) -> bool:
        """Only an empty file. To SQLite a file of one byte is new too, and so is one without tables."""
        return self._value("PRAGMA schema_version") == 0 and self._path.stat().st_size == 0

    def _value(self, query: str) -> int:
        return int(self._db.execute(query).fetchone()[0])

    @contextlib.contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"{self._path}: {error}") from error

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the write lock; then commit durably, or leave no trace. The gateway uses it too."""
        with self._named_errors():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> "Fleet":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self, gateway_key: PublicKey, count: int = 1, *, name: str | None = None, kdf: str = DEFAULT_KDF
    ) -> list[Identity]:
        """Commit `count` new devices, whose suite is the key's set with `kdf`. Deliver each identity once."""
        suite = hpke.Suite(gateway_key.set_name, kdf=kdf, allow_legacy=True)
        if name is not None and any("\ud800" <= character <= "\udfff" for character in name):
            raise InputError("a device's name must be valid Unicode")
        identities = []
        with self._transaction() as db:
            last = self._check_room(count)
            for device in range(last + 1, last + 1 + count):
                identities.append(Identity(device, os.urandom(PSK_BYTES), os.urandom(SEED_BYTES)))
                db.execute(
                    "INSERT INTO devices (id, name, kem, kdf, psk, created) VALUES (?, ?, ?, ?, ?, ?)",
                    (device, name, gateway_key.set_name, suite.kdf, identities[-1].psk, time.time()),
                )
        return identities

    def _check_room(self, count: int) -> int:
        """The last id that was given out, if `count` more are left."""
        with self._named_errors():
            last = self._value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'devices'")
        if last + count > MAX_ID:
            raise Error(f"{self._path}: only {MAX_ID - last:,} device ids are left")
        return last

    def revoke(self, devices: Iterable[int]) -> None:
        """Refuse these devices from now on, and forget their PSKs. If an id is unknown, none is revoked."""
        change = "UPDATE devices SET revoked = coalesce(revoked, ?), psk = NULL WHERE id = ?"
        with self._transaction() as db:
            for device in devices:
                if not 0 < device <= MAX_ID or db.execute(change, (time.time(), device)).rowcount == 0:
                    raise InputError(f"{self._path}: no device has the id {device}")
                db.execute("DELETE FROM encs WHERE device = ?", (device,))
        with self._named_errors():  # the log has older copies of the PSKs
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def devices(self) -> Iterator[Device]:
        query = """
            SELECT id, name, kem, kdf, created, revoked, max(heard), past_stored + coalesce(sum(stored), 0),
                past_sent - past_stored + coalesce(sum(highest + 1 - stored), 0)
            FROM devices LEFT JOIN sessions ON device = id WHERE id > ? GROUP BY id ORDER BY id LIMIT ?"""
        return map(Device._make, self._pages(query, 0))

    def readings(self, since: int = 0) -> Iterator[Reading]:
        """The readings whose id is above `since`, in order."""
        query = """
            SELECT readings.id, time, device, name, session, sequence, data
            FROM readings JOIN devices ON device = devices.id
            WHERE readings.id > ? ORDER BY readings.id LIMIT ?"""
        return map(Reading._make, self._pages(query, min(since, _MAX_ROW_ID)))

    def _pages(self, query: str, after: int) -> Iterator[sqlite3.Row]:
        """Rows in order of their first column, a page at a time, so that a slow reader holds no snapshot."""
        with self._named_errors():
            while rows := self._db.execute(query, (after, _PAGE_ROWS)).fetchall():
                yield from rows
                after = rows[-1][0]

    def refusals(self) -> dict[str, int]:
        """How many frames have been refused for each cause."""
        with self._named_errors():
            return dict(self._db.execute("SELECT cause, count FROM refusals"))
