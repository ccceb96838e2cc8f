"""The targets: how to compile for each, and what runs the result."""

from dataclasses import dataclass, replace
from typing import Literal

from .cache import ROOT

KB = 1024
ARDUINO_FLAGS = ("-Os", "-flto")
PORTABLE_FLAGS = ("-DWATTLE_PORTABLE",)
SMALL_FLAGS = ("-DWATTLE_SMALL=1",)


@dataclass(frozen=True)
class Target:
    name: str
    kind: Literal["avr", "cortex-m", "rv32", "xtensa", "hosted"]
    compiler: str
    flags: tuple[str, ...]
    word: int  # bytes in a pointer and a size_t
    ram: int = 0  # 0 under an operating system
    flash: int = 0
    link_flags: tuple[str, ...] = ()
    simulated: bool = False  # by lab/sim, which counts cycles; all others run the monitor
    runner: tuple[str, ...] = ("{}",)  # the command that runs the monitor, whose path stands for {}
    byte_order: Literal["little", "big"] = "little"
    checks_memory: bool = False  # a tool watches every access, so guard bytes are not needed
    flash_start: int = 0

    @property
    def unit(self) -> str:
        """What its simulator counts."""
        return "instructions" if self.kind == "rv32" else "cycles"

    @property
    def chip(self) -> str:
        """The name without that of a way to build for it."""
        return self.name.removesuffix("-small").removesuffix("-fast").removesuffix("-indexing")


def _avr(name: str, ram: int, flash: int, mcu: str = "") -> Target:
    return Target(name, "avr", "avr-gcc", (f"-mmcu={mcu or name}",), 2, ram, flash, simulated=True)


_HEADLESS = ("-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none")


def _cortex(name: str, cpu: str, ram: int, flash: int, *flags: str, board: str = "") -> Target:
    qemu = ("qemu-system-arm", "-M", board, *_HEADLESS)
    runner = (*qemu, "-semihosting-config", "enable=on,target=native", "-kernel", "{}")
    target = Target(name, "cortex-m", "arm-none-eabi-gcc", (f"-mcpu={cpu}", "-mthumb", *flags), 4, ram, flash)
    return replace(target, runner=runner) if board else replace(target, simulated=True)


def _host(name: str, *flags: str) -> Target:
    return Target(name, "hosted", "gcc", (*flags, "-g1"), 8, link_flags=("-no-pie",))


def _built(target: Target, way: str, *flags: str) -> Target:
    return replace(target, name=f"{target.name}-{way}", flags=(*target.flags, *flags))


_UNO = _avr("atmega328p", 2 * KB, 32 * KB)
_ATMEGA1284 = _avr("atmega1284", 16 * KB, 128 * KB)
_CORTEX_M0 = _cortex("cortex-m0", "cortex-m0", 16 * KB, 128 * KB)
_FPU = ("-mfpu=fpv4-sp-d16", "-mfloat-abi=hard")
_CORTEX_M4 = _cortex("cortex-m4", "cortex-m4", 256 * KB, 1024 * KB, *_FPU)
_MPS2 = _cortex("mps2-an386", "cortex-m4", 256 * KB, 1024 * KB, *_FPU, board="mps2-an386")
_THUMB_INDEXING = "-DWATTLE_USE_ARMV6M"
_SANITIZE = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_INDEXING = "-DWATTLE_SECRET_INDEXING=1"
_VALGRIND = ("valgrind", "--quiet", "--error-limit=no", "--leak-check=no", "{}")
_RV32 = Target(
    "rv32imc",
    "rv32",
    "riscv64-unknown-elf-gcc",
    ("-march=rv32imc", "-mabi=ilp32", "-isystem", "/usr/include/newlib"),
    4,
    link_flags=("-nostdlib",),
)
_PICOLIBC = "/usr/lib/xtensa-lx106-elf"
_XTENSA = ("qemu-system-xtensa", "-M", "sim", "-cpu", "lx106", *_HEADLESS, "-semihosting")
_LX106 = Target(
    "lx106",
    "xtensa",
    "xtensa-lx106-elf-gcc",
    ("-mlongcalls", "-mtext-section-literals", "-isystem", f"{_PICOLIBC}/include"),
    4,
    link_flags=("-nostdlib", f"-L{_PICOLIBC}/lib", "-Wl,-N,-Ttext=0x40100000,-Tdata=0x3ffe8000"),
    runner=(*_XTENSA, "-device", "loader,file={},cpu-num=0"),
)
_RP2040 = replace(
    _CORTEX_M0,
    name="rp2040",
    ram=256 * KB,
    simulated=False,
    runner=("node", f"{ROOT}/lab/monitor/rp2040.js", f"{ROOT}/build/npm/node_modules/rp2040js", "{}"),
    flash_start=0x10000000,
)

TARGETS = {
    target.name: target
    for target in (
        _UNO,
        _built(_UNO, "small", *ARDUINO_FLAGS),
        _built(_UNO, "fast", "-DWATTLE_SMALL=0"),
        _ATMEGA1284,
        _built(_ATMEGA1284, "small", *SMALL_FLAGS, *ARDUINO_FLAGS),
        _avr("atmega2560", 8 * KB, 256 * KB),
        # Real chips without MUL have too little RAM: this is their instruction set with an ATmega1284's RAM.
        _avr("avr-nomul", 16 * KB, 64 * KB, mcu="at90usb162"),
        _CORTEX_M0,
        _built(_CORTEX_M0, "small", *SMALL_FLAGS, *ARDUINO_FLAGS),
        _cortex("microbit", "cortex-m0", 16 * KB, 256 * KB, board="microbit"),
        _cortex("cortex-m3", "cortex-m3", 256 * KB, 1024 * KB),
        _CORTEX_M4,
        _built(_CORTEX_M4, "indexing", _THUMB_INDEXING),
        _cortex("cortex-m4-nofpu", "cortex-m4", 256 * KB, 1024 * KB),
        _MPS2,
        _built(_MPS2, "indexing", _THUMB_INDEXING),
        _RP2040,
        replace(_RV32, ram=256 * KB, flash=1024 * KB, simulated=True),
        replace(_RV32, name="qemu-riscv32", runner=("qemu-riscv32", "-cpu", "sifive-e31", "{}")),
        _LX106,
        _host("host"),
        _host("host-portable", *PORTABLE_FLAGS),
        _host("host-indexing", _INDEXING),
        replace(_host("asan", *_SANITIZE), checks_memory=True),
        replace(_host("asan-indexing", *_SANITIZE, _INDEXING), checks_memory=True),
        replace(_host("asan-small", *_SANITIZE, _INDEXING, *SMALL_FLAGS), checks_memory=True),
        replace(_host("valgrind", "-gdwarf-4", "-DWATTLE_VALGRIND"), runner=_VALGRIND, checks_memory=True),
        Target(
            "big-endian",
            "hosted",
            "powerpc-linux-gnu-gcc",
            PORTABLE_FLAGS,
            4,
            link_flags=("-static",),
            runner=("qemu-ppc", "{}"),
            byte_order="big",
        ),
    )
}
