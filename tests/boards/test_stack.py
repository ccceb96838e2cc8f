"""On a Cortex-M0 under QEMU, a call that WattleNode lets through leaves room for an interrupt."""

import struct
import subprocess

import pytest
from cores.table import STAND_IN

import lab
from lab import build, cache, microbit, worktree
from lab.keys import key_of

INTERRUPT_BYTES = 192
EXAMPLE = lab.ROOT / "examples" / "microbit"
SOURCES = [
    "tests/boards/tight_stack.cpp",
    *(f"src/wattle/arduino/arduino_{name}.cpp" for name in ("device", "node")),
    *(f"src/wattle/boards/board_{name}.c" for name in ("nrf5", "cortex_stack")),
    "examples/microbit/serial.c",
    "examples/cortex-m0/startup.c",
]


@pytest.mark.wide
@pytest.mark.usefixtures("package")
@pytest.mark.parametrize(
    ("set_name", "kdf"),
    [
        ("mlkem768", "shake256"),
        ("mlkem768", "hkdf-sha256"),
        ("xwing", "shake256"),
        ("xwing", "hkdf-sha256"),
        ("ees443ep1", "hkdf-sha256"),
        ("sntrup761", "shake256"),
        pytest.param("xwing", "shake256", marks=pytest.mark.slow),
    ],
)
def test_the_least_stack_that_is_accepted_is_enough(set_name, kdf, tmp_path):
    key_of(set_name).public_key.save(tmp_path / "gateway.pub")
    header = [*worktree.COMMAND, "header", "-k", "gateway.pub", "--kdf", kdf, "--allow-legacy"]
    subprocess.run([*header, "-o", "gateway_key.h"], cwd=tmp_path, check=True)
    (tmp_path / "large.ld").write_text((EXAMPLE / "firmware.ld").read_text().replace("1536", "12K"))
    target = lab.TARGETS["cortex-m0"]
    command = [target.compiler, *target.flags, "-O2", "-w", "-fno-exceptions", "-fno-threadsafe-statics"]
    command += ["-DARDUINO", "-DARDUINO_ARCH_NRF5", "-DNRF51", "-ffunction-sections", "-nostartfiles"]
    command += [f"-I{folder}" for folder in ("src", STAND_IN, EXAMPLE, tmp_path)]
    command += ["-Wl,--gc-sections", f"-T{tmp_path}/large.ld", "-o", tmp_path / "sketch.elf"]
    cache.run_tool([*command, *SOURCES, *build.compile_library(target)])

    flash = microbit.image(build.load(tmp_path / "sketch.elf"))
    with microbit.Microbit(flash, tmp_path) as board, board.line.makefile("rb") as line:
        reports = list(struct.iter_unpack("<hh", line.read(12)))
    assert [result for result, _ in reports] == [0, 0, 0]
    assert min(left for _, left in reports) >= INTERRUPT_BYTES
