"""What a sketch may get wrong: the forms of `send`, the store, the RAM, and a watchdog's patience."""

import re

import pytest
from link.rig import data_of
from link.sketches import frames_of, sketch

import lab
from lab import arduino
from lab.board import Board

pytestmark = pytest.mark.usefixtures("package")

FORMS = r"""
WattleLink<GATEWAY_KEY_WORK> uplink(gateway_key, Serial);
struct Label { operator const char *() const { return "label"; } };
uint32_t last, longest;
void heartbeat() {
  uint32_t now = micros();
  longest = max(longest, now - last);
  last = now;
}
__attribute__((noinline)) int crowded(const char *text) {
  *static_cast<volatile char *>(__builtin_alloca(900)) = 0;
  return uplink.send(text);
}
void say(int result) {
  if (result != WATTLE_OK) Serial.println(uplink.explain(result));
}
void setup() {
  Serial.begin(115200);
  uplink.onHeartbeat(heartbeat);
  say(uplink.send(F("hello"), 5));
  heartbeat();
  Serial.print(F("gap "));
  Serial.print(longest);
  Serial.print(F(" took "));
  Serial.print(last);
  char text[] = "text";
  volatile uint16_t counted = 0x0201;
  String failed;
  failed = static_cast<const char *>(nullptr);
  say(uplink.send(F("flash")));
  say(uplink.send(F("a\0b"), 3));
  say(uplink.send(F("exactly twenty-four long")));
  say(uplink.send(String(21)));
  say(uplink.send("t=" + String(21)));
  say(uplink.send(String(12345), 2));
  say(uplink.send(String()));
  say(uplink.send(text));
  say(uplink.send(Label()));
  say(uplink.send(&counted, sizeof counted));
  say(uplink.send(nullptr, 0));
  say(uplink.send(F("exactly twenty-five bytes")));
  say(uplink.send(String(1), 2));
  say(uplink.send(nullptr, 1));
  say(uplink.send(failed));
  say(crowded("short"));
  say(crowded("exactly twenty-five bytes"));
  uplink.useStore(uplink.eeprom(1024 - 236, 237));
  say(uplink.provision(Serial));
  uplink.useStore({nullptr, nullptr, nullptr, 237});
  say(uplink.start());
  uplink.useStore(uplink.eeprom(1024 - 237, 237));
  say(uplink.start());
  say(1);
  say(-10);
  Serial.print(F("done"));
}"""


@pytest.fixture(scope="module")
def forms():
    return sketch(FORMS)


def test_every_form_of_a_reading_arrives_whole_or_is_refused_in_words(rig, forms):
    frames = frames_of(Board(forms, eeprom=bytes(rig.sensor().store.data)).run_until(b"done"))
    assert data_of(rig.gateway.receive(frames)) == [
        *(b"hello", b"flash", b"a\0b", b"exactly twenty-four long", b"21", b"t=21", b"12", b""),
        *(b"text", b"label", b"\1\2", b""),
    ]
    refusals, status, stores = frames[-3:]
    too_long, no_ram = "too long for a frame", "too little free RAM"
    assert refusals.decode().splitlines() == [too_long, too_long, too_long, no_ram, no_ram, too_long]
    assert status == b"\x1c\3\0\0\0"
    assert stores.decode().splitlines() == [
        *["this board has no store: supply one"] * 2,
        *("the store is blank or damaged", "unknown result", "unknown result", "done"),
    ]


def test_heartbeats_go_on_while_the_eeprom_is_written(rig, forms):
    line = Board(forms, eeprom=bytes(rig.sensor().store.data)).run_until(b"done")
    gap, took = map(int, re.search(rb"gap (\d+) took (\d+)", line).groups())
    assert gap <= 25_000
    assert took > 78 * 3_300


@pytest.mark.wide
def test_the_simulator_charges_for_each_byte_of_eeprom_and_a_null_radio_is_an_error(rig):
    source = """
    #include <avr/eeprom.h>
    WattleLink<GATEWAY_KEY_WORK> uplink(gateway_key, static_cast<WattleLinkBase::FrameFunction>(nullptr));
    void setup() {
      Serial.begin(115200);
      uint32_t began = millis();
      for (int i = 0; i < 100; i++) eeprom_write_byte(reinterpret_cast<uint8_t *>(500 + i), i);
      eeprom_busy_wait();
      Serial.println(millis() - began);
      Serial.print(uplink.explain(uplink.send("x")));
      Serial.print('.');
    }"""
    board = Board(sketch(source), eeprom=bytes(rig.sensor().store.data))
    took, words = board.run_until(b".").decode().splitlines()
    assert (int(took), words) == (pytest.approx(330, abs=2), "the line or radio failed.")
    assert board.eeprom[500:600] == bytes(range(100))


NOT_TEXT = [
    *("bytes", "&bytes[0]", "&number", "number", "21", "21.5", "'a'", "pair", "&pair", "&text", "words"),
    *("static_cast<const void *>(bytes)", "reinterpret_cast<int8_t *>(bytes)", "number, 2", ""),
]


def call(arguments):
    return f"""
    #include <wattle.h>
    extern WattleLink<1000> uplink;
    uint8_t bytes[] = {{1, 0, 2, 0}};
    int number, words[2];
    struct Pair {{ char a, b; }} pair;
    String text;
    int result = uplink.send({arguments});"""


@pytest.mark.parametrize("arguments", NOT_TEXT)
def test_what_is_not_text_needs_a_length(arguments):
    with pytest.raises(lab.BuildError, match="this is not text, so it needs a length"):
        arduino.check_sketch(call(arguments))


def test_the_same_sketch_builds_with_a_length():
    arduino.check_sketch(call("bytes, sizeof bytes"))
