"""The library's three callback structs, served from Python. Each logs its calls and can fail at one."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from .errors import Fault
from .values import Buffer

if TYPE_CHECKING:
    from .machines import Machine


class _Served(Buffer):
    def __init__(
        self, machine: Machine, fail_at: int | None, function: Callable[..., int], *members: int
    ) -> None:
        struct = machine.struct(machine.callback(function), None, *members)
        super().__init__(machine, struct.address, struct.size)
        self.fail_at = fail_at
        self.calls: list[tuple[int, int]] = []  # offset and length
        self.times: list[int] = []  # the cycle of each call

    def _fails(self, offset: int, size: int) -> bool:
        self.calls.append((offset, size))
        self.times.append(self.machine.cycles)
        return len(self.calls) - 1 == self.fail_at


class Rng(_Served):
    def __init__(self, machine: Machine, stream: bytes | Callable[[int], bytes], fail_at: int | None) -> None:
        super().__init__(machine, fail_at, self._fill)
        self._draw = stream if callable(stream) else io.BytesIO(stream).read
        self.drawn = b""

    def _fill(self, _context: int, out: int, size: int) -> int:
        failed = self._fails(len(self.drawn), size)
        data = self._draw(size)
        self.drawn += data
        # A generator that fails may have written secrets all the same.
        self.machine.write(out, data, secret=True)
        return int(failed or len(data) < size)


class Source(_Served):
    def __init__(self, machine: Machine, data: bytes, fail_at: int | None) -> None:
        super().__init__(machine, fail_at, self._read, len(data))
        self.data = data
        self.secret_spans: list[tuple[int, int]] = []  # for valgrind

    def _read(self, _context: int, out: int, offset: int, size: int) -> int:
        if offset + size > len(self.data):
            raise Fault(f"read of {size} bytes at {offset} from a source of {len(self.data)}")
        if self._fails(offset, size):
            return 1
        self.machine.write(out, self.data[offset : offset + size])
        for start, stop in self.secret_spans:
            if (overlap := min(stop, offset + size) - max(start, offset)) > 0:
                self.machine.mark_secret(out + max(start - offset, 0), overlap)
        return 0


class Sink(_Served):
    def __init__(self, machine: Machine, fail_at: int | None) -> None:
        super().__init__(machine, fail_at, self._write)
        self.data = b""

    def _write(self, _context: int, data: int, size: int) -> int:
        if self._fails(len(self.data), size):
            return 1
        self.data += self.machine.read(data, size) if size else b""
        return 0
