"""What every target offers: memory, callbacks, and calling a function by name."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lab import build
from lab.callbacks import Rng, Sink, Source
from lab.errors import DoesNotFit, Fault, LabError
from lab.platforms import Target
from lab.values import Argument, Buffer, Result, Sized

UNWRITTEN = 0xA5  # what fresh buffers and the unused stack hold
_GUARD = bytes.fromhex("c93e71d4")
CALLBACK_WORDS = 6  # the most arguments of a callback, as in lab/monitor/monitor.c


class Callback(NamedTuple):
    function: Callable[..., int | None]
    words: int  # of arguments


class Watch(NamedTuple):
    """The options of `Machine.call`, which only the simulated chips heed."""

    profile: bool
    path: bool
    interrupts: bool
    addresses: bool


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


class Machine(ABC):
    """A linked program on a target. Buffers grow upwards from its static data, with guard bytes between."""

    def __init__(
        self, target: Target, flags: Sequence[str], program: build.Program, arena: range, guard: int
    ) -> None:
        self.target = target
        self.flags = tuple(flags)
        self.program = program
        self._arena = arena
        self._guard = guard
        self._top = arena.start
        self._buffers: list[Buffer] = []
        self._callbacks: list[Callback] = []

    # Memory

    def buffer(self, content: bytes | int, *, odd: bool = False, secret: bool = False) -> Buffer:
        """A copy of `content`, or that many unwritten bytes. It is aligned for any use unless `odd`."""
        data = bytes([UNWRITTEN]) * content if isinstance(content, int) else bytes(content)
        address = round_up(self._top + self._guard, 1 if self.target.kind == "avr" else 8)
        address |= odd
        if address + len(data) + self._guard > self._arena.stop:
            raise DoesNotFit(f"no room for {len(data)} more bytes in the RAM of {self.target.name}")
        buffer = Buffer(self, address, len(data))
        self._top = address + len(data)
        self._buffers.append(buffer)
        self._fence(buffer)
        buffer.write(data, secret=secret)
        return buffer

    def array(self, ctype: str, values: Iterable[int], *, secret: bool = False) -> Buffer:
        """A buffer of integers in the target's byte order. Read it back with `ints`."""
        return self.buffer(self.encode(ctype, values), secret=secret)

    def struct(self, *members: Argument) -> Buffer:
        """A struct with the target's layout. Members are written like arguments."""
        data = b""
        for member in map(self._sized, members):
            data = data.ljust(round_up(len(data), 1 if self.target.kind == "avr" else member.size), b"\0")
            data += self.encode(f"u{8 * member.size}", [member.value])
        return self.buffer(data.ljust(round_up(len(data), self.target.word), b"\0"))

    def flash(self, data: bytes) -> Buffer:
        """A constant as if declared with WATTLE_FLASH. It takes no RAM on the simulated chips."""
        return self.buffer(data)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Free the buffers and callbacks made inside when the block ends."""
        top, buffers, callbacks = self._top, len(self._buffers), len(self._callbacks)
        try:
            yield
        finally:
            self._top = top
            del self._buffers[buffers:], self._callbacks[callbacks:]

    def width(self, ctype: str) -> int:
        """The bytes of "int", "size", "ptr", or a type such as "u8" or "i32"."""
        named = {"int": min(self.target.word, 4), "size": self.target.word, "ptr": self.target.word}
        return named.get(ctype) or int(ctype[1:]) // 8

    def encode(self, ctype: str, values: Iterable[int]) -> bytes:
        size, order = self.width(ctype), self.target.byte_order
        mask = (1 << 8 * size) - 1
        return b"".join((int(value) & mask).to_bytes(size, order) for value in values)

    def decode(self, ctype: str, data: bytes) -> list[int]:
        size, order, signed = self.width(ctype), self.target.byte_order, ctype.startswith("i")
        return [int.from_bytes(data[i : i + size], order, signed=signed) for i in range(0, len(data), size)]

    # The program

    def symbol(self, name: str) -> int:
        """What C would give for &name."""
        address, _, is_function = self._lookup(name)
        if self.target.kind == "avr":
            return (address // 2 if is_function else address) & 0xFFFF
        return address

    def constants(self, *expressions: str, include: Sequence[str] = ()) -> list[int]:
        """Evaluate constant expressions for this target, after wattle.h and the headers of `include`."""
        flags = [flag for flag in self.flags if flag.startswith("-D")]
        return build.evaluate(self.target, flags, expressions, ("wattle.h", *include))

    def constant(self, expression: str, include: Sequence[str] = ()) -> int:
        return self.constants(expression, include=include)[0]

    # Callbacks

    def callback(self, function: Callable[..., int | None]) -> int:
        """A C function pointer that runs `function`. Its arguments are unsigned and pointer-sized."""
        if len(self._callbacks) == build.CALLBACK_SLOTS:
            raise LabError("too many callbacks at once; free them with `with machine.scope():`")
        words = len(inspect.signature(function).parameters)
        if words > CALLBACK_WORDS:
            raise LabError(f"a callback takes at most {CALLBACK_WORDS} arguments, not {words}")
        self._callbacks.append(Callback(function, words))
        return self._callback_pointer(len(self._callbacks))

    def rng(self, stream: bytes | Callable[[int], bytes], *, fail_at: int | None = None) -> Rng:
        """A wattle_rng that gives out `stream` as a secret, and fails at its end or at call `fail_at`."""
        return Rng(self, stream, fail_at)

    def source(self, data: bytes, *, fail_at: int | None = None) -> Source:
        """A wattle_source whose data stays on the host."""
        return Source(self, data, fail_at)

    def sink(self, *, fail_at: int | None = None) -> Sink:
        """A wattle_sink that collects on the host."""
        return Sink(self, fail_at)

    def drbg(self, seed: bytes) -> Buffer:
        """A wattle_rng on the library's own generator. The roots must hold DRBG_ROOTS."""
        state = self.buffer(self.constant("sizeof(wattle_drbg)"))
        self.call("wattle_drbg_init", state, seed)
        return self.struct("wattle_drbg_fill", state)

    # Calls

    def call(
        self,
        name: str,
        *arguments: Argument,
        returns: str = "int",
        profile: bool = False,
        path: bool = False,
        interrupts: bool = False,
        addresses: bool = False,
    ) -> Result:
        """Call a function, and check the guard bytes and on the simulated chips the saved registers.

        `profile` and `path` fill those members of the result. With `interrupts`, whatever an interrupt
        would push is written below the stack pointer after every instruction where one could come.
        With `addresses`, the trace of a 32-bit chip takes in every address of RAM that is used.
        """
        address = self._lookup(name).address
        with self.scope():
            sized = [self._sized(each) for each in arguments]
            result = self._call(address, sized, returns, Watch(profile, path, interrupts, addresses))
            self._check_guards(name)
        return result

    @property
    def cycles(self) -> int:
        """The cycles of the current call so far, for use in a callback; 0 where none are counted."""
        return 0

    def _lookup(self, name: str) -> build.Symbol:
        if name not in self.program.symbols:
            raise LabError(f"{name} is not in the program; is it among the roots?")
        return self.program.symbols[name]

    def _callback(self, slot: int) -> Callback:
        if slot > len(self._callbacks):
            raise Fault("call of a callback that has been freed")
        return self._callbacks[slot - 1]

    def _sized(self, argument: Argument) -> Sized:
        if isinstance(argument, Sized):
            return argument
        if isinstance(argument, bytes | bytearray):
            argument = self.buffer(argument)
        if isinstance(argument, Buffer):
            argument = argument.address
        value = self.symbol(argument) if isinstance(argument, str) else int(argument or 0)
        if not -(1 << 8 * self.target.word - 1) <= value < 1 << 8 * self.target.word:
            raise LabError(f"{value} is too wide for {self.target.name}; pass lab.u32({value})")
        return Sized(value, self.target.word)

    def _narrow(self, ctype: str, value: int) -> int:
        return self.decode(ctype, self.encode(ctype, [value]))[0]

    def _words(self, arguments: Sequence[Sized]) -> list[int]:
        """Arguments on a 32-bit or 64-bit ABI, where a pair of words starts at an even place, but for
        RV32's eight registers."""
        words: list[int] = []
        for value, size in arguments:
            if size > self.target.word:
                padded = self.target.kind != "rv32" or len(words) >= 8
                words += [0] * (len(words) % 2 * padded) + self.decode("ptr", self.encode("u64", [value]))
            else:
                words.append(value % (1 << 8 * self.target.word))
        return words

    def _guard_spans(self, buffer: Buffer) -> list[tuple[int, int]]:
        return [(buffer.address - self._guard, self._guard), (buffer.address + buffer.size, self._guard)]

    @staticmethod
    def _guard_bytes(address: int, size: int) -> bytes:
        """A function of the address, so that neighbours may share a guard."""
        return (_GUARD * (size // 4 + 2))[address % 4 :][:size]

    def _fence(self, buffer: Buffer) -> None:
        for address, size in self._guard_spans(buffer):
            self.write(address, self._guard_bytes(address, size))

    def _check_guards(self, name: str) -> None:
        spans = [span for buffer in self._buffers for span in self._guard_spans(buffer)]
        for index, (span, found) in enumerate(zip(spans, self._read_spans(spans), strict=True)):
            if found != self._guard_bytes(*span):
                buffer = self._buffers[index // 2]
                for each in self._buffers:
                    self._fence(each)
                side = "after" if index % 2 else "before"
                raise Fault(f"{name} wrote {side} buffer {index // 2}, which has {buffer.size} bytes")

    def _read_spans(self, spans: Sequence[tuple[int, int]]) -> list[bytes]:
        return [self.read(*span) for span in spans]

    # What each kind of target supplies

    @abstractmethod
    def read(self, address: int, size: int) -> bytes: ...

    @abstractmethod
    def write(self, address: int, data: bytes, *, secret: bool = False) -> None: ...

    @abstractmethod
    def mark_secret(self, address: int, size: int) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Release the simulator or the process. Dropping the machine does so too, in time."""

    @abstractmethod
    def _callback_pointer(self, slot: int) -> int: ...

    @abstractmethod
    def _call(self, address: int, arguments: list[Sized], returns: str, watch: Watch) -> Result: ...
