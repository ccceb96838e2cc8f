"""A whole AVR program from reset, at 16 MHz, with its serial port, EEPROM, timers and interrupts."""

import contextlib
import ctypes
import os
import tty
from collections.abc import Callable, Iterator
from pathlib import Path

from . import build
from .chip import Chip, Stop, library
from .errors import Fault, LabError
from .machines import UNWRITTEN
from .platforms import TARGETS

HZ = 16_000_000
_SLICE = HZ // 1000  # the serial port's input is topped up this often


class Board:
    """A crash or a watchdog reset raises Fault; a stack that meets static data raises DoesNotFit."""

    def __init__(self, elf: Path, target: str = "atmega328p", eeprom: bytes = b"") -> None:
        self.program = build.load(elf.resolve())
        self._target = TARGETS[target]
        self._boot(eeprom)

    def reset(self, *, keep_ram: bool = False) -> None:
        """Start again with the same EEPROM, as after a power cut or, with the RAM kept, a reset."""
        ram = self.chip.read(self.chip.ram.start, len(self.chip.ram))
        self._boot(self.eeprom)
        if keep_ram:
            self.chip.write(self.chip.ram.start, ram)

    def _boot(self, eeprom: bytes) -> None:
        self.halted = False  # asleep with interrupts off
        self.chip = chip = Chip(self._target, self.program)
        self._unsent = b""
        chip.write(chip.static_end, bytes([UNWRITTEN]) * (chip.ram.stop - chip.static_end))
        chip.state.stack_floor = chip.static_end - 1
        chip.state.lowest_sp = chip.ram.stop - 1
        size = ctypes.c_uint32()
        self._eeprom = library().sim_board_eeprom(chip.handle, size), size.value
        if len(eeprom) > size.value:
            raise LabError(f"the image has {len(eeprom)} bytes; the EEPROM has {size.value}")
        ctypes.memmove(self._eeprom[0], eeprom, len(eeprom))

    @property
    def cycles(self) -> int:
        return int(self.chip.state.cycles)

    @property
    def eeprom(self) -> bytes:
        """Each byte that the program writes takes 3.3 ms."""
        return ctypes.string_at(*self._eeprom)

    @property
    def untouched_ram(self) -> int:
        """The bytes above static data that were never written and that the stack pointer never passed."""
        chip = self.chip
        gap = chip.read(chip.static_end, max(chip.state.lowest_sp + 1 - chip.static_end, 0))
        return len(gap) - len(gap.lstrip(bytes([UNWRITTEN])))

    @property
    def led(self) -> bool:
        """Whether an Uno drives its built-in LED."""
        ddrb, portb = (library().sim_board_register(self.chip.handle, address) for address in (0x24, 0x25))
        return bool(ddrb & portb & 1 << 5)

    def set_jitter(self, seed: int) -> None:
        """Make the watchdog's periods uneven until the next reset, in a way that `seed` fixes."""
        library().sim_board_jitter(self.chip.handle, seed)

    def set_analog(self, channel: int, millivolts: int) -> None:
        """The supply and the reference are at 5 V."""
        library().sim_board_analog(self.chip.handle, channel, millivolts)

    def send(self, data: bytes) -> None:
        """Queue bytes for the serial port. They arrive at its baud rate once its receiver is on."""
        self._unsent += data

    def run(self, cycles: int) -> bytes:
        """Run that long, or until the chip halts, and return what its serial port sent."""
        chip, end, output = self.chip, self.cycles + cycles, b""
        piece = ctypes.create_string_buffer(1 << 16)
        while self.cycles < end and not self.halted:
            sent = library().sim_board_send(chip.handle, self._unsent, len(self._unsent))
            self._unsent = self._unsent[sent:]
            chip.state.cycle_limit = min(end, self.cycles + _SLICE) if self._unsent else end
            stop = library().sim_board_run(chip.handle)
            output += ctypes.string_at(piece, library().sim_board_receive(chip.handle, piece, len(piece)))
            self.halted = stop == Stop.TRAP
            if stop not in (Stop.TRAP, Stop.TIMEOUT):
                raise chip.failure(stop)
        return output

    def run_until(self, marker: bytes, seconds: float = 60) -> bytes:
        """Run until the serial port has sent `marker`, for at most that many simulated seconds."""
        end, output = self.cycles + seconds * HZ, b""
        while marker not in output:
            if self.halted or self.cycles >= end:
                raise Fault(f"the board never sent {marker!r}; its last output was {output[-80:]!r}")
            output += self.run(10 * _SLICE)
        return output

    @contextlib.contextmanager
    def terminal(self) -> Iterator["Terminal"]:
        """The serial port as a pseudo-terminal, for a real program to open."""
        ours, theirs = os.openpty()
        try:
            tty.setraw(theirs)
            os.set_blocking(ours, False)
            yield Terminal(self, ours, os.ttyname(theirs))
        finally:
            os.close(ours)
            os.close(theirs)


class Terminal:
    def __init__(self, board: Board, descriptor: int, path: str) -> None:
        self.path = path
        self.to_board: Callable[[bytes], bytes] = bytes  # what the line does to the bytes
        self.from_board: Callable[[bytes], bytes] = bytes
        self._board, self._descriptor = board, descriptor
        self._pending = b""

    def run(self, cycles: int) -> bytes:
        """As Board.run, carrying bytes both ways. What the other side has not yet taken waits."""
        with contextlib.suppress(BlockingIOError):
            self._board.send(self.to_board(os.read(self._descriptor, 1 << 16)))
        output = self._board.run(cycles)
        self._pending += self.from_board(output)
        with contextlib.suppress(BlockingIOError):
            self._pending = self._pending[os.write(self._descriptor, self._pending) :]
        return output
