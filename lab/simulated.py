"""Calls on the simulated chips, by each chip's calling convention."""

import ctypes
import mmap
from abc import abstractmethod
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .build import CALLBACK_SLOTS, Program
from .errors import DoesNotFit, Fault
from .interface import UNWRITTEN, Machine, round_up
from .platforms import Target
from .simulator import Chip, Stop, library
from .values import Buffer, Cost, Footprint, Result, Sized

_LONGEST_PATH = 1 << 27
_SITE_WORDS = 5  # in a sim_site
_FLASH_READ = 0x40000000  # marks a read in a path


class SimulatedMachine(Machine):
    """A call returns to the first of a row of traps after the program; callbacks are the others."""

    cycle_limit = 8_000_000_000  # sntrup1277 key generation takes billions on an AVR without MUL

    _RETURN: bytes  # the instruction in each trap
    _SAVED: Sequence[int]  # registers that a function must keep
    _SP_POINTS_BELOW: int  # 1 where the stack pointer names the next free byte

    def __init__(self, target: Target, flags: Sequence[str], program: Program) -> None:
        self._chip = chip = Chip(target, program)
        self._state = chip.state
        super().__init__(target, flags, program, range(chip.static_end, chip.ram.stop), guard=4)
        traps = self._RETURN * (CALLBACK_SLOTS + 1)
        self._state.trap_start, self._state.trap_size = round_up(chip.flash_end, 4), len(traps)
        chip.write_flash(self._state.trap_start, traps)
        # A program that fills the first 64 KB of an AVR sets room aside there under this name.
        room = program.symbols.get("lab_flash_room")
        self._flash_top = room.address if room else self._state.trap_start + len(traps)
        self._flash_limit = room.address + room.size if room else target.flash
        if target.kind == "avr":
            self._flash_limit = min(self._flash_limit, 1 << 16)

    def read(self, address: int, size: int) -> bytes:
        return self._chip.read(address, size)

    def write(self, address: int, data: bytes, *, secret: bool = False) -> None:
        self._chip.write(address, data)

    def mark_secret(self, address: int, size: int) -> None:
        """Secrets are found here by comparing traces, so there is nothing to mark."""

    def close(self) -> None:
        self._chip.close()

    def flash(self, data: bytes) -> Buffer:
        address = round_up(self._flash_top, 4)
        if address + len(data) > self._flash_limit:
            raise DoesNotFit(f"no room for {len(data)} more bytes of constants in flash")
        self._chip.write_flash(address, data)
        self._flash_top = address + len(data)
        return Buffer(self, address, len(data))

    @contextmanager
    def scope(self) -> Iterator[None]:
        flash_top = self._flash_top
        try:
            with super().scope():
                yield
        finally:
            self._flash_top = flash_top

    @property
    def cycles(self) -> int:
        return int(self._state.cycles)

    def ram(self) -> bytes:
        """All of RAM."""
        return self.read(self._chip.ram.start, len(self._chip.ram))

    def dead_stack(self) -> bytes:
        """What the last call left on the stack."""
        lowest = self._state.lowest_sp + self._SP_POINTS_BELOW
        return self.read(lowest, self._arena.stop - lowest)

    def divergence(self, first: Result, second: Result) -> str | None:
        """Where two calls made with `path=True` part, or None if they do not."""
        if first.trace == second.trace:
            return None
        for step, (one, other) in enumerate(zip(first.path, second.path, strict=False)):
            if one != other:
                last = next(first.path[i] for i in range(step - 1, -1, -1) if first.path[i] < _FLASH_READ)
                what = "flash read" if one & _FLASH_READ else "branch"
                return f"the {what} at {self._chip.locate(last)} differs, at step {step:,}"
        return "the traces differ; call with path=True to see where"

    def _call(
        self,
        address: int,
        arguments: list[Sized],
        returns: str,
        *,
        profile: bool,
        path: bool,
        interrupts: bool,
    ) -> Result:
        state = self._state
        floor = min(self._top + self._guard, self._arena.stop)
        self.write(floor, bytes([UNWRITTEN]) * (self._arena.stop - floor))
        pushed = self._pass(arguments)
        if self._arena.stop - len(pushed) < floor:
            raise DoesNotFit("the buffers leave no room for a stack")
        self.write(self._arena.stop - len(pushed), pushed)
        state.sp = state.lowest_sp = entry_sp = self._arena.stop - len(pushed) - self._SP_POINTS_BELOW
        state.stack_floor = floor - self._SP_POINTS_BELOW
        state.pc = address & ~1
        state.cycles = state.multiplies = state.trace = state.depth = state.path_len = 0
        state.cycle_limit, state.interrupts, state.path_cap = self.cycle_limit, interrupts, _LONGEST_PATH
        sites = array("Q", bytes(8 * _SITE_WORDS * (state.flash_size // 2 + 1) * profile))
        state.profile = sites.buffer_info()[0] if profile else None
        steps = mmap.mmap(-1, 4 * _LONGEST_PATH) if path else None
        state.path = ctypes.addressof(ctypes.c_char.from_buffer(steps)) if steps else None
        before = state.registers[:]

        self._run()

        after = state.registers[:]
        if changed := [f"r{number}" for number in self._SAVED if before[number] != after[number]]:
            raise Fault(f"{self._chip.function_at(address)[0]} did not restore {', '.join(changed)}")
        if state.sp != entry_sp + self._popped_by_return():
            raise Fault(f"{self._chip.function_at(address)[0]} did not restore the stack pointer")
        return Result(
            value=self._narrow(returns, self._returned(self.width(returns))),
            cycles=state.cycles,
            stack=self._arena.stop - state.lowest_sp - self._SP_POINTS_BELOW,
            trace=state.trace,
            multiplies=state.multiplies,
            profile=self._by_function(sites, address) if profile else {},
            footprints=self._footprints(sites) if profile else {},
            path=memoryview(steps).cast("I")[: state.path_len] if steps else (),
        )

    def _run(self) -> None:
        while (stop := library().sim_run(self._chip.handle)) == Stop.TRAP:
            slot = (self._state.pc - self._state.trap_start) // 2
            if slot == 0:
                return
            if slot > len(self._callbacks):
                raise Fault("call of a callback that has been freed")
            function, types = self._callbacks[slot - 1]
            received = self._received([self.width(each) for each in types])
            self._answer(function(*map(self._narrow, types, received)) or 0)
        raise self._chip.failure(stop)

    def _visited(self, sites: Sequence[int]) -> Iterator[tuple[str, int, Sequence[int]]]:
        """Each instruction that ran: its function, its offset there, and its sim_site."""
        end = self._state.trap_start + self._state.trap_size
        for index, cycles in enumerate(sites[: _SITE_WORDS * end // 2 : _SITE_WORDS]):
            if cycles:
                name, start = self._chip.function_at(2 * index)
                yield name, 2 * index - start, sites[_SITE_WORDS * index : _SITE_WORDS * (index + 1)]

    def _footprints(self, sites: Sequence[int]) -> dict[str, Footprint]:
        return {
            name: Footprint(stack, frozenset(number for number in range(32) if changed >> number & 1))
            for name, offset, (_, calls, _, stack, changed) in self._visited(sites)
            if calls and offset == 0
        }

    def _by_function(self, sites: Sequence[int], entry: int) -> dict[str, Cost]:
        totals: dict[str, Cost] = {}
        for name, _, (cycles, calls, with_callees, _, _) in self._visited(sites):
            before = totals.get(name, Cost(0, 0, 0))
            totals[name] = Cost(
                before.cycles + cycles, before.calls + calls, before.with_callees + with_callees
            )
        name = self._chip.function_at(entry)[0]
        totals[name] = Cost(totals[name].cycles, 1, self.cycles)
        return dict(sorted(totals.items(), key=lambda item: -item[1].cycles))

    @abstractmethod
    def _pass(self, arguments: list[Sized]) -> bytes:
        """Set all registers for a call that returns to the first trap, and give the top of its stack."""

    @abstractmethod
    def _popped_by_return(self) -> int: ...

    @abstractmethod
    def _returned(self, size: int) -> int: ...

    @abstractmethod
    def _received(self, sizes: list[int]) -> list[int]:
        """A callback's arguments."""

    @abstractmethod
    def _answer(self, value: int) -> None:
        """Give a callback's value, and spoil the registers that a real one might."""


class AvrMachine(SimulatedMachine):
    _RETURN = bytes.fromhex("0895")
    _SAVED = (1, *range(2, 18), 28, 29)
    _SP_POINTS_BELOW = 1

    def _callback_pointer(self, slot: int) -> int:
        return int(self._state.trap_start) // 2 + slot

    def _popped_by_return(self) -> int:
        return 3 if self.target.flash > 1 << 17 else 2

    def _pass(self, arguments: list[Sized]) -> bytes:
        registers = [(0x6B + 37 * number) % 256 for number in range(32)]
        registers[1] = 0
        stacked, low = b"", 26
        for value, size in arguments:
            data = self.encode(f"u{8 * size}", [value])
            low -= round_up(size, 2)
            if low >= 8:
                registers[low : low + size] = data
            else:
                stacked += data
        self._state.registers[:] = registers
        return self._callback_pointer(0).to_bytes(self._popped_by_return(), "big") + stacked

    def _from_registers(self, low: int, size: int) -> int:
        return int.from_bytes(bytes(self._state.registers[low : low + size]), "little")

    def _returned(self, size: int) -> int:
        return self._from_registers(26 - round_up(size, 2), size)

    def _received(self, sizes: list[int]) -> list[int]:
        if self._state.registers[1] != 0:
            raise Fault("r1 is not zero on entry to a callback")
        values, low = [], 26
        for size in sizes:
            low -= round_up(size, 2)
            values.append(self._from_registers(low, size))
        return values

    def _answer(self, value: int) -> None:
        registers = self._state.registers
        registers[18:28] = [0xD1] * 6 + [value & 0xFF, value >> 8 & 0xFF, 0xD1, 0xD1]
        registers[0] = registers[30] = registers[31] = 0xD1


class CortexM0Machine(SimulatedMachine):
    _RETURN = bytes.fromhex("7047")
    _SAVED = range(4, 12)
    _SP_POINTS_BELOW = 0

    def _callback_pointer(self, slot: int) -> int:
        return int(self._state.trap_start) + 2 * slot + 1

    def _popped_by_return(self) -> int:
        return 0

    def _pass(self, arguments: list[Sized]) -> bytes:
        words = self._words(arguments)
        registers = [0x6B8B4567 * (number + 1) % (1 << 32) for number in range(32)]
        registers[: len(words[:4])] = words[:4]
        registers[14] = self._callback_pointer(0)
        self._state.registers[:] = registers
        return self.encode("u32", words[4:] + [0] * (len(words[4:]) % 2))

    def _returned(self, size: int) -> int:
        return int(self._state.registers[0] | self._state.registers[1] << 32)

    def _received(self, sizes: list[int]) -> list[int]:
        stacked = self.read(self._state.sp, 4 * len(sizes[4:]))
        return [*self._state.registers[: len(sizes[:4])], *self.decode("u32", stacked)]

    def _answer(self, value: int) -> None:
        registers = self._state.registers
        registers[0] = value % (1 << 32)
        registers[1] = registers[2] = registers[3] = registers[12] = 0xD1D1D1D1
