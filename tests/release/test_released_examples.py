"""The examples of release 0.1.0 build and run on today's library, in the simulators.

0.1/examples is that release's folder, and its `wattle keygen` and `wattle header` wrote 0.1/keys. Never
change either.
"""

import subprocess
from pathlib import Path

import pytest

import lab
from lab import arduino
from lab.board import HZ, Board
from lab.cache import run_tool
from lab.keys import SeededScheme
from manual.shell import read_lines
from wattle import PrivateKey, hazmat
from wattle.link import Fleet, Gateway, SlipDecoder

pytestmark = pytest.mark.usefixtures("package")

RELEASE = Path(__file__).with_name("0.1")
EXAMPLES, KEYS = RELEASE / "examples", RELEASE / "keys"
UNO, MEGA = "atmega328p", "atmega2560"
ONE_VOLT = 204  # of 1023


def sketch(name, set_name="mlkem768"):
    """Arduino's rules for a library allow no .ino file outside examples/, so these end in .txt."""
    files = {path.name.removesuffix(".txt"): path.read_text() for path in (EXAMPLES / name).iterdir()}
    return files | {"gateway_key.h": (KEYS / f"{set_name}.h").read_text()}


def first_reading(files, folder, set_name="mlkem768", kdf="shake256", target=UNO):
    """What a gateway hears from the sketch, with 1 V on A0."""
    key = PrivateKey.load(KEYS / f"{set_name}.key")
    fleet = Fleet(folder / "fleet.db")
    try:
        (identity,) = fleet.add(key.public_key, kdf=kdf)
        board = Board(arduino.compile_sketch(files, target), target, identity.store())
        board.set_analog(0, 1000)
        gateway, line = Gateway(fleet, key), SlipDecoder()
        while not (readings := gateway.receive(line.feed(board.run(HZ // 4)))):
            assert board.cycles < 10 * HZ, "no reading in ten seconds"
        return readings[0].data
    finally:
        fleet.close()


@pytest.mark.parametrize(
    ("set_name", "kdf", "target"),
    [
        ("mlkem768", "shake256", UNO),
        pytest.param("ees743ep1", "shake256", MEGA, marks=pytest.mark.wide),
        pytest.param("sntrup653", "hkdf-sha256", MEGA, marks=pytest.mark.wide),
    ],
)
def test_serial_sensor(set_name, kdf, target, tmp_path):
    assert first_reading(sketch("SerialSensor", set_name), tmp_path, set_name, kdf, target) == b"A0=204"


@pytest.mark.wide
def test_packet_radio_builds():
    assert "wattle_keccak_permute" in lab.build.load(arduino.compile_sketch(sketch("PacketRadio"))).symbols


@pytest.mark.wide
def test_packet_radio_through_a_mock_of_its_radio(tmp_path):
    files = sketch("PacketRadio")
    files["PacketRadio.ino"] = files["PacketRadio.ino"].replace("<SPI.h>", '"mock_radio.h"')
    files["mock_radio.h"] = (lab.ROOT / "tests" / "link" / "mock_radio.h").read_text()
    assert first_reading(files, tmp_path) == ONE_VOLT.to_bytes(2, "little")


def test_bare_kem():
    board = Board(arduino.compile_sketch(sketch("BareKem")))
    board.run_until(b"bytes\r\n")
    board.send(bytes(range(32)))
    ciphertext, secret = map(bytes.fromhex, board.run(HZ).decode().split())
    mlkem = hazmat.scheme("mlkem768")
    _, private_key = mlkem.keygen_from_seed(PrivateKey.load(KEYS / "mlkem768.key").to_bytes())
    assert mlkem.decaps(private_key, ciphertext) == secret


@pytest.mark.parametrize(("target", "checks"), [(UNO, 3), pytest.param(MEGA, 4, marks=pytest.mark.wide)])
def test_self_test(target, checks):
    output = Board(arduino.compile_sketch(sketch("SelfTest"), target), target).run_until(b".\r\n", seconds=5)
    assert output.endswith(b"Result: passed.\r\n") and output.count(b"ok    ") == checks


def test_uno_ntru(tmp_path):
    ntru, uno = SeededScheme("ees443ep1"), lab.TARGETS[UNO]
    public_key, private_key = ntru.keygen()
    (tmp_path / "public_key.h").write_text(", ".join(map(str, public_key)))
    flags = [*uno.flags, *lab.ARDUINO_FLAGS, "-std=gnu99", "-Wall", "-Wextra", "-Werror", "-Wl,--gc-sections"]
    inputs = [EXAMPLES / "uno-ntru" / "main.c", *lab.build.compile_library(uno, lab.ARDUINO_FLAGS)]
    run_tool([uno.compiler, *flags, "-Isrc", f"-I{tmp_path}", *inputs, "-o", tmp_path / "uno.elf"])
    board = Board(tmp_path / "uno.elf", eeprom=bytes(32))
    board.set_analog(0, 1000)
    assert ntru.decrypt(private_key, board.run(5 * HZ)[:-4]) == b"A0 = %d mV" % (ONE_VOLT * 5000 // 1023)


@pytest.mark.wide
def test_cortex_m0(tmp_path):
    project = EXAMPLES / "cortex-m0"
    options = ["--toolchain", project / "toolchain.cmake", f"-DWATTLE_DIR={lab.ROOT}"]
    run_tool(["cmake", "-S", project, "-B", tmp_path, "-G", "Ninja", *options])
    run_tool(["cmake", "--build", tmp_path])
    command = ["qemu-system-arm", "-M", "microbit", "-nographic", "-kernel", tmp_path / "firmware.elf"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, bufsize=0) as qemu:
        try:
            assert read_lines(qemu, 1) == "decrypted: 21.5 C\r\n"
        finally:
            qemu.kill()
