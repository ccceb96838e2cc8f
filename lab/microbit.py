"""examples/microbit: built, and run under QEMU with a flash that outlives the power."""

import json
import socket
import subprocess
from pathlib import Path

from . import build
from .cache import ROOT, cached, run_tool, text_file
from .errors import LabError
from .platforms import TARGETS

FLASH_BYTES = 256 * 1024
STORE = slice(FLASH_BYTES - 3072, FLASH_BYTES - 1024)
PATIENCE = 120  # seconds; only a broken run waits this long

_RAM_BYTES, _PAINT = 16 * 1024, b"\xa5"
_EXAMPLE = ROOT / "examples" / "microbit"


def firmware(gateway_key: str, target: str = "cortex-m0", main: str | None = None) -> build.Program:
    """The example with this gateway_key.h, or with another main.c."""
    chosen = TARGETS[target]
    main = main or (_EXAMPLE / "main.c").read_text().replace('#include "gateway_key.h"', gateway_key)
    sources = [text_file(main, ".c"), _EXAMPLE / "serial.c", ROOT / "examples" / "cortex-m0" / "startup.c"]
    sources.append(ROOT / "src" / "wattle" / "boards" / "board_nrf5.c")  # the only one that the chip changes
    flags = (*chosen.flags, "-DNRF51", f"-I{_EXAMPLE.relative_to(ROOT)}")
    objects = build.compile_library(chosen) + [build.compile_file(chosen.compiler, flags, x) for x in sources]
    script = text_file((_EXAMPLE / "firmware.ld").read_text(), ".ld")
    command = [chosen.compiler, *chosen.flags, "--specs=nano.specs", "-nostartfiles", "-Wl,--gc-sections"]
    command.append(f"-T{script}")
    inputs = (command, [each.name for each in objects])
    return build.load(cached(inputs, ".elf", lambda output: run_tool([*command, *objects, "-o", output])))


def image(program: build.Program) -> bytes:
    """The flash of an erased chip that has been given the program."""
    flash = bytearray(b"\xff" * FLASH_BYTES)
    for segment in program.segments:
        flash[segment.load_address : segment.load_address + len(segment.data)] = segment.data
    return bytes(flash)


class Microbit:
    """Powered from its making. `line` is the other end of its serial line."""

    def __init__(self, flash: bytes, folder: Path, seed: int = 1) -> None:
        self._folder = folder
        (folder / "flash.bin").write_bytes(flash)
        (folder / "ram.bin").write_bytes(_PAINT * _RAM_BYTES)
        self.line, theirs = socket.socketpair()
        self.line.settimeout(PATIENCE)
        command = ["qemu-system-arm", "-M", "microbit", "-kernel", "flash.bin", "-seed", str(seed)]
        command += ["-display", "none", "-qmp", "stdio", "-serial", "chardev:line"]
        command += ["-chardev", f"socket,id=line,fd={theirs.fileno()}"]
        command += ["-device", f"loader,file=ram.bin,addr={build.CORTEX_RAM},force-raw=on"]
        with theirs:
            pipe = subprocess.PIPE
            self._qemu = subprocess.Popen(
                command, cwd=folder, stdin=pipe, stdout=pipe, text=True, pass_fds=[theirs.fileno()]
            )
        self._ask("qmp_capabilities")

    def _ask(self, command: str, **arguments: object) -> None:
        assert self._qemu.stdin and self._qemu.stdout
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._qemu.stdin, flush=True)
        for line in self._qemu.stdout:
            if "return" in (answer := json.loads(line)):
                return
            if "error" in answer:
                break
        raise LabError(f"QEMU did not obey {command}")

    def _memory(self, address: int, size: int) -> bytes:
        """Stop the processor for good, wherever it is, and read."""
        self._ask("stop")
        self._ask("memsave", val=address, size=size, filename="memory.bin")
        return (self._folder / "memory.bin").read_bytes()

    def cut_power(self) -> bytes:
        """What the flash holds."""
        return self._memory(0, FLASH_BYTES)

    def untouched_ram(self) -> int:
        """At RAM's start, which is the stack's far end."""
        return _RAM_BYTES - len(self._memory(build.CORTEX_RAM, _RAM_BYTES).lstrip(_PAINT))

    def __enter__(self) -> "Microbit":
        return self

    def __exit__(self, *_: object) -> None:
        self._qemu.kill()
        self._qemu.communicate()
        self.line.close()
