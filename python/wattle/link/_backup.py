"""A copy of a database that is in use."""

import contextlib
import errno
import os

from .. import _secrets, _system
from .._output import refuse_irreplaceable, sync_folder
from ._database import Database, StorageError

_STEPS_BETWEEN_SIGNALS = 100_000


def back_up(source: str, target: str) -> None:
    """One moment of `source`, in a new private file that appears whole or not at all. Writers never wait."""
    _secrets.refuse_key(target)
    for name in (target, f"{target}-wal", f"{target}-journal"):  # SQLite would apply a stale log to the copy
        if os.path.lexists(name):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), name)
    refuse_irreplaceable(target)
    folder = os.path.dirname(os.path.abspath(target))
    partial = os.path.join(folder, f".wattle-{os.urandom(8).hex()}.part")
    with contextlib.closing(Database(source, create=False)) as database:
        try:
            with os.fdopen(_system.create(partial, private=True), "wb") as file:
                _copy(database, partial, target)
                os.fsync(file.fileno())
            _system.rename_to_new(partial, target)
        except OSError as error:
            error.filename = _secrets.shown(target)
            raise
        finally:
            for name in (partial, f"{partial}-journal"):
                with contextlib.suppress(OSError):
                    os.unlink(name)
    sync_folder(folder)


def _copy(database: Database, partial: str, target: str) -> None:
    """SQLite's own backup starts again after each write, so under a busy gateway it would never end."""
    database.sql.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)  # Python sees signals only in Python
    try:
        database.rows("PRAGMA query_only = OFF")
        database.rows("VACUUM INTO ?", partial)
    except StorageError as error:
        raise StorageError(f"{_secrets.shown(target)}: no backup was made: {error.__cause__}") from error
