"""What goes into a call and what comes out of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .machines import Machine


class Sized(NamedTuple):
    """An integer of a fixed width. A plain int is as wide as a pointer."""

    value: int
    size: int


def u8(value: int) -> Sized:
    return Sized(value, 1)


def u16(value: int) -> Sized:
    return Sized(value, 2)


def u32(value: int) -> Sized:
    return Sized(value, 4)


def u64(value: int) -> Sized:
    return Sized(value, 8)


@dataclass
class Buffer:
    """Bytes in the target's memory. As an argument it stands for its address."""

    machine: Machine = field(repr=False)
    address: int
    size: int

    def __len__(self) -> int:
        return self.size

    def __add__(self, offset: int) -> Buffer:
        return Buffer(self.machine, self.address + offset, self.size - offset)

    def read(self, size: int | None = None) -> bytes:
        return self.machine.read(self.address, self.size if size is None else size)

    def write(self, data: bytes, *, secret: bool = False) -> None:
        if len(data) > self.size:
            raise ValueError(f"{len(data)} bytes do not fit a buffer of {self.size}")
        self.machine.write(self.address, data, secret=secret)

    def ints(self, ctype: str) -> list[int]:
        """The contents as an array of `ctype`, such as "u16" or "i8"."""
        return self.machine.decode(ctype, self.read())

    def mark_secret(self) -> None:
        """From now on valgrind reports a branch or an address that depends on these bytes."""
        self.machine.mark_secret(self.address, self.size)


class Cost(NamedTuple):
    """One function's share of a call."""

    cycles: int  # in its own instructions
    calls: int
    with_callees: int  # from its calls to their returns; a function entered by a jump has none


class Footprint(NamedTuple):
    """What the calls of one function, with its callees, did to their callers."""

    stack: int  # the most bytes below the return address
    registers: frozenset[int]  # those that some call left different


@dataclass(frozen=True)
class Result:
    """A call's value. Only valgrind counts errors, and only the simulated chips give what follows them."""

    value: int
    errors: int = 0
    cycles: int = 0  # from the first instruction to the end of the return; on RV32, instructions
    stack: int = 0  # peak, with the return address and the arguments that are on the stack
    trace: int = 0  # digest of instruction addresses; beyond AVR, of flash reads and timed operands too
    multiplies: int = 0  # on ARMv7-M, the long ones only
    profile: dict[str, Cost] = field(default_factory=dict, repr=False)  # costliest first
    footprints: dict[str, Footprint] = field(default_factory=dict, repr=False)  # with the profile
    path: Sequence[int] = field(default=(), repr=False)  # all that the trace digests


# A string is the address of that symbol, bytes are a pointer to a copy, and None is NULL.
Argument = int | Sized | Buffer | str | bytes | None
