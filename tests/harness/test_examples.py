"""The bare-metal examples build and run as their comments say."""

import re
import shutil
import subprocess
import threading

import pytest

import lab
from lab import demo_ntru
from lab.bench._operation import measure
from wattle.hazmat import scheme


def test_the_cortex_m0_project_runs_when_copied_elsewhere(tmp_path):
    project = shutil.copytree(lab.ROOT / "examples" / "cortex-m0", tmp_path / "firmware")
    configure = ["cmake", "-B", "build", "--toolchain", "toolchain.cmake", f"-DWATTLE_DIR={lab.ROOT}"]
    for command in (configure, ["cmake", "--build", "build"]):
        subprocess.run(command, cwd=project, check=True)
    assert "wattle_mlkem_keygen" not in lab.build.load(project / "build" / "firmware.elf").symbols
    command = ["qemu-system-arm", "-M", "microbit", "-nographic", "-kernel", "build/firmware.elf"]
    with subprocess.Popen(command, cwd=project, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as qemu:
        watchdog = threading.Timer(120, qemu.kill)
        watchdog.start()
        line = qemu.stdout.readline()
        watchdog.cancel()
        qemu.kill()
    assert line == b"decrypted: 21.5 C\r\n"


@pytest.mark.slow
def test_the_makefile_in_the_docs_builds_the_uno_example(tmp_path):
    page = (lab.ROOT / "docs" / "firmware-projects.md").read_text()
    (tmp_path / "Makefile").write_text(re.search(r"```make\n(.*?)```", page, re.DOTALL)[1])
    (tmp_path / "public_key.h").write_text("0\n")
    shutil.copy(lab.ROOT / "examples" / "uno-ntru" / "main.c", tmp_path)
    subprocess.run(["make", f"WATTLE={lab.ROOT}"], cwd=tmp_path, check=True)
    assert 0 < lab.build.load(tmp_path / "firmware.elf").flash < 32768


@pytest.mark.usefixtures("package")
def test_the_ntru_demo_prints_the_reading_and_true_figures(capsys):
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
