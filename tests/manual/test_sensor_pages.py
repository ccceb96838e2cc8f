"""The examples of the pages on the gateway and the link on a device."""

import json
import os
import pty
import socket
import tty
from pathlib import Path

import pytest
from link.rig import data_of, sent, slip, store_of_image

import lab
from lab import arduino
from lab.sensor import Sensor, Store
from manual import pages
from manual.shell import read_lines
from wattle import PrivateKey, PublicKey
from wattle.link import Fleet, Gateway, SlipDecoder
from wattle.link._frames import Cause

DEVICES = pages.claim("docs/reference/first-link.md", "console")
SERIAL, UDP, PIPE = pages.commands(pages.claim("docs/how-to/gateway.md", "sh", "Receiving"))
BACKUP = pages.claim("docs/how-to/gateway.md", "sh", "Backups")
FROM_PYTHON = pages.claim(
    "docs/reference/python-gateway.md", "pycon", "Receiving readings", "The whole service"
)
LINKS = pages.claim("docs/reference/first-link.md", "cpp")
IN_C = pages.claim("docs/reference/first-link.md", "c")


@pytest.fixture
def store(shell):
    """The store of the device that the gateway's page names shed, in a folder with its fleet and header."""
    shell.run("wattle keygen -o gateway && wattle header -k gateway.pub > gateway_key.h")
    shell.follow(DEVICES)
    return store_of_image(Path("shed.hex").read_text())[1]


@pytest.fixture
def frames(store):
    return sent(Sensor(PublicKey.load("gateway.pub"), Store(store)), b"21.5")


def heard(line):
    with Fleet("fleet.db") as fleet:
        return data_of(Gateway(fleet, PrivateKey.load("gateway.key")).receive(SlipDecoder().feed(line)))


def test_receiving_on_a_serial_port(shell, frames):
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    with shell.start(SERIAL.replace("/dev/ttyACM0", os.ttyname(theirs))) as gateway:
        assert "listening" in read_lines(gateway, 1)
        os.write(ours, slip(frames))
        assert json.loads(read_lines(gateway, 1))["text"] == "21.5"
    os.close(ours)
    os.close(theirs)


def test_receiving_datagrams(shell, frames):
    with shell.start(UDP.replace("5683", "0")) as gateway, socket.socket(type=socket.SOCK_DGRAM) as udp:
        host, port = read_lines(gateway, 1).split()[-1].split(":")
        assert host == "127.0.0.1"
        for frame in frames:
            udp.sendto(frame, (host, int(port)))
        assert json.loads(read_lines(gateway, 1))["text"] == "21.5"


def test_receiving_from_a_pipe_and_a_backup(shell, frames):
    Path("air").write_bytes(slip(frames))
    shell.provide("radio-bridge", "cat air")
    assert json.loads(shell.run(PIPE))["text"] == "21.5"
    shell.run(BACKUP)
    assert Path("fleet-backup.db").stat().st_mode & 0o077 == 0
    with Fleet("fleet-backup.db") as fleet:
        assert data_of(fleet.readings()) == [b"21.5"]


def test_receiving_from_python(frames):
    Path("captured.slip").write_bytes(slip(frames[-1:]))
    pages.run_session(FROM_PYTHON, captured_bytes=slip(frames))
    with Fleet("fleet.db") as fleet:
        assert fleet.refusals() == {"replay": 1}


def test_every_cause_is_explained():
    text = pages.prose("docs/how-to/gateway.md") + pages.prose("docs/reference/first-link.md")
    assert [cause for cause in Cause if f"`{cause.value}`" not in text] == []


SKETCH = """
bool sendFrame(const uint8_t *frame, size_t len) {
  Serial.write(0xc0);
  for (; len--; frame++) {
    bool escaped = *frame == 0xc0 || *frame == 0xdb;
    if (escaped) Serial.write(0xdb);
    Serial.write(!escaped ? *frame : *frame == 0xc0 ? 0xdc : 0xdd);
  }
  return Serial.write(0xc0);
}
void setup() {
  Serial.begin(1000000);
  cable.send("one");
  radio.send("two");
  Serial.print(F("that is all"));
}
void loop() {}
"""


def test_both_kinds_of_link(store):
    files = {"Links.ino": LINKS + SKETCH, "gateway_key.h": Path("gateway_key.h").read_text()}
    board = lab.Board(arduino.compile_sketch(files, "atmega2560"), "atmega2560", store)
    assert heard(board.run_until(b"that is all")) == [b"one", b"two"]


PERIPHERALS = """
#include <string.h>
uint8_t eeprom[WATTLE_STORE_BYTES(5)], line[2000];
static wattle_buffer sent = {line, sizeof line, 0};
static int uart_write(void *c, const uint8_t *data, size_t len)
{ return wattle_buffer_write(&sent, data, len); }
static int eeprom_read(void *c, uint8_t *out, size_t at, size_t len)
{ return !memcpy(out, eeprom + at, len); }
static int eeprom_write(void *c, const uint8_t *in, size_t at, size_t len)
{ return !memcpy(eeprom + at, in, len); }
"""


def test_the_link_in_c(store):
    source = IN_C.replace('#include "gateway_key.h"', Path("gateway_key.h").read_text() + PERIPHERALS)
    m = lab.machine("cortex-m0", ["boot", "report", "eeprom", "line"], extra_sources=[lab.c_source(source)])
    m.write(m.symbol("eeprom"), store)
    m.call("boot")
    assert m.call("report", b"21.5", 4).value == 0
    assert heard(m.read(m.symbol("line"), 2000)) == [b"21.5"]
