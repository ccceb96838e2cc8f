"""WattleNode on simulated boards, with a real gateway at the other end of the line."""

import random
import re

import pytest
from link.rig import data_of, slip, store_of_image
from link.sketches import frames_of, sketch

import lab
from lab import arduino, demo
from lab.board import HZ, Board
from lab.keys import key_of
from lab.line import Line, is_piece, is_reading

pytestmark = pytest.mark.usefixtures("package")

BLANK, DAMAGED, NO_STORE = (bytes([0xB8, state, 0, 0, 0]) for state in (0, 2, 3))


def provisioned(rig, elf, target="atmega328p", key=None):
    """A line to a board with a new node's image, and the node's id."""
    node = rig.fleet.add_node((key or rig.key).public_key)
    return Line(Board(elf, target, store_of_image(node.intel_hex(1024, 0))[1]), rig.gateway), node.id


def texts(line):
    return [frame.decode().strip() for frame in line.frames if frame.isascii()]


def states(rig, device):
    return [command.state for command in rig.fleet.commands(device)]


@pytest.mark.wide
def test_the_demo(capsys):
    demo.main()
    output = capsys.readouterr().out
    counters = re.findall(r'"session": (\d+), "sequence": (\d+), .*"text": "A0=\d+"', output)
    assert counters[:4] == [("1", "0"), ("1", "1"), ("2", "0"), ("2", "1")]
    assert re.search(r"LED is off.*LED is on.*renewed: +\d.*done .* renew\n.*done .* on\n", output, re.DOTALL)
    assert int(re.findall(r"(\d+) frames lost", output)[-1]) > 5


# Without a KEM, in RAM that survives a reset. It answers each command with a reading.
ECHO = r"""
#include <avr/wdt.h>
__attribute__((section(".noinit"))) WattleNode<> node(Serial);
uint32_t last, longest;
void heartbeat() {
  uint32_t now = micros();
  longest = max(longest, now - last);
  last = now;
}
void say(int result) {
  if (result < 0) Serial.println(node.explain(result)), Serial.write(0xc0);
}
void setup() {
  Serial.begin(115200);
  node.onHeartbeat(heartbeat);
  wdt_enable(WDTO_30MS);
  say(node.provision(Serial, 2000));
  say(node.send(F("boot")));
  for (uint32_t sent = millis();;) {
    int len = node.listen(0);
    if (len <= 0) {
      if (millis() - sent > 100 && node.id() != 0) say(node.poll()), sent = millis();
    } else if (strcmp(node.command(), "forms") == 0) {
      say(node.send(String(21)));
      say(node.send(F("a\0b"), 3));
      say(node.send(nullptr, 0));
      say(node.send("thirty-five bytes fill up the frame"));
      say(node.send(F("thirty-six bytes are one byte too many"), 36));
      say(node.send(node.command()));
    } else if (strcmp(node.command(), "gap") == 0) {
      say(node.send(String(longest)));
    } else if (strcmp(node.command(), "forget") == 0) {
      say(node.forget());
      say(node.send("nobody"));
    } else {
      say(node.send(node.command(), len));
    }
  }
}"""


@pytest.fixture(scope="module")
def echo():
    return sketch(ECHO)


def test_a_node_without_a_key_links_no_kem(echo):
    assert [
        name
        for name in lab.build.load(echo).symbols
        if re.search("keccak|chacha|mlkem|ntru|rlwe|hpke|noise", name)
    ] == []


def test_only_a_whole_identity_is_taken_and_heartbeats_never_pause(rig, echo):
    node, line = rig.fleet.add_node(rig.key.public_key), Line(Board(echo), rig.gateway)
    whole = node.identity
    line.board.send(
        slip([whole[:-1], whole + b"\0", whole[:9] + bytes([whole[9] ^ 1]) + whole[10:], bytes(300)])
    )
    line.run(0.3)
    assert (set(line.frames), set(line.board.eeprom)) == ({BLANK}, {0xFF})
    line.board.send(slip([whole]))
    rig.fleet.send(node.id, b"gap")
    line.run_until(lambda: len(line.readings) == 2)
    assert b"\xb8\1" + node.id.to_bytes(3, "big") in line.frames
    assert line.readings[0].data == b"boot"
    assert int(line.readings[1].data) <= 25_000


@pytest.mark.parametrize(("eeprom", "statuses"), [(b"", [BLANK] * 5), (b"an earlier sketch's", [DAMAGED])])
def test_without_an_identity_it_says_so_and_writes_nothing(echo, eeprom, statuses):
    board = Board(echo, eeprom=eeprom)
    assert frames_of(board.run(HZ * 5 // 2)) == [*statuses, *[b"the store is blank or damaged\r\n"] * 2]
    assert board.eeprom.rstrip(b"\xff") == eeprom


def test_commands_come_whole_in_order_and_once_and_every_form_of_reading_arrives(rig, echo):
    line, device = provisioned(rig, echo)
    commands = [b"a", b"\xc0\xdb\0\xdc" * 6 + b"end", b"forms", b"z"]  # the second is the longest that fits
    for command in commands:
        rig.fleet.send(device, command)
    chance = random.Random(0)
    line.lose = lambda frame: not is_reading(frame) and chance.random() < 0.3
    line.board.send(chance.randbytes(200) + b"\xc0")
    line.run_until(lambda: states(rig, device) == ["done"] * 4)
    line.run(0.3)
    forms = [b"21", b"a\0b", b"", b"thirty-five bytes fill up the frame", b""]
    assert data_of(line.readings) == [b"boot", *commands[:2], *forms, b"z"]
    assert texts(line) == ["too long for a frame"]


def test_it_resumes_from_kept_ram_without_a_write_and_from_lost_ram_with_one(rig, echo):
    line, _ = provisioned(rig, echo)

    def boot(**how):
        eeprom, known = line.board.eeprom, len(line.readings)
        line.board.reset(**how)
        line.run_until(lambda: len(line.readings) > known)
        return line.readings[-1].session, line.readings[-1].sequence, line.board.eeprom != eeprom

    assert [boot(), boot(keep_ram=True), boot(keep_ram=True), boot()] == [
        *((1, 0, True), (1, 1, False), (1, 2, False), (2, 0, True))
    ]


def test_forgetting(rig, echo):
    line, device = provisioned(rig, echo)
    rig.fleet.send(device, b"forget")
    line.run_until(lambda: texts(line))
    line.board.reset()
    line.run_until(lambda: BLANK in line.frames, 1)
    assert texts(line) == ["the store is blank or damaged"]


# Its radio is the serial port, and is busy after each frame until the sketch's next turn.
RADIO = r"""
#include <avr/wdt.h>
bool busy;
int toSerial(void *, const uint8_t *data, size_t len) { return Serial.write(data, len) != len; }
bool sendFrame(const uint8_t *frame, size_t len) {
  wattle_sink line = {toSerial, nullptr};
  if (busy) Serial.print(F("two frames in one call"));
  busy = true;
  return wattle_slip_write(&line, frame, len) == 0;
}
uint8_t heard[40];
wattle_slip_reader reader = {heard, sizeof heard, 0, 0};
size_t nextFrame() {
  size_t len = 0;
  while (len == 0 && Serial.available()) len = wattle_slip_read(&reader, Serial.read());
  return len;
}
size_t receiveFrame(uint8_t *frame, size_t) {
  size_t len = nextFrame();
  memcpy(frame, heard, len);
  return len;
}
int generator(void *, uint8_t *out, size_t len) { return memset(out, 7, len), 0; }
WattleNode<GATEWAY_KEY_WORK, 128> node(gateway_key, sendFrame, receiveFrame,
    WattleNodeBase::eeprom(512, 384));
void say(int result) {
  if (result < 0) Serial.println(node.explain(result));
  busy = false;
}
void setup() {
  Serial.begin(1000000);
  wdt_enable(WDTO_30MS);
  say(node.renew());
  say(node.join({generator, nullptr}));
  say(node.sendDue());
  char code[WATTLE_NODE_CODE_BYTES];
  say(node.joinCode(code));
  Serial.print(code);
  while (node.id() == 0) say(node.listen(50));
  for (;;) {
    say(node.send("joined"));
    for (uint32_t began = millis(); millis() - began < 50;) {
      wdt_reset();
      size_t len = nextFrame();
      if (len != 0 && node.receive(heard, len) > 0) say(node.send(node.command()));
    }
    if (node.isDue()) say(node.sendDue());
  }
}"""


@pytest.mark.wide
def test_a_blank_node_joins_by_its_code_over_a_radio_that_takes_one_frame_at_a_time(rig):
    line = Line(Board(sketch(RADIO, target="atmega2560"), "atmega2560"), rig.gateway)
    line.run_until(lambda: any(join.code for join in rig.fleet.joins()))
    no_renewal_without_an_identity, code = texts(line)
    assert no_renewal_without_an_identity == "the store is blank or damaged"
    device = rig.fleet.approve(code)
    rig.fleet.send(device, b"open")
    line.run_until(lambda: states(rig, device) == ["done"])
    assert data_of(line.readings)[:2] == [b"joined", b"open"]
    assert len(texts(line)) == 2
    assert set(line.board.eeprom[:512] + line.board.eeprom[896:]) == {0xFF}


# Each call runs with the least RAM that it accepts.
CROWDED = """
extern char __heap_start;
WattleNode<GATEWAY_KEY_WORK, 160> node(gateway_key, Serial);
__attribute__((noinline)) int below(size_t ballast, int (*call)()) {
  *static_cast<volatile char *>(__builtin_alloca(ballast)) = 0;
  return call();
}
int tightly(size_t work, int (*call)()) {
  int result;
  size_t ballast = SP - reinterpret_cast<size_t>(&__heap_start) - work - 150;
  while ((result = below(ballast, call)) == WATTLE_ERR_MEMORY) ballast--;
  return result;
}
void setup() {
  Serial.begin(115200);
  tightly(0, [] { return node.provision(Serial); });
  tightly(0, [] { return node.renew(); });
  for (;;) {
    tightly(0, [] { return node.send("tight"); });
    tightly(GATEWAY_KEY_WORK, [] { return node.sendDue(); });
    delay(20);
    static uint8_t frame[40];
    static size_t len;
    for (wattle_slip_reader reader = {frame, sizeof frame, 0, 0}; Serial.available();) {
      len = wattle_slip_read(&reader, Serial.read());
      if (len != 0) tightly(0, [] { return node.receive(frame, len); });
    }
  }
}"""


@pytest.mark.wide
@pytest.mark.parametrize(
    ("set_name", "kdf", "target"),
    [
        ("mlkem768", "shake256", "atmega328p"),
        pytest.param("xwing", "shake256", "atmega328p", marks=pytest.mark.slow),
        pytest.param("xwing", "shake256", "atmega2560", marks=pytest.mark.slow),
        pytest.param("mlkem1024", "shake256", "atmega2560", marks=pytest.mark.slow),
        pytest.param("mlkem512", "hkdf-sha256", "atmega2560", marks=pytest.mark.slow),
        pytest.param("ees743ep1", "shake256", "atmega2560", marks=pytest.mark.slow),
        pytest.param("sntrup761", "shake256", "atmega2560", marks=pytest.mark.slow),
    ],
)
def test_it_refuses_before_its_stack_could_meet_the_sketchs_variables(rig, set_name, kdf, target):
    rig.restart(key_of(set_name))
    node = rig.fleet.add_node(key_of(set_name).public_key)
    line = Line(Board(sketch(CROWDED, set_name, kdf, target), target), rig.gateway)
    line.board.send(slip([node.identity]))
    rig.fleet.send(node.id, b"command")
    line.run_until(lambda: rig.fleet.node(node.id).renewed, 40)
    assert states(rig, node.id) == ["done"]
    assert line.board.untouched_ram >= 24  # for an interrupt at the deepest point


NOISE = """
#include <avr/wdt.h>
void setup() {
  Serial.begin(1000000);
  analogRead(A5);
  wdt_enable(WDTO_30MS);
  uint8_t before[] = {WDTCSR, ADMUX, uint8_t(ADCSRA & ~_BV(ADIF))}, noise[32];
  int result = wattle_board_noise(nullptr, noise, sizeof noise);
  uint8_t after[] = {WDTCSR, ADMUX, uint8_t(ADCSRA & ~_BV(ADIF))};
  Serial.write(noise, sizeof noise);
  Serial.print(result == 0 && memcmp(before, after, 3) == 0 ? F("restored.") : F("disturbed."));
  delay(100);
}"""


@pytest.mark.wide
def test_the_noise_follows_the_clocks_and_the_inputs_and_leaves_the_watchdog_running():
    def noise(jitter=0, millivolts=0):
        board = Board(sketch(NOISE))
        board.set_jitter(jitter)
        board.set_analog(2, millivolts)
        output = board.run_until(b"ed.")
        assert output[32:] == b"restored."
        with pytest.raises(lab.Fault, match="watchdog"):
            board.run(HZ // 10)
        return output[:32]

    def changed(one, other):
        return sum(a != b for a, b in zip(one, other, strict=True))

    assert noise() == noise()
    assert changed(noise(jitter=1), noise(jitter=2)) > 24
    assert changed(noise(), noise(millivolts=27)) == 8


@pytest.mark.wide
def test_the_example_with_its_placeholder_sends_readings_and_says_why_it_cannot_renew(rig):
    line, device = provisioned(rig, arduino.compile_sketch(arduino.example("SerialNode")))
    rig.fleet.send(device, b"renew")
    line.run_until(lambda: texts(line))
    assert (texts(line), line.readings[0].data) == (["bad key: replace gateway_key.h"], b"A0=0")
    assert not any(map(is_piece, line.frames))


@pytest.mark.wide
def test_storage_past_the_eeproms_end_is_no_store():
    source = """
    WattleNode<> node(Serial, WattleNodeBase::eeprom(769, 256)), tiny(Serial, WattleNodeBase::eeprom(0, 255));
    void setup() {
      Serial.begin(115200);
      Serial.print(node.explain(node.provision(Serial)));
      Serial.print(tiny.explain(tiny.provision(Serial)));
    }"""
    assert (
        frames_of(Board(sketch(source)).run(HZ // 10))
        == [NO_STORE, b"this board has no store: supply one"] * 2
    )


KEY = "#include <wattle.h>\nextern wattle_link_gateway key;\n"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("WattleNode<WATTLE_SNTRUP761_STREAM_WORK> node(key, Serial);", "too little RAM"),
        ("WattleNode<WATTLE_EES743EP1_STREAM_WORK> node(key, Serial);", "too little RAM"),
        ("WattleNode<WATTLE_MLKEM768_STREAM_WORK, 800> node(key, Serial);", "too little RAM"),
        ("WattleNode<0, 2000> node(Serial);", "too little RAM"),
        ("WattleNode<0, 31> node(Serial);", "32 to 4096 bytes"),
        ("WattleNode<> node(key, Serial);", "needs the KEM"),
        ("WattleNode<> node(Serial); int result = node.renew();", "needs the KEM"),
        ("WattleNode<1000> node(Serial);", "key first"),
        ("WattleNode<> node(Serial); uint8_t bytes[4]; int result = node.send(bytes);", "needs a length"),
        ("WattleNode<> node(Serial), copy(node);", "deleted"),
    ],
)
def test_what_cannot_work_stops_the_build(source, reason):
    with pytest.raises(lab.BuildError, match=reason):
        arduino.check_sketch(KEY + source)


def test_what_an_uno_refuses_may_fit_a_mega():
    arduino.check_sketch(KEY + "WattleNode<WATTLE_SNTRUP761_STREAM_WORK> node(key, Serial);", "atmega2560")
