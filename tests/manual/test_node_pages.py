"""The examples of a node on the Arduino page and on the firmware page."""

import pytest
from link.rig import Rig, data_of, store_of_image
from link.sketches import sketch

import lab
from lab import arduino
from lab.line import Line
from manual import pages
from wattle._cli.header import c_header

PAGE = "docs/how-to/arduino.md"
NODES = pages.claim(PAGE, "cpp", "Making a node")
TURNS = pages.claim(PAGE, "cpp", "Readings and commands")
STORES = pages.claim(PAGE, "cpp", "The store")
README = pages.claim("README.md", "cpp")
IN_C = pages.claim("docs/reference/c-node.md", "c")

RADIO = """
int toSerial(void *, const uint8_t *data, size_t len) { return Serial.write(data, len) != len; }
bool sendFrame(const uint8_t *frame, size_t len) {
  wattle_sink line = {toSerial, nullptr};
  return wattle_slip_write(&line, frame, len) == 0;
}
size_t receiveFrame(uint8_t *, size_t) { return 0; }
void setup() {
  Serial.begin(1000000);
  pinMode(LED_BUILTIN, OUTPUT);
  uint8_t frame[32];
  for (wattle_slip_reader reader = {frame, sizeof frame, 0, 0};; delay(50)) {
    while (Serial.available()) {
      if (size_t len = wattle_slip_read(&reader, Serial.read())) onFrame(frame, len);
    }
    onTurnToSend();
  }
}"""


@pytest.fixture
def rig(package, tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.close()


@pytest.mark.wide
def test_a_radio_that_takes_turns(rig):
    node = rig.fleet.add_node(rig.key.public_key)
    board = lab.Board(sketch(NODES + TURNS + RADIO), eeprom=store_of_image(node.intel_hex())[1])
    line = Line(board, rig.gateway)
    rig.fleet.send(node.id, b"on")
    line.run_until(lambda: not rig.fleet.node(node.id).open_commands)
    assert (board.led, set(data_of(line.readings))) == (True, {b"21.5"})


def test_the_stores_compile():
    arduino.check_sketch("#include <wattle.h>\n" + STORES)


# Flash of two pages, and a radio whose last frame each way lies in RAM.
PERIPHERALS = """
#include <string.h>
uint8_t flash[2048], sent[64], heard[64], valve[64];
size_t sent_len, heard_len;
static int flash_read(void *c, uint8_t *out, size_t at, size_t len) { return !memcpy(out, flash + at, len); }
static int flash_write(void *c, const uint8_t *in, size_t at, size_t len)
{ return !memcpy(flash + at, in, len); }
static int flash_erase(void *c, size_t at) { return !memset(flash + at, 0xff, 1024); }
static int chip_noise(void *c, uint8_t *out, size_t len) { return !memset(out, 1, len); }
static void radio_send(const uint8_t *frame, size_t len) { memcpy(sent, frame, sent_len = len); }
static size_t radio_receive(uint8_t *frame, size_t cap) { return memcpy(frame, heard, heard_len), heard_len; }
static void obey(const uint8_t *command, size_t len) { memcpy(valve, command, len); }
"""
CALLS = """
int provision(const uint8_t *identity) { return wattle_node_provision(&config.storage, identity, 24); }
int renew(void) { return wattle_node_renew(&node); }
"""


def test_a_node_in_c(rig):
    source = IN_C.replace(
        '#include "gateway_key.h"', c_header(rig.key.public_key, "shake256", "gateway_key") + PERIPHERALS
    )
    roots = ["boot", "report", "hear", "send_due", "provision", "renew", "sent", "heard", "valve"]
    m = lab.machine("cortex-m0", roots, extra_sources=[lab.c_source(source + CALLS)])
    node, readings = rig.fleet.add_node(rig.key.public_key), []

    def turn(call, *arguments):
        assert m.call(call, *arguments).value == 0
        readings.extend(rig.gateway.receive([m.read(m.symbol("sent"), m.read(m.symbol("sent_len"), 1)[0])]))
        for reply in rig.gateway.replies():
            m.write(m.symbol("heard"), reply.frame)
            m.write(m.symbol("heard_len"), bytes([len(reply.frame)]))
            assert m.call("hear").value == 0

    assert (m.call("provision", node.identity).value, m.call("boot").value) == (0, 0)
    rig.fleet.send(node.id, b"open")
    turn("report", b"21.5", 4)
    turn("send_due")
    assert (m.read(m.symbol("valve"), 5), rig.fleet.node(node.id).open_commands) == (b"open\0", 0)
    assert m.call("renew").value == 0
    for _ in range(32):
        turn("send_due")
    turn("report", b"22.0", 4)
    assert (data_of(readings), rig.fleet.node(node.id).renewed is not None) == ([b"21.5", b"22.0"], True)


def test_the_readmes_sketch(rig):
    node = rig.fleet.add_node(rig.key.public_key)
    board = lab.Board(
        arduino.compile_sketch({"Readme.ino": README}), eeprom=store_of_image(node.intel_hex())[1]
    )
    board.set_analog(0, 1000)
    line = Line(board, rig.gateway)
    rig.fleet.send(node.id, b"on")
    line.run_until(lambda: not rig.fleet.node(node.id).open_commands)
    assert (board.led, set(data_of(line.readings))) == (True, {b"204"})
