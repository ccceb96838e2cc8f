"""A simulated chip with its memories: the binding to lab/sim. Machines and boards are built on it."""

import bisect
import ctypes
import enum
import functools
import re
import weakref
from ctypes import POINTER, c_char, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p

from .build import AVR_RAM_SPACE, Program
from .cache import ROOT, cached, run_tool, source_digest, tool_identity
from .errors import DoesNotFit, Fault, LabError
from .platforms import Target

REGISTERS = 49  # as SIM_REGISTERS


class Stop(enum.IntEnum):
    TRAP = 1
    TIMEOUT = 2
    STACK = 3
    FAULT = 4


class State(ctypes.Structure):
    """The start of `struct sim`."""

    _fields_ = (
        ("flash", c_void_p),
        ("ram", c_void_p),
        ("flash_size", c_uint32),
        ("ram_start", c_uint32),
        ("ram_size", c_uint32),
        ("registers", c_uint32 * REGISTERS),
        ("pc", c_uint32),
        ("sp", c_uint32),
        ("trap_start", c_uint32),
        ("trap_size", c_uint32),
        ("stack_floor", c_uint32),
        ("lowest_sp", c_uint32),
        ("interrupts", c_uint32),
        ("addresses", c_uint32),
        ("depth", c_uint32),
        ("cycles", c_uint64),
        ("cycle_limit", c_uint64),
        ("multiplies", c_uint64),
        ("trace", c_uint64),
        ("profile", c_void_p),
        ("path", c_void_p),
        ("path_cap", c_uint64),
        ("path_len", c_uint64),
        ("message", c_char * 160),
    )


@functools.cache
def library() -> ctypes.CDLL:
    sources = sorted((ROOT / "lab" / "sim").glob("*.c"))
    command = ["gcc", "-std=gnu99", "-O2", "-shared", "-fPIC", "-fno-plt", "-Wl,-Bsymbolic"]
    path = cached(
        (tool_identity("gcc"), command, [source_digest(each) for each in sources]),
        ".so",
        lambda output: run_tool([*command, *sources, "-lsimavr", "-lunicorn", "-o", output]),
    )
    loaded = ctypes.CDLL(str(path))
    sim = POINTER(State)
    for name, returns, arguments in (
        ("sim_open", sim, (c_char_p, c_uint32, c_uint32)),
        ("sim_run", c_int, (sim,)),
        ("sim_close", None, (sim,)),
        ("sim_board_run", c_int, (sim,)),
        ("sim_board_send", c_size_t, (sim, c_char_p, c_size_t)),
        ("sim_board_receive", c_size_t, (sim, c_char_p, c_size_t)),
        ("sim_board_analog", None, (sim, c_int, c_uint32)),
        ("sim_board_jitter", None, (sim, c_uint32)),
        ("sim_board_register", ctypes.c_uint8, (sim, ctypes.c_uint16)),
        ("sim_board_eeprom", c_void_p, (sim, POINTER(c_uint32))),
    ):
        function = getattr(loaded, name)
        function.restype, function.argtypes = returns, arguments
    return loaded


class Chip:
    """A program lies in its flash, and the program's static data in its RAM."""

    def __init__(self, target: Target, program: Program) -> None:
        self.handle = library().sim_open(target.chip.encode(), target.flash, target.ram)
        if not self.handle:
            raise LabError(f"cannot simulate {target.name} with {target.ram} bytes of RAM")
        self.close = weakref.finalize(self, library().sim_close, self.handle)
        self.state: State = self.handle.contents
        self._unit = target.unit
        self.ram = range(self.state.ram_start, self.state.ram_start + target.ram)
        self.flash_end = 0
        for segment in program.segments:
            if segment.data and segment.load_address < AVR_RAM_SPACE:
                self.write_flash(segment.load_address, segment.data)
                self.flash_end = max(self.flash_end, segment.load_address + len(segment.data))
        self.static_end = self.ram.start
        for segment in program.ram_segments:
            address = segment.run_address & (0xFFFF if target.kind == "avr" else -1)
            self.write(address, segment.data.ljust(segment.size, b"\0"))
            self.static_end = max(self.static_end, address + segment.size)
        self._code = sorted(
            (symbol.address & ~1, name)
            for name, symbol in program.symbols.items()
            if symbol.address < self.flash_end and (symbol.size or symbol.is_function)
        )

    def write_flash(self, address: int, data: bytes) -> None:
        if address + len(data) > self.state.flash_size:
            raise DoesNotFit(f"the chip has only {self.state.flash_size} bytes of flash")
        ctypes.memmove(self.state.flash + address, data, len(data))

    def _pointer(self, address: int, size: int) -> int:
        if address < self.ram.start or address + size > self.ram.stop:
            raise Fault(f"{size} bytes at {address:#x} are not in RAM")
        return int(self.state.ram + address - self.ram.start)

    def read(self, address: int, size: int) -> bytes:
        if self.ram.start > self.state.flash_size >= address + size:  # one address space, as on Cortex-M
            return ctypes.string_at(self.state.flash + address, size)
        return ctypes.string_at(self._pointer(address, size), size)

    def write(self, address: int, data: bytes) -> None:
        ctypes.memmove(self._pointer(address, len(data)), data, len(data))

    def function_at(self, address: int) -> tuple[str, int]:
        """The function that holds an address, and where it starts."""
        index = bisect.bisect_right(self._code, address, key=lambda entry: entry[0]) - 1
        if index < 0 or address >= self.flash_end:
            return "(callback)", self.flash_end
        start, name = self._code[index]
        return re.split(r"[.@]", name)[0], start

    @functools.cached_property
    def functions(self) -> list[tuple[str, int, int]]:
        """Each function's name, start and end, as `function_at` has them. The callbacks' traps come last."""
        starts = [*sorted({start for start, _ in self._code}), self.flash_end]
        stops = [*starts[1:], self.state.flash_size]
        return [(self.function_at(start)[0], start, stop) for start, stop in zip(starts, stops, strict=True)]

    def locate(self, address: int) -> str:
        name, start = self.function_at(address)
        return f"{name}+{address - start:#x} ({address:#x})"

    def failure(self, stop: int) -> LabError:
        where = self.locate(self.state.pc)
        if stop == Stop.STACK:
            return DoesNotFit(f"the stack met static data or buffers in {where}")
        if stop == Stop.TIMEOUT:
            return Fault(f"still running after {self.state.cycles:,} {self._unit}, in {where}")
        message = re.sub(r"\x1b\[\d+m", "", self.state.message.decode(errors="replace")).strip()
        return Fault(f"{message}, in {where}")
