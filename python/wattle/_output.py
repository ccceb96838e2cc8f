"""Output files that appear whole or not at all, and errors that name the right file."""

import contextlib
import errno
import io
import os
import stat
from collections.abc import Iterator
from typing import Any, BinaryIO

__all__ = ["NamedFile", "whole_file"]

_NO_HARD_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS, errno.EMLINK)


@contextlib.contextmanager
def _blame(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


class NamedFile(io.FileIO):
    """Puts its name on a failed read or write, as `open` does on its own failure."""

    def readinto(self, buffer: Any, /) -> int | None:
        with _blame(self.name):
            return super().readinto(buffer)

    def write(self, data: Any, /) -> int:
        with _blame(self.name):
            return super().write(data)


@contextlib.contextmanager
def whole_file(
    path: str | os.PathLike[str], *, private: bool = False, overwrite: bool = False
) -> Iterator[BinaryIO]:
    """Write beside `path`, and give the file that name once the block has ended well and it is on disk.

    A private file has mode 0600 from its first byte. Without `overwrite`, a name that exists is a
    FileExistsError, even if it appears meanwhile.
    """
    name = os.fspath(path)
    if not overwrite and os.path.lexists(name):
        raise _exists(name)
    target = os.path.realpath(name)
    folder = os.path.dirname(target)
    partial = os.path.join(folder, f".wattle-{os.urandom(8).hex()}.part")
    try:
        with _blame(name):
            descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        with io.BufferedWriter(NamedFile(name, "w", opener=lambda *_: descriptor)) as file:
            if not private and os.path.exists(target):
                os.fchmod(descriptor, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            with _blame(name):
                file.flush()
                os.fsync(descriptor)
                (os.replace if overwrite else _claim)(partial, target)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(partial)
    _sync(folder)


def _claim(partial: str, target: str) -> None:
    """Give a file a name that must be new. A link does that in one step; FAT has to look first."""
    try:
        os.link(partial, target)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        if os.path.lexists(target):
            raise _exists(target) from None
        os.rename(partial, target)


def _exists(name: str) -> FileExistsError:
    return FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), name)


def _sync(folder: str) -> None:
    """Make a new name survive a power cut, where the file system and the folder's mode allow it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
