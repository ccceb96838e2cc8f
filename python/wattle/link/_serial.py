"""Opening a serial port, with errors in words."""

import errno
import os

import serial

from .. import Error, _system


def open_serial(
    port: str, baud: int, timeout: float | None = None, write_timeout: float | None = None
) -> serial.Serial:
    try:
        return serial.Serial(port, baud, timeout=timeout, write_timeout=write_timeout, exclusive=True)
    except (OSError, ValueError, OverflowError, _system.TerminalError) as error:
        code = _system.port_errno(port, error)
        if code in (errno.EAGAIN, errno.EBUSY):
            raise Error(f"{port}: another program, such as a gateway, has this port") from error
        raise Error(
            f"{port}: {os.strerror(code) if code else f'not a serial port at {baud} baud'}"
        ) from error
