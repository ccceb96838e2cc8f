"""A fleet's SQLite file: opening it, bringing it up to date, and its transactions."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import Error, _secrets, _system
from ._schema import APPLICATION_ID, MIGRATIONS, VERSION

ERASURE = "INSERT INTO erasures DEFAULT VALUES"  # in a transaction that erases a secret

_LOCK_TIMEOUT_SECONDS = 60
_LOCK_STEP_SECONDS = 0.1  # SQLite heeds no signal while it waits
_ERASE_SECONDS = 2
_PAGE_ROWS = 1000
_CACHE_KIB = 24_000  # holds the pages of a whole batch, when each of its frames needs its own


class StorageError(Error):
    """The database could not be opened, read or written. What was committed before is safe."""


class LockedError(StorageError):
    """Another program has the write lock. Nothing has changed, and a later try may succeed."""


class Database:
    """A connection to a database of the current version. Its errors are StorageErrors that name the file."""

    def __init__(self, path: str | os.PathLike[str], create: bool) -> None:
        _secrets.refuse_key(path)
        self.path = Path(path)
        self.name = _secrets.shown(self.path)  # for messages
        self.patience: float = _LOCK_TIMEOUT_SECONDS  # for the write lock
        if create:
            with _secrets.naming(path), contextlib.suppress(FileExistsError):
                os.close(_system.create(self.path, private=True))
        with _secrets.naming(path):
            exists = self.path.exists()
        if not (exists or create):
            raise StorageError(f"{self.name}: no such database; `wattle node add` makes one")
        if exists and not self.path.is_file():  # SQLite would write to a device
            raise StorageError(f"{self.name}: unable to open it as a database, as it is not a regular file")
        real = Path(os.path.realpath(self.path))
        logs = [Path(f"{real}{suffix}") for suffix in ("-wal", "-shm")]
        # To write, and even to read through its log, SQLite needs those files beside the database.
        has_logs = all(map(os.path.exists, logs))
        self._is_writable = not exists or (
            os.access(real, os.W_OK) and (has_logs or os.access(real.parent, os.W_OK))
        )
        with self.named_errors(), _system.private_companions(map(str, logs if self._is_writable else ())):
            if not (self._is_writable or has_logs):
                self.sql = _connect_to_backup(real, logs[0])
            else:
                self.sql = _connect(self.path.absolute())
            try:
                self._prepare(create)
            except BaseException:
                self.sql.close()
                raise

    def _prepare(self, create: bool) -> None:
        self._execute_when_free("PRAGMA synchronous = FULL")  # which reads the schema
        self.sql.execute("PRAGMA secure_delete = ON")
        self.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        version = self._version(create)
        if version == 0:
            _system.make_private(self.path)  # an empty file that was there already may have another mode
        if version < VERSION:
            if not self._is_writable:
                self._read_a_copy()
                return
            self._migrate(create)
        if self._is_writable:
            self._execute_when_free("PRAGMA journal_mode = WAL")

    def _version(self, create: bool) -> int:
        # Only an empty file is new. To SQLite a file of one byte is new too, and so is one without tables.
        if create and self.value("PRAGMA schema_version") == 0 and self.path.stat().st_size == 0:
            return 0
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise StorageError(f"{self.name}: not a Wattle database")
        version = int(self.value("PRAGMA user_version"))
        if not 1 <= version <= VERSION:
            raise StorageError(
                f"{self.name}: a database of version {version}; this Wattle reads versions up to {VERSION}"
            )
        return version

    def _migrate(self, create: bool) -> None:
        """In one transaction, so that a kill leaves the old version whole."""
        with self.transaction() as sql:
            for migration in MIGRATIONS[self._version(create) :]:  # another process may have been first
                for statement in migration:
                    sql.execute(statement)
            sql.execute(f"PRAGMA user_version = {VERSION}")

    def _read_a_copy(self) -> None:
        """A read-only file of an older version, such as a backup, is read through a temporary copy."""
        with contextlib.closing(self.sql) as original:
            self.sql = _connect("")
            original.backup(self.sql)
        self._migrate(create=False)
        self.sql.execute("PRAGMA query_only = ON")

    def close(self) -> None:
        self.sql.close()

    @contextlib.contextmanager
    def named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"{self.name}: {error}") from error

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the write lock; then commit durably, or leave no trace."""
        with self.named_errors():
            try:
                self._execute_when_free("BEGIN IMMEDIATE")
                yield self.sql
                self.sql.execute("COMMIT")
            finally:
                if self.sql.in_transaction:
                    self.sql.execute("ROLLBACK")

    def _execute_when_free(self, statement: str) -> None:
        deadline = time.monotonic() + self.patience
        with self._short_waits():
            while True:
                try:
                    self.sql.execute(statement).fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if "database is locked" not in str(error):  # Python 3.10 gives no code
                        raise
                    if time.monotonic() >= deadline:
                        raise LockedError(f"{self.name}: database is locked by another program") from error

    @contextlib.contextmanager
    def _short_waits(self, seconds: float = _LOCK_STEP_SECONDS) -> Iterator[None]:
        self.sql.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
        try:
            yield
        finally:
            self.sql.execute(f"PRAGMA busy_timeout = {_LOCK_TIMEOUT_SECONDS * 1000}")

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.named_errors():
            return self.sql.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        return self.rows(query, *values)[0][0]

    def pages(self, query: str, after: int, *values: object) -> Iterator[Any]:
        """Rows in order of their first column, a page at a time, so that a slow reader holds no snapshot.

        The query's parameters are `values`, the first column's last value, and the size of a page.
        """
        while rows := self.rows(query, *values, after, _PAGE_ROWS):
            yield from rows
            after = rows[-1][0]

    def erase_log(self, patience: float = _ERASE_SECONDS) -> bool:
        """The write-ahead log has older copies of what a commit has erased. Returns whether they are gone.

        A checkpoint holds up writers while it waits for readers, so it waits in short turns.
        """
        if (latest := self.value("SELECT max(id) FROM erasures")) is None:
            return True
        deadline = time.monotonic() + patience
        with self.named_errors(), self._short_waits(_LOCK_STEP_SECONDS / 4):
            while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_LOCK_STEP_SECONDS)
        with contextlib.suppress(LockedError), self.transaction() as sql:
            sql.execute("DELETE FROM erasures WHERE id <= ?", (latest,))
        return True


def _connect(path: Path | str) -> sqlite3.Connection:
    is_uri = isinstance(path, str)
    return sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None, uri=is_uri)


def _connect_to_backup(path: Path, log: Path) -> sqlite3.Connection:
    """To read a database that nobody has open, where SQLite cannot make its files."""
    if not (log.exists() and log.stat().st_size):
        return _connect(f"{path.as_uri()}?mode=ro&immutable=1")
    with tempfile.TemporaryDirectory() as folder:  # the log has commits that the file lacks
        for each in (path, log):
            shutil.copyfile(each, Path(folder, each.name))
        copy = _connect("")
        with contextlib.closing(_connect(Path(folder, path.name))) as recovered:
            recovered.backup(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy
