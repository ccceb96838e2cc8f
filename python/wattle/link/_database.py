"""A fleet's SQLite file: opening it, bringing it up to date, and its transactions."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import Error, _secrets, _system
from ._schema import APPLICATION_ID, MIGRATIONS, VERSION

_LOCK_TIMEOUT_SECONDS = 60
_PAGE_ROWS = 1000
_CACHE_KIB = 24_000  # holds the pages of a whole batch, when each of its frames needs its own


class StorageError(Error):
    """The database could not be opened, read or written. What was committed before is safe."""


class Database:
    """A connection to a database of the current version. Its errors are StorageErrors that name the file."""

    def __init__(self, path: str | os.PathLike[str], create: bool) -> None:
        _secrets.refuse_key(path)
        self.path = Path(path)
        self.name = _secrets.shown(self.path)  # for messages
        if create:
            with _secrets.naming(path), contextlib.suppress(FileExistsError):
                os.close(_system.create(self.path, private=True))
        with _secrets.naming(path):
            exists = self.path.exists()
        if not (exists or create):
            raise StorageError(f"{self.name}: no such database; `wattle node add` makes one")
        if exists and not self.path.is_file():  # SQLite would write to a device
            raise StorageError(f"{self.name}: unable to open it as a database, as it is not a regular file")
        logs = (os.path.realpath(self.path) + suffix for suffix in ("-wal", "-shm"))
        with self.named_errors(), _system.private_companions(logs):
            self.sql = _connect(self.path.absolute())
            try:
                self._prepare(create)
            except BaseException:
                self.sql.close()
                raise

    def _prepare(self, create: bool) -> None:
        self.sql.execute("PRAGMA synchronous = FULL")
        self.sql.execute("PRAGMA secure_delete = ON")
        self.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        version = self._version(create)
        if version == 0:
            _system.make_private(self.path)  # an empty file that was there already may have another mode
        if version < VERSION:
            if not os.access(self.path, os.W_OK):
                self._read_a_copy()
                return
            self._migrate(create)
        self.sql.execute("PRAGMA journal_mode = WAL")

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
                self.sql.execute("BEGIN IMMEDIATE")
                yield self.sql
                self.sql.execute("COMMIT")
            finally:
                if self.sql.in_transaction:
                    self.sql.execute("ROLLBACK")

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

    def erase_log(self) -> None:
        """The write-ahead log has older copies of what a commit has erased."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None)
