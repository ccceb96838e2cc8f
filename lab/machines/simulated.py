"""Calls on the simulated chips, by each chip's calling convention."""

import ctypes
import mmap
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lab.build import CALLBACK_SLOTS, Program
from lab.chip import REGISTERS, Chip, Stop, library
from lab.errors import DoesNotFit, Fault
from lab.platforms import Target
from lab.values import Buffer, Result, Sized

from .base import UNWRITTEN, Machine, Watch, round_up
from .profile import Profile

_LONGEST_PATH = 1 << 27
_ACCESS, _OPERAND = 0x40000000, 0x80000000  # mark the steps of a path that are not instructions
_SCRAMBLED = [0x6B8B4567 * (number + 1) % (1 << 32) for number in range(REGISTERS)]


class SimulatedMachine(Machine):
    """A call returns to the first of a row of traps after the program; callbacks are the others."""

    cycle_limit = 8_000_000_000  # sntrup1277 key generation takes billions on an AVR without MUL

    register_names: Sequence[str]  # by their numbers in a footprint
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
        self._flash_top = self._state.trap_start + len(traps)
        self._flash_limit = min(target.flash, 1 << 8 * target.word)  # as far as a pointer reaches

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

    def registers(self) -> dict[str, int]:
        """What the last call left in the registers."""
        return dict(zip(self.register_names, self._state.registers, strict=False))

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
                last = next(first.path[i] for i in range(step - 1, -1, -1) if first.path[i] < _ACCESS)
                what = "operand" if one & _OPERAND else "branch"
                if one & _ACCESS:
                    what = "RAM address" if one - _ACCESS in self._chip.ram else "flash read"
                return f"the {what} at {self._chip.locate(last)} differs, at step {step:,}"
        return "the traces differ; call with path=True to see where"

    def _call(self, address: int, arguments: list[Sized], returns: str, watch: Watch) -> Result:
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
        state.cycle_limit, state.path_cap = self.cycle_limit, _LONGEST_PATH
        state.interrupts, state.addresses = watch.interrupts, watch.addresses
        profile = Profile(self._chip) if watch.profile else None
        state.profile = profile.address if profile else None
        steps = mmap.mmap(-1, 4 * _LONGEST_PATH) if watch.path else None
        state.path = ctypes.addressof(ctypes.c_char.from_buffer(steps)) if steps else None
        before = state.registers[:]

        self._run()

        after, (name, _) = state.registers[:], self._chip.function_at(address)
        if changed := [self.register_names[n] for n in self._SAVED if before[n] != after[n]]:
            raise Fault(f"{name} did not restore {', '.join(changed)}")
        if state.sp != entry_sp + self._popped_by_return():
            raise Fault(f"{name} did not restore the stack pointer")
        return Result(
            value=self._narrow(returns, self._returned(self.width(returns))),
            cycles=state.cycles,
            stack=self._arena.stop - state.lowest_sp - self._SP_POINTS_BELOW,
            trace=state.trace,
            multiplies=state.multiplies,
            profile=profile.costs(name) if profile else {},
            footprints=profile.footprints() if profile else {},
            path=memoryview(steps).cast("I")[: state.path_len] if steps else (),
        )

    def _run(self) -> None:
        while (stop := library().sim_run(self._chip.handle)) == Stop.TRAP:
            slot = (self._state.pc - self._state.trap_start) // 2
            if slot == 0:
                return
            callback = self._callback(slot)
            self._answer(callback.function(*self._received(callback.words)) or 0)
        raise self._chip.failure(stop)

    @abstractmethod
    def _pass(self, arguments: list[Sized]) -> bytes:
        """Set up a call that returns to the first trap, and give the top of its stack.

        Unused registers get values that all differ, so that one restored from another's place shows.
        """

    @abstractmethod
    def _popped_by_return(self) -> int: ...

    @abstractmethod
    def _returned(self, size: int) -> int: ...

    @abstractmethod
    def _received(self, words: int) -> list[int]:
        """A callback's arguments."""

    @abstractmethod
    def _answer(self, value: int) -> None:
        """Give a callback's value, and spoil the registers that a real one might."""


class AvrMachine(SimulatedMachine):
    """Arguments take even numbers of registers from r25 down to r8, and then the stack."""

    register_names = tuple(f"r{number}" for number in range(32))
    _RETURN = bytes.fromhex("0895")  # ret
    _SAVED = (*range(1, 18), 28, 29)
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
        self._state.registers[:32] = registers
        return self._callback_pointer(0).to_bytes(self._popped_by_return(), "big") + stacked

    def _from_registers(self, low: int, size: int) -> int:
        return int.from_bytes(bytes(self._state.registers[low : low + size]), "little")

    def _returned(self, size: int) -> int:
        return self._from_registers(26 - round_up(size, 2), size)

    def _received(self, words: int) -> list[int]:
        if self._state.registers[1] != 0:
            raise Fault("r1 is not zero on entry to a callback")
        return [self._from_registers(24 - 2 * word, 2) for word in range(words)]

    def _answer(self, value: int) -> None:
        registers = self._state.registers
        registers[18:28] = [0xD1] * 6 + [value & 0xFF, value >> 8 & 0xFF, 0xD1, 0xD1]
        registers[0] = registers[30] = registers[31] = 0xD1


class CortexMachine(SimulatedMachine):
    """Arguments take r0 to r3, and then the stack, which stays aligned to 8 bytes."""

    register_names = (*(f"r{n}" for n in range(13)), "sp", "lr", "pc", *(f"s{n}" for n in range(32)), "fpscr")
    _RETURN = bytes.fromhex("7047")  # bx lr
    _SAVED = (*range(4, 12), *range(32, 49))  # r4 to r11, s16 to s31 and FPSCR
    _SP_POINTS_BELOW = 0

    def _callback_pointer(self, slot: int) -> int:
        return int(self._state.trap_start) + 2 * slot + 1

    def _popped_by_return(self) -> int:
        return 0

    def _pass(self, arguments: list[Sized]) -> bytes:
        words = self._words(arguments)
        registers = [*_SCRAMBLED[:-1], 0]
        registers[: len(words[:4])] = words[:4]
        registers[14] = self._callback_pointer(0)
        self._state.registers[:] = registers
        return self.encode("u32", words[4:] + [0] * (len(words[4:]) % 2))

    def _returned(self, size: int) -> int:
        return int(self._state.registers[0] | self._state.registers[1] << 32)

    def _received(self, words: int) -> list[int]:
        stacked = self.read(self._state.sp, 4 * max(words - 4, 0))
        return [*self._state.registers[: min(words, 4)], *self.decode("u32", stacked)]

    def _answer(self, value: int) -> None:
        registers = self._state.registers
        registers[0] = value % (1 << 32)
        registers[1] = registers[2] = registers[3] = registers[12] = 0xD1D1D1D1
        registers[16:32] = [0xD1D1D1D1] * 16


class Rv32Machine(SimulatedMachine):
    """Arguments take a0 to a7, and then the stack, which stays aligned to 16 bytes."""

    register_names = (
        *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
        *(f"a{n}" for n in range(8)),
        *(f"s{n}" for n in range(2, 12)),
        *(f"t{n}" for n in range(3, 7)),
    )
    _RETURN = bytes.fromhex("8280")  # c.jr ra
    _SAVED = (3, 4, 8, 9, *range(18, 28))
    _SP_POINTS_BELOW = 0

    def _callback_pointer(self, slot: int) -> int:
        return int(self._state.trap_start) + 2 * slot

    def _popped_by_return(self) -> int:
        return 0

    def _pass(self, arguments: list[Sized]) -> bytes:
        words = self._words(arguments)
        registers = [0, self._callback_pointer(0), *_SCRAMBLED[2:]]
        registers[10 : 10 + len(words[:8])] = words[:8]
        self._state.registers[:] = registers
        return self.encode("u32", words[8:] + [0] * (-len(words[8:]) % 4))

    def _returned(self, size: int) -> int:
        return int(self._state.registers[10] | self._state.registers[11] << 32)

    def _received(self, words: int) -> list[int]:
        return list(self._state.registers[10 : 10 + words])

    def _answer(self, value: int) -> None:
        for number in (5, 6, 7, *range(11, 18), *range(28, 32)):
            self._state.registers[number] = 0xD1D1D1D1
        self._state.registers[10] = value % (1 << 32)


SIMULATED_MACHINES: dict[str, type[AvrMachine | CortexMachine | Rv32Machine]] = {
    "avr": AvrMachine,
    "cortex-m": CortexMachine,
    "rv32": Rv32Machine,
}
