"""The examples of the page on firmware projects, and the bare-metal projects that it points to."""

import os
import re
import shutil

import pytest

import lab
from lab import demo_ntru
from lab.bench._operation import measure
from lab.keys import SeededScheme
from manual import pages
from manual.shell import read_lines
from wattle.hazmat import scheme

PAGE = "docs/how-to/firmware-projects.md"
CMAKE, MAKEFILE = pages.claim(PAGE, "cmake"), pages.claim(PAGE, "make")
*BUILD, EMULATE = pages.commands(pages.claim(PAGE, "sh"))


def test_the_cortex_m0_project(shell):
    project = shutil.copytree(lab.ROOT / "examples" / "cortex-m0", shell.folder / "examples" / "cortex-m0")
    for name in ("CMakeLists.txt", "src"):
        (shell.folder / name).symlink_to(lab.ROOT / name)
    shell.run("\n".join(BUILD))
    assert "wattle_mlkem_keygen" not in lab.build.load(project / "build" / "firmware.elf").symbols
    with shell.start(EMULATE, project) as qemu:
        assert read_lines(qemu, 1) == "decrypted: 21.5 C\r\n"


def test_a_copy_of_that_project_is_told_where_the_library_is(shell):
    project = shutil.copytree(lab.ROOT / "examples" / "cortex-m0", shell.folder / "firmware")
    shell.run(f'{BUILD[1]} -DWATTLE_DIR="{lab.ROOT}"', project)
    assert "wattle_objects" in shell.run("cmake --build build --target help", project)


@pytest.fixture
def uno_project(shell):
    """The Uno example with the library beside it, as both build files expect."""
    shutil.copy(lab.ROOT / "examples" / "uno-ntru" / "main.c", shell.folder)
    (shell.folder / "wattle").symlink_to(lab.ROOT)
    public_key, private_key = scheme("ees443ep1").keygen()
    (shell.folder / "public_key.h").write_text(", ".join(map(str, public_key)))

    def reading(firmware):
        output = demo_ntru.run_firmware(shell.folder / firmware, bytes(32))[1]
        return scheme("ees443ep1").decrypt(private_key, output[:-4])

    return reading


def test_the_cmake_lines(shell, uno_project):
    head = "cmake_minimum_required(VERSION 3.18)\nproject(uno C)\nadd_executable(firmware main.c)\n"
    (shell.folder / "CMakeLists.txt").write_text(head + CMAKE)
    shell.variables |= {"CC": "avr-gcc", "CFLAGS": "-mmcu=atmega328p -Os"}
    shell.run("cmake -B build -G Ninja -DCMAKE_SYSTEM_NAME=Generic && cmake --build build")
    assert uno_project("build/firmware").startswith(b"A0 = 21")


def test_the_makefile(shell, uno_project):
    (shell.folder / "Makefile").write_text(MAKEFILE)
    shell.run("make")
    assert uno_project("firmware.elf").startswith(b"A0 = 21")


@pytest.mark.usefixtures("package")
def test_the_ntru_demo_prints_the_reading_and_true_figures(capsys, monkeypatch):
    """The key and the seed are fixed, since a rare retry doubles the cycles."""
    monkeypatch.setattr(demo_ntru, "scheme", SeededScheme)
    monkeypatch.setattr(os, "urandom", bytes)
    demo_ntru.main()
    printed = capsys.readouterr().out.replace(",", "")
    millivolts, cycles, ram = (
        int(re.search(rf"(\d+) {unit}", printed)[1]) for unit in ("mV", "cycles", "of")
    )
    assert abs(millivolts - demo_ntru.MILLIVOLTS) <= 5
    expected = measure("ees443ep1", "stream", "atmega328p", lab.ARDUINO_FLAGS, 1)
    assert 0.97 < cycles / expected.result.cycles < 1.03
    assert expected.ram < ram < 2048


@pytest.mark.usefixtures("package")
def test_the_uno_never_uses_a_seed_twice_or_a_blank_one(tmp_path):
    elf = demo_ntru.build_firmware(scheme("ees443ep1").keygen()[0], tmp_path)
    board, first = demo_ntru.run_firmware(elf, bytes(range(32)))
    _, after_reset = demo_ntru.run_firmware(elf, board.eeprom)
    assert len(first) == len(after_reset) == 614
    assert first[:16] != after_reset[:16]
    assert demo_ntru.run_firmware(elf, b"")[1] == b""
