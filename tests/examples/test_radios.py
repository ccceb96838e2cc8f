"""The sketches of examples/Radios on simulated boards, over stand-ins for their libraries."""

import random
import re

import pytest
from examples.air import ASLEEP, SENDING, TICK, Air, Station, build, provisioned
from link.rig import data_of, slip

from lab.board import HZ
from lab.line import is_piece

pytestmark = [pytest.mark.wide, pytest.mark.usefixtures("package")]

RADIOS = {"LoRa": {"seconds_a_byte": 0.002, "depth": 1}, "RF24": {"seconds_a_byte": 0, "depth": 2}}
WEATHER = bytes.fromhex("0102 03ff  0267 ffd3  0368 a3")  # a probe at 5 V, -4.5 °C and 81.5%
UNO_FLASH = 32_256
# Measured with the versions of docs/how-to/radios.md: what the real libraries add to the stand-ins' flash,
# and the sketch's variables and heap with them.
REAL_LIBRARIES_FLASH, REAL_RAM = 7_218, 705
SMCR, POWER_DOWN, ADCSRA, ADEN = 0x53, 0b0101, 0x7A, 0x80


def field(rig, radio, elf):
    node, device = provisioned(rig, elf)
    node.board.set_analog(0, 5000)
    return Air(node, Station(build(f"{radio}Bridge")), rig.gateway, **RADIOS[radio]), device


def status(device):
    """All that a provisioned node prints, unless a call fails."""
    return slip([b"\xb8\1" + device.to_bytes(3, "big")])


def states(rig, device):
    return [command.state for command in rig.fleet.commands(device)]


def soil_sensor(rig, radio):
    return field(rig, radio, build(f"{radio}SoilSensor", SLEEP_SECONDS=8))


@pytest.mark.parametrize("radio", RADIOS)
def test_the_soil_sensor_sleeps_with_everything_off_and_wakes_without_a_write(rig, radio):
    air, _ = soil_sensor(rig, radio)
    node = air.node
    air.run_until(lambda: air.readings and node.state == ASLEEP)
    eeprom, fell_asleep = node.board.eeprom, air.now
    air.run(1)
    assert (node.register(SMCR), node.register(ADCSRA) & ADEN, node.pin_7) == (POWER_DOWN, 0, False)
    air.run_until(lambda: len(air.readings) == 2 and node.state == ASLEEP)
    assert 8 < air.now - fell_asleep < 10
    assert (data_of(air.readings), len(air.frames), node.board.eeprom) == ([WEATHER] * 2, 2, eeprom)


def test_the_lora_sensor_leaves_an_uno_the_room_for_the_real_libraries(rig):
    program = soil_sensor(rig, "LoRa")[0].node.board.program
    assert program.flash + REAL_LIBRARIES_FLASH <= UNO_FLASH
    assert program.static_ram >= REAL_RAM  # or the renewals below would have more stack than a real one


@pytest.mark.parametrize("radio", ["LoRa", pytest.param("RF24", marks=pytest.mark.slow)])
def test_a_command_does_not_wait_for_a_renewal(rig, radio):
    air, device = soil_sensor(rig, radio)
    rig.fleet.send(device, b"renew")
    air.run_until(lambda: states(rig, device) == ["done"])
    rig.fleet.send(device, b"unknown")
    air.run_until(lambda: states(rig, device) == ["done", "done"])
    assert any(map(is_piece, air.frames))
    assert not rig.fleet.node(device).renewed
    assert air.node.printed == status(device)
    assert air.node.board.untouched_ram >= 24  # for an interrupt at the KEM's deepest point


@pytest.mark.slow
@pytest.mark.parametrize("radio", RADIOS)
def test_the_soil_sensor_renews_on_an_uno_though_pieces_are_lost(rig, radio):
    air, device = soil_sensor(rig, radio)
    chance = random.Random(0)
    air.lose = lambda frame: is_piece(frame) and chance.random() < 0.1
    rig.fleet.send(device, b"renew")
    air.run_until(lambda: rig.fleet.node(device).renewed, 300)
    assert data_of(air.readings) == [WEATHER] * len(air.readings)
    assert air.node.printed == status(device)


@pytest.mark.slow
def test_rf24s_padding_would_be_noticed(rig):
    air, _ = field(rig, "RF24", build("RF24SoilSensor", ("radio.enableDynamicPayloads();", "")))
    air.run(1.5)
    assert ([len(frame) for frame in air.frames], air.readings) == ([32], [])


@pytest.fixture
def valve(rig):
    return field(rig, "LoRa", build("LoRaValve", REPORT_MS=200, MINUTE_MS=1000))


def test_the_valve_shuts_when_told_when_its_time_is_up_and_at_a_reset(rig, valve):
    air, device = valve
    rig.fleet.send(device, b"open 2")
    air.run_until(lambda: air.node.pin_7)
    opened = air.now
    air.run_until(lambda: not air.node.pin_7)
    assert 1.9 < air.now - opened < 2.6
    assert {*data_of(air.readings)} == {b"closed", b"open"}
    for shut in (lambda: rig.fleet.send(device, b"close"), air.node.board.reset):
        rig.fleet.send(device, b"open 120")
        air.run_until(lambda: air.node.pin_7 and set(states(rig, device)) == {"done"})
        shut()
        air.run_until(lambda: not air.node.pin_7, 3)
        air.readings.clear()
        air.run_until(lambda: air.readings)
        assert data_of(air.readings) == [b"closed"]


def test_the_valve_refuses_what_it_does_not_understand(rig, valve):
    air, device = valve
    for command in (b"open", b"open ", b"open 0", b"open 121", b"open -1", b"open 5h", b"open 4294967297"):
        rig.fleet.send(device, command)
    air.run_until(lambda: air.node.pin_7 or set(states(rig, device)) == {"done"})
    air.run(1)
    assert {*data_of(air.readings)} == {b"closed", b"closed, command refused"}


def test_the_valve_acknowledges_again_what_the_gateway_missed(rig, valve):
    air, device = valve
    rig.fleet.send(device, b"open 60")
    air.lose = lambda frame: frame[0] == 0x81 and air.now < 3
    air.run_until(lambda: states(rig, device) == ["done"], 6)
    assert air.now > 3


@pytest.mark.parametrize(("turns", "renews"), [(14, False), pytest.param(90, True, marks=pytest.mark.slow)])
def test_the_lorawan_node_copes_with_downlinks_that_come_one_uplink_late(rig, turns, renews):
    node, device = provisioned(rig, build("LoRaWANNode", TURN_MS=1))
    for command in (b"on", b"renew"):
        rig.fleet.send(device, command)
    uplinks, readings, queue = [], [], []
    while len(uplinks) < turns:
        assert node.board.cycles < 60 * HZ, node.printed
        node.printed += node.board.run(int(TICK * HZ))
        if node.state == SENDING:
            if queue:
                node.hear(queue.pop(0))
            uplinks.append(node.finish_sending())
            readings += rig.gateway.receive(uplinks[-1:])
            queue += [reply.frame for reply in rig.gateway.replies()]
    assert (states(rig, device), node.pin_7) == (["done", "done"], True)
    assert bool(rig.fleet.node(device).renewed) == renews
    assert (max(map(len, uplinks)), any(map(is_piece, uplinks[-4:]))) == (51, not renews)
    assert data_of(readings) == [b"\1\2\0\0"] * len(readings)
    assert len(readings) >= turns // 2
    assert node.printed == status(device) + b"no answer from the network\r\n"


@pytest.mark.slow
def test_the_esp32s_sketch_joins_across_deep_sleeps_and_then_wakes_without_a_write(rig):
    """On an Uno, for want of an ESP32: this checks the sketch's logic only."""
    node = Station(build("Esp32DeepSleep", ("node.join()", "node.join({notRandom, nullptr})")))
    air = Air(node, Station(build("LoRaBridge")), rig.gateway, **RADIOS["LoRa"])

    def wake():
        node.printed = b""
        node.board.reset(keep_ram=True)
        air.run_until(lambda: node.board.halted)
        return node.printed.decode()

    printed = {wake() for _ in range(4)}
    assert len(printed) == 1
    rig.fleet.approve(re.fullmatch(r"(\w{4}-\w{4})\r\nasleep for 120\r\n", *printed)[1])
    assert [wake(), wake()] == ["asleep for 600\r\n"] * 2
    eeprom = node.board.eeprom
    wake()
    assert (data_of(air.readings), node.board.eeprom) == ([b"A0=0"] * 2, eeprom)
