"""`make demo-ntru`: a simulated Arduino Uno encrypts a reading with NTRUEncrypt, and the host decrypts it."""

import os
import tempfile
from pathlib import Path

from wattle.hazmat import scheme

from . import ARDUINO_FLAGS, ROOT, TARGETS, Board, Fault, build, worktree
from .board import HZ
from .cache import run_tool

UNO = TARGETS["atmega328p"]
MILLIVOLTS = 2150


def build_firmware(public_key: bytes, folder: Path) -> Path:
    (folder / "public_key.h").write_text(", ".join(map(str, public_key)) + "\n")
    flags = [*UNO.flags, *ARDUINO_FLAGS, "-std=gnu99", "-Wall", "-Wextra", "-Werror", "-Isrc", f"-I{folder}"]
    inputs = [ROOT / "examples" / "uno-ntru" / "main.c", *build.compile_library(UNO, ARDUINO_FLAGS)]
    run_tool([UNO.compiler, *flags, *inputs, "-Wl,--gc-sections", "-o", folder / "uno.elf"])
    return folder / "uno.elf"


def run_firmware(elf: Path, eeprom: bytes) -> tuple[Board, bytes]:
    """The board once it has halted, and what it sent."""
    board = Board(elf, UNO.name, eeprom)
    board.set_analog(0, MILLIVOLTS)
    output = board.run(5 * HZ)
    if not board.halted:
        raise Fault("the Uno has not finished after five seconds")
    return board, output


def main() -> None:
    print("Building the host's library and making an ees443ep1 key pair", flush=True)
    worktree.use()
    ntru = scheme("ees443ep1")
    public_key, private_key = ntru.keygen()
    print("Building examples/uno-ntru with the public key in flash, and running it in simavr", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        board, output = run_firmware(build_firmware(public_key, Path(folder)), os.urandom(32))
    ciphertext, cycles = output[:-4], int.from_bytes(output[-4:], "little")
    print(f"\nserial port  {len(ciphertext)} bytes: {ciphertext[:16].hex()}...")
    print(f"reading      {ntru.decrypt(private_key, ciphertext).decode()}")
    print(f"encryption   {cycles:,} cycles, {1000 * cycles / HZ:.1f} ms at 16 MHz")
    print(f"RAM          {UNO.ram - board.untouched_ram:,} of {UNO.ram:,} bytes")
    print(f"flash        {board.program.flash:,} of {UNO.flash:,} bytes")


if __name__ == "__main__":
    main()
