"""The Arduino library and its examples: compiled by Arduino's builder, and run on simulated boards."""

import json
import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem
from link.rig import data_of, numbers, slip
from link.sketches import frames_of, sketch

import lab
import wattle
from lab import arduino, self_test
from lab.board import HZ, Board
from lab.keys import key_of
from wattle.link import Identity
from wattle.link._identity import identity_frame

pytestmark = pytest.mark.usefixtures("package")

EXAMPLES = sorted(path.parent.name for path in (lab.ROOT / "examples").glob("*/*.ino"))
IDENTITY = Identity(0xC0DB01, b"\xc0\xdb\xdc\xdd" * 8, bytes(range(32)))  # it needs every escape
BLANK, DAMAGED = b"\x1c\0\0\0\0", b"\x1c\2\0\0\0"


def example(name):
    return arduino.compile_sketch(arduino.example(name, key_of("mlkem768").public_key))


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("target", arduino.BOARDS)
def test_every_example_compiles_as_shipped_without_a_warning(target, name):
    program = lab.build.load(arduino.compile_sketch(arduino.example(name), target))
    assert "wattle_keccak_permute" in program.symbols


def test_a_warning_would_be_noticed():
    with pytest.raises(lab.BuildError, match="unused variable"):
        sketch("void setup() { int unused; }")


def test_the_metadata_agrees_with_the_library():
    properties = dict(
        line.split("=", 1) for line in (lab.ROOT / "library.properties").read_text().splitlines()
    )
    assert (
        properties["version"]
        == json.loads((lab.ROOT / "library.json").read_text())["version"]
        == wattle.__version__
    )
    headers = "".join(path.read_text() for path in (lab.ROOT / "src").rglob("*.h"))
    for line in (lab.ROOT / "keywords.txt").read_text().splitlines():
        assert re.search(rf"\b{line.split()[0]}\b", headers), line


def test_the_placeholder_key_sends_nothing():
    board = Board(arduino.compile_sketch(arduino.example("SerialSensor")), eeprom=IDENTITY.store())
    assert frames_of(board.run(HZ // 2)) == [b"\x1c\1\xc0\xdb\1", b"Wattle error -2\r\n"]


def test_a_new_board_is_provisioned_by_the_command_and_then_heard_across_resets(rig):
    board = Board(example("SerialSensor"))
    with board.terminal() as port:
        command = rig.spawn("provision", "add", "-k", "gateway.pub", "--serial", port.path, "--timeout", "60")
        line = b""
        while command.poll() is None:
            line += port.run(HZ // 20)
    assert command.stdout.read() == f"device 1: {port.path}\n".encode()
    heard = rig.gateway.receive(frames_of(line + board.run(HZ)))
    board = Board(example("SerialSensor"), eeprom=board.eeprom)
    heard += rig.gateway.receive(frames_of(board.run(HZ)))
    assert [(reading.session, reading.data) for reading in heard if reading.sequence == 0] == [
        (1, b"A0=0"),
        (2, b"A0=0"),
    ]
    assert set(board.eeprom[237:]) == {0xFF}


def test_only_a_whole_identity_is_taken_and_only_by_a_blank_store():
    board, message = Board(example("SerialSensor")), identity_frame(IDENTITY)
    board.send(slip([message[:-1], message + b"\0", message[:9] + b"?" + message[10:], bytes(256) + message]))
    assert frames_of(board.run(HZ * 3 // 4)) == [BLANK, BLANK]
    assert set(board.eeprom) == {0xFF}
    board.send(slip([message]))
    assert numbers(frames_of(board.run(HZ * 3 // 2))[-1]) == (IDENTITY.id, 1, 0)

    junk = b"an earlier sketch's settings"
    board = Board(example("SerialSensor"), eeprom=junk)
    board.send(slip([message]))
    assert frames_of(board.run(HZ // 2)) == [DAMAGED, b"Wattle error -7\r\n"]
    assert board.eeprom.rstrip(b"\xff") == junk


def test_the_bare_kem_agrees_with_a_peer():
    board = Board(example("BareKem"))
    board.run_until(b"bytes\r\n")
    board.send(bytes(range(32)))
    ciphertext, secret = map(bytes.fromhex, board.run(HZ).decode().split())
    assert (
        mlkem.MLKEM768PrivateKey.from_seed_bytes(key_of("mlkem768").to_bytes()).decapsulate(ciphertext)
        == secret
    )


def packet_radio(rig, wiring=""):
    """An Uno with the example as shipped, but for a mock in place of the SPI library."""
    files = arduino.example("PacketRadio", rig.key.public_key)
    files["PacketRadio.ino"] = files["PacketRadio.ino"].replace("<SPI.h>", '"mock_radio.h"')
    files["mock_radio.h"] = wiring + Path(__file__).with_name("mock_radio.h").read_text()
    return Board(arduino.compile_sketch(files), eeprom=bytes(rig.sensor().store.data))


def test_the_radio_example_is_heard_through_a_mock_of_its_radio(rig):
    board = packet_radio(rig)
    board.set_analog(0, 1000)
    status, *frames = frames_of(board.run(2 * HZ))
    assert (status, [len(frame) for frame in frames]) == (b"\x1c\1\0\0\1", [32] * 54 + [20, 28, 28])
    assert data_of(rig.gateway.receive(frames)) == [(204).to_bytes(2, "little")] * 2  # 1 V of 5


@pytest.mark.parametrize("level", [0x00, 0xFF])
def test_the_radio_example_reports_a_missing_radio(rig, level):
    board = packet_radio(rig, f"#define MISO_STUCK_AT {level}\n")
    assert frames_of(board.run(HZ))[1:] == [b"Wattle error -5\r\n"]


RADIO = """
#include <avr/wdt.h>
bool sendFrame(const uint8_t *frame, size_t len) {
  Serial.write(len);
  return Serial.write(frame, len) == len;
}
unsigned heartbeats;
int noise(void *, uint8_t *out, size_t) { return *out = 1, 0; }
WattleLink<GATEWAY_KEY_WORK, 32> uplink(gateway_key, sendFrame);
void setup() {
  Serial.begin(1000000);
  uplink.useStore(uplink.eeprom(300, 237));
  uplink.repeatEvery(2);
  uplink.useEntropy({noise, nullptr});
  uplink.onHeartbeat([] { heartbeats++; });
  wdt_enable(WDTO_30MS);
  int results[] = {uplink.send("7 bytes"), uplink.send("a"), uplink.send("b"), uplink.send("c"),
                   uplink.start(), uplink.repeat(), uplink.send("d")};
  wdt_disable();
  Serial.write(0);
  for (int result : results) Serial.print(result);
  Serial.print(heartbeats > 4 * 55 ? F(" fed ") : F(" starved "));
  Serial.print(uplink.id());
  Serial.print(F(" done"));
}"""


def test_a_radio_under_a_30_ms_watchdog_with_every_option(rig):
    store = bytes(rig.sensor().store.data)
    board = Board(sketch(RADIO), eeprom=bytes(300) + store)
    line, frames = board.run_until(b" done"), []
    while line[0]:
        frames, line = [*frames, line[1 : 1 + line[0]]], line[1 + line[0] :]
    assert line == b"\0-1000000 fed 1 done"
    assert (len(frames), max(map(len, frames))) == (4 * 55 + 4, 32)
    assert data_of(rig.gateway.receive(frames)) == [b"a", b"b", b"c", b"d"]
    assert not any(board.eeprom[:300])


CROWDED = """
extern char __heap_start;
WattleLink<GATEWAY_KEY_WORK> uplink(gateway_key, Serial);
__attribute__((noinline)) int sendBelow(size_t ballast) {
  *static_cast<volatile char *>(__builtin_alloca(ballast)) = 0;
  return uplink.send("tight");
}
void setup() {
  Serial.begin(115200);
  size_t ballast = SP - reinterpret_cast<size_t>(&__heap_start) - GATEWAY_KEY_WORK;
  while (sendBelow(ballast) == WATTLE_ERR_MEMORY) ballast--;
  Serial.print(F("done"));
}"""


@pytest.mark.parametrize(
    ("set_name", "kdf", "target"),
    [
        ("mlkem768", "shake256", "atmega328p"),
        ("mlkem1024", "shake256", "atmega328p"),
        ("mlkem1024", "shake256", "atmega2560"),
        ("mlkem512", "hkdf-sha256", "atmega2560"),
        ("ees743ep1", "shake256", "atmega2560"),
        ("ees613ep1", "shake256", "atmega2560"),
        ("sntrup761", "shake256", "atmega2560"),
    ],
)
def test_it_refuses_before_its_stack_could_meet_the_sketchs_variables(rig, set_name, kdf, target):
    """It sends with the least RAM that it accepts, and leaves room for an interrupt at its deepest."""
    rig.restart(key_of(set_name))
    board = Board(
        sketch(CROWDED, set_name, kdf, target),
        target,
        bytes(rig.sensor(key_of(set_name), kdf=kdf).store.data),
    )
    assert data_of(rig.gateway.receive(frames_of(board.run_until(b"done")))) == [b"tight"]
    assert board.untouched_ram >= 24


@pytest.mark.parametrize(("target", "count"), [("atmega328p", 3), ("atmega2560", 4)])
def test_the_self_test_passes_and_its_headers_are_up_to_date(target, count):
    files = arduino.example("SelfTest")
    lines, passed = self_test.run(files, target)
    assert (passed, [verdict for verdict, _, _ in lines]) == (True, ["ok"] * count)
    assert files["answers.h"] == self_test.answers(), "run `make self-test`"


@pytest.mark.reference_compilers
@pytest.mark.parametrize("target", arduino.BOARDS)
def test_the_self_tests_recorded_cycles_are_up_to_date(target):
    lines, _ = self_test.run(arduino.example("SelfTest"), target)
    assert lines
    assert all(now == pytest.approx(then, rel=0.15) for _, now, then in lines), "run `make self-test`"


def test_the_self_test_notices_a_wrong_last_byte():
    files = arduino.example("SelfTest")
    last_bytes = r"((?:_ciphertext|_sealed)\) = \{[^}]*)(0x..),\n\}"
    files["answers.h"] = re.sub(last_bytes, r"\1\2 ^ 1}", files["answers.h"])
    lines, passed = self_test.run(files, "atmega328p")
    assert (passed, [verdict for verdict, _, _ in lines]) == (False, ["WRONG"] * 3)
