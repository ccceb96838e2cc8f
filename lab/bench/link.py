"""What each link adds to an Uno's sketch, and what the first link's sessions and readings cost."""

import dataclasses
import itertools
import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import lab
from lab import arduino, worktree
from lab.board import HZ, Board
from lab.keys import key_of
from lab.line import Line
from lab.sensor import ChipSensor, Store, chip_roots
from wattle import PrivateKey
from wattle._cli.header import c_header
from wattle.link import Fleet, Gateway, SlipDecoder, _slip

from . import Bench

SUITES = (
    *((name, "shake256") for name in ("mlkem512", "mlkem768", "mlkem1024", "sntrup653", "sntrup761")),
    *((name, "shake256") for name in ("ees587ep1", "ees743ep1")),
    *((name, "hkdf-sha256") for name in ("mlkem768", "ees743ep1")),
)
READING = bytes(range(16))
SKETCH_VARIABLES = 540  # bytes beside a node that renews: as many as with a LoRa radio and a BME280
READING_FRAME_BYTES = len(READING) + 26


@contextmanager
def _device(key: PrivateKey, kdf: str = "shake256") -> Iterator[tuple[Store, Gateway]]:
    """A new device's store, and a gateway that knows it."""
    with tempfile.TemporaryDirectory() as folder, Fleet(Path(folder) / "fleet.db") as fleet:
        (identity,) = fleet.add(key.public_key, kdf=kdf)
        seeded = dataclasses.replace(identity, seed=random.Random(key.set_name).randbytes(32))
        yield Store(seeded.store()), Gateway(fleet, key)


def _check(gateway: Gateway, frames: Iterable[bytes], expected: list[bytes]) -> None:
    if [reading.data for reading in gateway.receive(frames)] != expected:
        raise lab.LabError("the gateway did not get the readings that were sent")


def _sketch(bench: Bench, subject: str, *edits: tuple[str, str]) -> None:
    """A session, 17 readings and a repeat of `enc`, with bytes arriving on the serial port all the while."""
    key = key_of("mlkem768")
    files = arduino.example("SerialSensor", key.public_key)
    for old, new in edits:
        files["SerialSensor.ino"] = files["SerialSensor.ino"].replace(old, new)
    with _device(key) as (store, gateway):
        board = Board(arduino.compile_sketch(files), eeprom=bytes(store.data))
        if any("Wire" in name for name in board.program.symbols) != bool(edits):
            raise lab.LabError(f"{subject} is not the sketch that it should be")
        board.send(bytes(20_000))
        last = b"\x11\0\0\1\0\0\1\0\0\x10"  # the header of reading 16
        line = board.run_until(last) + board.run(HZ // 10)
        _check(gateway, SlipDecoder().feed(line), [b"A0=0"] * 17)
    bench.record(f"{subject}/atmega328p/flash", board.program.flash)
    bench.record(f"{subject}/atmega328p/static_ram", board.program.static_ram)
    bench.record(f"{subject}/atmega328p/untouched_ram", board.untouched_ram)


def _footprint(node: str, ballast: int = 1, *, prepared: bool = False) -> Board:
    source = (lab.ROOT / "lab" / "footprint.cpp").read_text()
    files = {
        "Footprint.ino": f"#define NODE {node}\n#define BALLAST {ballast}\n{source}",
        "gateway_key.h": c_header(
            key_of("mlkem768").public_key, "shake256", "gateway_key", prepared=prepared
        ),
    }
    return Board(arduino.compile_sketch(files))


def _live(board: Board, *commands: bytes) -> None:
    """Provision a node by cable, and let it send until it has carried out these commands."""
    key = key_of("mlkem768")
    with tempfile.TemporaryDirectory() as folder, Fleet(Path(folder) / "fleet.db") as fleet:
        node, line = fleet.add_node(key.public_key), Line(board, Gateway(fleet, key))
        board.send(_slip.encode(node.identity))
        for command in commands:
            fleet.send(node.id, command)
        line.run_until(lambda: len(line.readings) >= 3 and not fleet.node(node.id).open_commands)
        if b"r" in commands:
            line.run_until(lambda: fleet.node(node.id).renewed, 60)
    if board.led != (b"1" in commands) or {reading.data for reading in line.readings} != {b"A0=0"}:
        raise lab.LabError("the node did not do as it was told")


def _node(bench: Bench) -> None:
    """Each figure is the difference from the same sketch without Wattle. RAM includes the deepest stack."""
    bare = _footprint("NONE")
    bare.send(b"1")
    bare.run(HZ)
    for subject, node, commands in (("node_send_only", "SENDS", ()), ("node", "OBEYS", (b"1",))):
        board = _footprint(node)
        _live(board, *commands)
        bench.record(f"sketch/{subject}/atmega328p/added_flash", board.program.flash - bare.program.flash)
        bench.record(f"sketch/{subject}/atmega328p/added_ram", bare.untouched_ram - board.untouched_ram)
    for subject, prepared in (("node_mlkem768", False), ("node_mlkem768_prepared", True)):
        board = _footprint("RENEWS", 1 + SKETCH_VARIABLES - bare.program.static_ram, prepared=prepared)
        _live(board, b"1", b"r")
        bench.record(f"sketch/{subject}/atmega328p/added_flash", board.program.flash - bare.program.flash)
        bench.record(f"sketch/{subject}/atmega328p/untouched_ram", board.untouched_ram)


def _session(bench: Bench, set_name: str, kdf: str, target: str) -> None:
    """In the least workspace and the smallest frames. The callbacks cost nothing, so no wait is counted."""
    subject = f"link/session_{set_name}" + ("" if kdf == "shake256" else "_hkdf")
    key, machine = key_of(set_name), lab.machine(target, chip_roots(set_name, kdf))
    with _device(key, kdf) as (store, gateway):
        sensor = ChipSensor(machine, key.public_key, store, kdf=kdf)
        runs = 3 if set_name.startswith("ees") else 1  # the median hides a rare retry
        results = [sensor.call("start", profile=bench.profile) for _ in range(runs)]
        result = sorted(results, key=lambda each: each.cycles)[runs // 2]
        gap = max(b - a for a, b in itertools.pairwise([0, *sensor.times, results[-1].cycles]))
        on_air = sum(map(len, sensor.frames)) // runs
        sensor.call("send", b"check")
        _check(gateway, sensor.frames, [b"check"])
    bench.record_call(f"{subject}/{target}", result)
    bench.record(f"{subject}/{target}/ram", len(sensor.link) + len(sensor.work) + result.stack)
    bench.record(f"{subject}/{target}/gap", gap)
    bench.record(f"{subject}/{target}/ms_at_16_MHz", 1000 * result.cycles / HZ)
    bench.record(f"{subject}/{target}/bytes_on_air", on_air)


def _reading(bench: Bench, target: str) -> None:
    """The whole of wattle_link_send. It costs the same with every suite."""
    key = key_of("mlkem768")
    with _device(key) as (store, gateway):
        machine = lab.machine(target, chip_roots("mlkem768"))
        sensor = ChipSensor(machine, key.public_key, store, frame_bytes=READING_FRAME_BYTES)
        sensor.call("start")
        result = sensor.call("send", READING, profile=bench.profile)
        _check(gateway, sensor.frames, [READING])
    bench.record_call(f"link/reading16/{target}", result)
    bench.record(f"link/reading16/{target}/ms_at_16_MHz", 1000 * result.cycles / HZ)
    bench.record(f"link/reading16/{target}/bytes_on_air", len(sensor.frames[-1]))


def run(bench: Bench) -> None:
    worktree.use()
    _sketch(bench, "sketch/mlkem768")
    wire = (
        ("#include <wattle.h>", "#include <Wire.h>\n#include <wattle.h>"),
        ("Serial.begin", "Wire.begin(), Serial.begin"),
    )
    _sketch(bench, "sketch/mlkem768_wire", *wire)
    _node(bench)
    for target in ("atmega328p", "cortex-m0"):
        _reading(bench, target)
    _session(bench, "mlkem768", "shake256", "atmega328p")
    _session(bench, "mlkem768", "hkdf-sha256", "atmega1284-small")
    for (set_name, kdf), target in itertools.product(SUITES, ("atmega2560", "cortex-m0")):
        _session(bench, set_name, kdf, target)
