"""All that differs between Windows and the POSIX systems."""

import contextlib
import errno
import io
import os
import select
import signal
import stat
import struct
import sys
import time
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import socket

    import serial

_NO_HARD_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS, errno.EMLINK)
_PORT_POLL_SECONDS = 0.005
_PORT_READ_BYTES = 4096
_SO_MEMINFO, _MEMINFO = 55, struct.Struct("32xI")  # Linux's counters of a socket; the ninth is of drops

if sys.platform == "win32":
    from . import _win32

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)  # beside Ctrl-C
    IMPOSSIBLE_NAME = (errno.ENAMETOOLONG, errno.EINVAL)
    TerminalError = OSError
    # A datagram longer than this is an error, where the others cut it short.
    LEAST_DATAGRAM_ROOM = 1 << 16
else:
    import fcntl
    import termios

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
    IMPOSSIBLE_NAME = (errno.ENAMETOOLONG,)
    TerminalError = termios.error
    LEAST_DATAGRAM_ROOM = 0


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """Ctrl-C and its kin take effect after the block."""
    numbers = (signal.SIGINT, *STOP_SIGNALS)
    if sys.platform == "win32":
        held: list[int] = []
        handlers = {each: signal.signal(each, lambda number, _: held.append(number)) for each in numbers}
        try:
            yield
        finally:
            for each, handler in handlers.items():
                signal.signal(each, handler)
            for number in held:
                signal.raise_signal(number)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, numbers)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def create(path: str | os.PathLike[str], *, private: bool) -> int:
    """A descriptor that writes to a new file. A private one is its owner's alone from the start."""
    if sys.platform == "win32" and private:
        return _win32.create_private(os.fspath(path))
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)


def make_private(path: str | os.PathLike[str]) -> None:
    if sys.platform == "win32":
        _win32.make_private(os.fspath(path))
    else:
        os.chmod(path, 0o600)


def copy_mode(source: str, descriptor: int) -> None:
    """On Windows a file has no mode, and keeps the access that its folder gives."""
    if sys.platform != "win32":
        os.fchmod(descriptor, stat.S_IMODE(os.stat(source).st_mode))


@contextlib.contextmanager
def private_companions(paths: Iterable[str]) -> Iterator[None]:
    """Around opening a database. On Windows, SQLite would give these files the access of their folder."""
    made: list[str] = []
    try:
        if sys.platform == "win32":
            for path in paths:
                with contextlib.suppress(FileExistsError, PermissionError):
                    os.close(create(path, private=True))
                    made.append(path)
        yield
    except BaseException:
        for path in made:
            with contextlib.suppress(OSError):  # Windows deletes none that another process is using
                if not os.path.getsize(path):
                    os.unlink(path)
        raise


def rename_to_new(source: str, target: str) -> None:
    """Give a file a name that must be new. It may keep the old one too."""
    if sys.platform == "win32":
        os.rename(source, target)  # there it never replaces
    else:
        try:
            os.link(source, target)
        except OSError as error:
            if error.errno not in _NO_HARD_LINKS:
                raise
            if os.path.lexists(target):  # FAT has to look first
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target) from None
            os.rename(source, target)


def start_write_back(file: IO[bytes]) -> None:
    """The disk now works while we do, and the cache reuses its pages. A pipe refuses the advice."""
    if sys.platform != "win32" and hasattr(os, "posix_fadvise"):
        with contextlib.suppress(OSError):
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def path_of(descriptor: int) -> str | None:
    """A name by which to read an open file, if there is one."""
    if sys.platform == "win32":
        name = _win32.path_of(descriptor)
    elif sys.platform == "darwin":
        name = os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    else:
        name = f"/dev/fd/{descriptor}"
    return os.path.realpath(name) if os.access(name, os.R_OK) else None


def appends(descriptor: int) -> bool:
    """Whether writes go to the end, wherever the position is. Windows' `>>` moves the position instead."""
    if sys.platform == "win32":
        return False
    else:
        return bool(fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_APPEND)


def is_terminal(file: IO[Any]) -> bool:
    if sys.platform == "win32" and file.isatty():  # so says NUL too
        return _win32.is_console(file.fileno())
    return file.isatty()


def prepare_text_output() -> None:
    """Windows would write a file or a pipe in a local code page, with other line ends than the bytes have."""
    if sys.platform == "win32":
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    elif isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the locale's encoding
        sys.stdout.reconfigure(errors="backslashreplace")


def reader_has_left(error: OSError) -> bool:
    """Whether this is Windows' word for a broken pipe on standard output. Click sees to EPIPE."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None and sys.stdout:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def port_errno(port: str, error: Exception) -> int | None:
    """Why a serial port did not open: EAGAIN if another program has it. pyserial may tell only in words."""
    before, _, after = str(error).partition(port)
    if sys.platform == "win32":
        after = after or before  # it doubles the backslashes of a name
        return errno.EAGAIN if "PermissionError" in after else errno.ENOENT if "NotFound" in after else None
    return errno.EAGAIN if "lock" in before else getattr(error, "errno", None)


def read_some(line: "serial.Serial") -> bytes:
    """Wait for a byte, or for the line's timeout, then take all that has arrived."""
    if (
        sys.platform == "win32"
    ):  # a waiting read would not heed Ctrl-C, and under wine its timeout is an error
        start = time.monotonic()
        while not line.in_waiting:
            if line.timeout is not None and time.monotonic() - start >= line.timeout:
                return b""
            time.sleep(_PORT_POLL_SECONDS)
    return line.read(max(1, line.in_waiting))


def read_port(line: "serial.Serial", seconds: float) -> bytes | None:
    """What arrives in this time, or None if another program took it. OSError: the port is gone."""
    if sys.platform == "win32":  # there a port has one user
        return read_some(line)
    else:
        if not select.select([line], [], [], seconds)[0]:
            return b""
        with contextlib.suppress(BlockingIOError):
            if data := os.read(line.fileno(), _PORT_READ_BYTES):
                return data
        time.sleep(_PORT_POLL_SECONDS)  # a port that is being unplugged reads the same
        if not os.isatty(line.fileno()):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return None


def reserve_port(line: "serial.Serial", reserved: bool) -> None:
    """While it is reserved, only root can open it."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            fcntl.ioctl(line.fileno(), termios.TIOCEXCL if reserved else termios.TIOCNXCL)


def write_or_drop(line: "serial.Serial", data: bytes) -> bool:
    """A board that never reads stalls nothing, or on Windows no longer than the line's write timeout."""
    try:
        if sys.platform == "win32":
            return line.write(data) == len(data)
        else:
            return os.write(line.fileno(), data) == len(data)  # the port does not block
    except OSError:
        return False


def await_input(stream: IO[bytes], seconds: float) -> bool:
    """Whether to read now. On Windows, or for a stream without a descriptor, that read may block."""
    if sys.platform != "win32":
        with contextlib.suppress(io.UnsupportedOperation):
            return bool(select.select([stream], [], [], seconds)[0])
    return seconds > 0


def dropped_datagrams(udp: "socket.socket") -> int:
    """How many the system has had no room for, modulo 2^32. Only Linux tells."""
    if sys.platform == "linux":
        import socket

        with contextlib.suppress(OSError, struct.error):
            return int(_MEMINFO.unpack(udp.getsockopt(socket.SOL_SOCKET, _SO_MEMINFO, _MEMINFO.size))[0])
    return 0
