"""Output files that appear whole or not at all, never over a private key or a fleet's database."""

import contextlib
import errno
import io
import os
from collections.abc import Iterator
from typing import Any, BinaryIO

from . import _diagnosis, _secrets, _sets, _system
from ._errors import Error

__all__ = ["NamedFile", "refuse_irreplaceable", "sync_folder", "whole_file"]

_KEY_SUFFIXES = (".key", ".seed")
_SQLITE_MAGIC = b"SQLite format 3\0"
_FLEET_ID, _FLEET_ID_OFFSET = b"WATL", 68  # the database's application id
_SQLITE_SUFFIXES = ("-wal", "-shm", "-journal")


@contextlib.contextmanager
def _blame(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        error.filename = _secrets.shown(name)
        del error.filename2
        raise


class NamedFile(io.FileIO):
    """Puts its name on a failed read or write, as `open` does on its own failure."""

    def readinto(self, buffer: Any, /) -> int | None:
        with _blame(self.name):
            return super().readinto(buffer)

    def write(self, data: Any, /) -> int:
        with _blame(self.name):
            return super().write(data)


def refuse_irreplaceable(path: str | os.PathLike[str]) -> None:
    """Raise if `path`, through any link, holds a private key or a part of a fleet's database.

    Nothing shows that a bare seed or an unreadable file is a key, so those count only under a key's name.
    It opens and closes the file, which drops this process's locks on it: call it before SQLite takes them.
    """
    name, target = os.fspath(path), os.path.realpath(path)
    databases = [target.removesuffix(suffix) for suffix in _SQLITE_SUFFIXES if target.endswith(suffix)]
    named_as_key = any(each.lower().endswith(_KEY_SUFFIXES) for each in (name, target))
    content = _start_of(name) or _start_of(target)
    if any(map(_is_fleet, [content, *map(_start_of, databases)])):
        raise Error(f"{_secrets.shown(name)}: this is a fleet's database, which no output replaces")
    if _diagnosis.is_private_key(content):
        raise Error(f"{name}: this holds a private key, which no output replaces")
    if named_as_key and _diagnosis.may_be_seed(content, _sets.SEED_SIZES):
        raise Error(
            f"{name}: this may be a bare private key, which no output replaces; if not, delete it first"
        )
    if named_as_key and not content and os.path.isfile(target) and os.path.getsize(target):
        raise Error(f"{name}: the file cannot be read, so it may be a private key; it is left alone")


def _start_of(name: str) -> bytes:
    """Empty for anything but a file that can be read."""
    if os.path.isfile(name):
        with contextlib.suppress(PermissionError), open(name, "rb") as file:
            return file.read(_diagnosis.MOST_BYTES + 1)
    return b""


def _is_fleet(start: bytes) -> bool:
    return start.startswith(_SQLITE_MAGIC) and start.startswith(_FLEET_ID, _FLEET_ID_OFFSET)


@contextlib.contextmanager
def whole_file(
    path: str | os.PathLike[str], *, private: bool = False, overwrite: bool = False
) -> Iterator[BinaryIO]:
    """Write beside `path`, and give the file that name once the block has ended well and it is on disk.

    A private file is its owner's from its first byte. Without `overwrite`, a name that exists is a
    FileExistsError, even if it appears meanwhile. With it, `refuse_irreplaceable` has its say.
    """
    name = os.fspath(path)
    _secrets.refuse_key(name)
    if not overwrite and os.path.lexists(name):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), name)
    with _secrets.naming(name), contextlib.suppress(FileNotFoundError):
        os.lstat(name)  # a name that no file can have fails here, before any work
    refuse_irreplaceable(name)
    target = os.path.realpath(name)
    folder = os.path.dirname(target)
    partial = os.path.join(folder, f".wattle-{os.urandom(8).hex()}.part")
    try:
        with _secrets.naming(name), _blame(name):
            descriptor = _system.create(partial, private=private)
        with io.BufferedWriter(NamedFile(name, "w", opener=lambda *_: descriptor)) as file:
            if not private and os.path.exists(target):
                _system.copy_mode(target, descriptor)
            yield file
            with _blame(name):
                file.flush()
                os.fsync(descriptor)
                file.close()  # Windows renames no open file
                if overwrite:
                    refuse_irreplaceable(name)  # again, as writing may have taken hours
                (os.replace if overwrite else _system.rename_to_new)(partial, target)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(partial)
    sync_folder(folder)


def sync_folder(folder: str) -> None:
    """Make a new name survive a power cut, where the file system and the folder's mode allow it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
