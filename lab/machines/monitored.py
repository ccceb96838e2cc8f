"""Calls on the host and under qemu, through the program in lab/monitor."""

import contextlib
import enum
import os
import select
import struct
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from typing import IO

from lab.build import CORTEX_RAM, Program
from lab.errors import BuildError, Fault, LabError
from lab.platforms import Target
from lab.values import Buffer, Result, Sized

from .base import CALLBACK_WORDS, Machine, Watch

_BARE_METAL_STACK = 1024
_CALL_WORDS = 14  # the most arguments that the monitor passes


class _Do(enum.IntEnum):
    """The monitor's commands."""

    WRITE = 0
    READ = 1
    OPEN = 2
    CLOSE = 3
    SECRET = 4
    CALL = 5
    RETURN = 6


def _stop(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    process.kill()
    process.wait()
    for stream in (process.stdin, process.stdout, log):
        if stream:
            stream.close()


class MonitoredMachine(Machine):
    timeout = 300  # seconds without an answer

    def __init__(self, target: Target, flags: Sequence[str], program: Program) -> None:
        start, size, _ = program.symbols["lab_arena"]
        end = start + size if size else CORTEX_RAM + target.ram - _BARE_METAL_STACK
        super().__init__(target, flags, program, range(start, end), guard=256 if target.checks_memory else 8)
        self._start()

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        command = [each.replace("{}", str(self.program.path)) for each in self.target.runner]
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
            )
        except FileNotFoundError:
            raise BuildError(
                f"{command[0]} is not installed; `make setup` or `make test-all` installs it"
            ) from None
        assert self._process.stdin and self._process.stdout
        self._to_target, self._from_target = self._process.stdin.fileno(), self._process.stdout.fileno()
        self._finalizer = weakref.finalize(self, _stop, self._process, self._log)
        self._queued = bytearray()
        self._arrived = bytearray()
        self._errors = 0

    def close(self) -> None:
        self._finalizer()

    def _restart(self) -> None:
        """After a crash the next test finds a working machine, though not its buffers' contents."""
        self.close()
        self._start()
        for buffer in self._buffers:
            self._fence(buffer)

    def log(self) -> str:
        """What the process has written to standard error, such as valgrind's reports."""
        return os.pread(self._log.fileno(), 1 << 16, 0).decode(errors="replace")

    def _queue(self, command: _Do, address: int, size: int = 0, data: bytes = b"") -> None:
        self._queued += struct.pack("<3Q", command, address, size) + data

    def _receive(self, size: int) -> bytes:
        with contextlib.suppress(BrokenPipeError):
            while self._queued:
                del self._queued[: os.write(self._to_target, self._queued)]
        while len(self._arrived) < size:
            ready = select.select([self._from_target], [], [], self.timeout)[0]
            data = os.read(self._from_target, 1 << 16) if ready else b""
            if not data:
                what = f"ended with status {self._process.wait()}" if ready else "hangs"
                failure = Fault(f"{self.target.name} {what}\n{self.log()}")
                self._restart()
                raise failure
            self._arrived += data
        data = bytes(self._arrived[:size])
        del self._arrived[:size]
        return data

    def _receive_words(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}Q", self._receive(8 * count))

    def _read_spans(self, spans: Sequence[tuple[int, int]]) -> list[bytes]:
        for span in spans:
            self._queue(_Do.READ, *span)
        return [self._receive(size) for _, size in spans]

    def read(self, address: int, size: int) -> bytes:
        return self._read_spans([(address, size)])[0]

    def write(self, address: int, data: bytes, *, secret: bool = False) -> None:
        self._queue(_Do.WRITE, address, len(data), data)
        if secret:
            self.mark_secret(address, len(data))

    def mark_secret(self, address: int, size: int) -> None:
        self._queue(_Do.SECRET, address, size)

    def _fence(self, buffer: Buffer) -> None:
        if not self.target.checks_memory:
            super()._fence(buffer)
            return
        self._queue(_Do.CLOSE, (buffer.address - self._guard) & ~7, (buffer.size + 2 * self._guard) & ~7)
        self._queue(_Do.OPEN, buffer.address, buffer.size)

    def _check_guards(self, name: str) -> None:
        if not self.target.checks_memory:
            super()._check_guards(name)

    def _callback_pointer(self, slot: int) -> int:
        return self.symbol(f"lab_callback_{slot}")

    def _call(self, address: int, arguments: list[Sized], returns: str, watch: Watch) -> Result:
        words = self._words(arguments)
        if len(words) > _CALL_WORDS or self.width(returns) > self.target.word:
            raise LabError(
                f"a call on {self.target.name} passes at most {_CALL_WORDS} words, and returns one"
            )
        self._queue(_Do.CALL, address, len(words), struct.pack(f"<{len(words)}Q", *words))
        while slot := self._receive_words(1)[0]:
            received = self._receive_words(CALLBACK_WORDS)
            try:
                callback = self._callback(slot)
                answer = callback.function(*received[: callback.words]) or 0
            except BaseException:
                self._restart()
                raise
            self._queue(_Do.RETURN, answer % (1 << 64))
        value, errors = self._receive_words(2)
        errors, self._errors = errors - self._errors, errors
        return Result(self._narrow(returns, value), errors)
