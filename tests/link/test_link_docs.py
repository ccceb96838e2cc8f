"""The examples of the pages on HPKE, the link and the gateway are run as they stand."""

import doctest
import os
import re
import shlex
import subprocess

import pytest
from link.rig import data_of, key_of, sent, slip, store_of_image

import lab
from lab import worktree
from lab.sensor import Sensor, Store
from wattle import PublicKey
from wattle._cli.header import c_header
from wattle.link import SlipDecoder
from wattle.link._frames import Cause

pytestmark = pytest.mark.usefixtures("package")


def page(name):
    return (lab.ROOT / "docs" / name).read_text()


def blocks(name, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE))


def test_the_tutorial_and_the_gateways_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = blocks("tutorial.md", "console") + blocks("gateway.md", "console")
    for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.MULTILINE):
        script = f'wattle() {{ {shlex.join(worktree.COMMAND)} "$@"; }}\nexec 2>&1\n{command}'
        output = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout
        assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output

    sensor = Sensor(
        PublicKey.load("gateway.pub"), Store(store_of_image((tmp_path / "shed.hex").read_text())[1])
    )
    names = {"captured_bytes": slip(sent(sensor, b"21.5"))}
    python = doctest.DocTestParser().get_doctest(blocks("gateway.md", "pycon"), names, "gateway.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(python)
    assert failed == 0 < attempted


def test_the_tutorial_quotes_the_example():
    example = (lab.ROOT / "examples" / "SerialSensor" / "SerialSensor.ino").read_text()
    assert [line in example for line in blocks("tutorial.md", "cpp").splitlines()] == [True] * 3


def test_every_cause_is_explained():
    assert [cause for cause in Cause if f"`{cause.value}`" not in page("gateway.md")] == []


def test_the_hpke_page():
    m = lab.machine("host", ["send_one", "receive_one"], extra_sources=[lab.c_source(blocks("hpke.md", "c"))])
    key, enc, sealed, opened = key_of("mlkem768"), m.sink(), m.buffer(20), m.buffer(4)
    assert (
        m.call("send_one", enc, sealed, b"21.5", m.source(key.public_key.to_bytes()), m.rng(os.urandom)).value
        == 0
    )
    assert m.call("receive_one", opened, enc.data, sealed, key.to_bytes()).value == 0
    assert opened.read() == b"21.5"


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


def test_the_devices_page(rig):
    header = c_header(rig.key.public_key, "shake256", "gateway_key") + PERIPHERALS
    source = lab.c_source(blocks("arduino.md", "c").replace('#include "gateway_key.h"', header))
    m = lab.machine("cortex-m0", ["boot", "report", "eeprom", "line"], extra_sources=[source])
    m.write(m.symbol("eeprom"), bytes(rig.sensor().store.data))
    m.call("boot")
    assert m.call("report", b"21.5", 4).value == 0
    assert data_of(rig.gateway.receive(SlipDecoder().feed(m.read(m.symbol("line"), 2000)))) == [b"21.5"]
