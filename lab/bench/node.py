"""The device's side of the node link: sealing and waking on the chips, and its writes, wear and airtime."""

import ctypes
import itertools
import math
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import lab
from lab import worktree
from lab.keys import key_of
from lab.node import ChipNode, HostNode, chip_roots
from lab.sensor import descriptors
from wattle.link import Fleet, Gateway

from . import Bench

SET = "mlkem768"
READING = bytes(range(16))
SECONDS_A_DAY = 86_400
PAGE_BYTES, PAGE_CYCLES = 4096, 10_000
UNITS = (4, 16, 256)

_Erase = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)


class CountingNode(HostNode):
    """On an EEPROM of 1 KB or, given a write unit, on two pages of flash."""

    def __init__(self, unit: int = 0) -> None:
        self.writes: list[tuple[int, int]] = []  # offset and length
        self.erases: Counter[int] = Counter()
        super().__init__(key_of(SET).public_key, b"\xff" * (2 * PAGE_BYTES if unit else 1024))
        if unit:
            self._eraser = _Erase(self._erase)
            self._config.erase_and_context[0] = ctypes.cast(self._eraser, ctypes.c_void_p)
            self._config.geometry[1:] = PAGE_BYTES, unit

    def _write(self, _context: int, data: int, offset: int, size: int) -> int:
        self.writes.append((offset, size))
        return super()._write(_context, data, offset, size)

    def _erase(self, _context: int, offset: int) -> int:
        self.erases[offset] += 1
        self.eeprom[offset : offset + PAGE_BYTES] = b"\xff" * PAGE_BYTES
        return 0


@contextmanager
def _gateway_of(node: HostNode) -> Iterator[Gateway]:
    """Provision the node."""
    key = key_of(SET)
    with tempfile.TemporaryDirectory() as folder, Fleet(Path(folder) / "fleet.db") as fleet:
        node.provision(fleet.add_node(key.public_key).identity)
        yield Gateway(fleet, key)


def _check(gateway: Gateway, frames: list[bytes], reading: bytes = READING) -> None:
    if [each.data for each in gateway.receive(frames)] != [reading] * len(frames):
        raise lab.LabError("the gateway did not get the readings that were sent")


class _WatchedNode(ChipNode):
    """Keeps each call's result, and the cycles of its heartbeats. The callbacks cost nothing."""

    def __init__(self, target: str, kdf: str, profile: bool) -> None:
        machine = lab.machine(target, chip_roots(SET, kdf))
        super().__init__(machine, key_of(SET).public_key, kdf=kdf, entropy=lambda: bytes(32))
        self.results: list[lab.Result] = []
        self.heartbeats: list[int] = []
        call, callback = machine.call, machine.callback(lambda *_: self.heartbeats.append(machine.cycles))
        heartbeat = self._settings + machine.constant("offsetof(wattle_node_config, heartbeat)")
        heartbeat.write(machine.encode("size", [callback]))

        def watched(*arguments: Any, **options: Any) -> lab.Result:
            self.heartbeats.clear()
            self.results.append(call(*arguments, **options, profile=profile))
            return self.results[-1]

        machine.call = watched  # type: ignore[method-assign]


def _readings(bench: Bench, target: str) -> None:
    node = _WatchedNode(target, "shake256", bench.profile)
    with _gateway_of(node) as gateway:
        frames = [node.seal(READING)]
        node.reboot()
        _check(gateway, [*frames, node.seal(READING), node.seal(READING)])
    begin, first, awake = node.results[-3:]
    bench.record_call(f"node/seal16/{target}", awake)
    bench.record(f"node/wake16/{target}/cycles", begin.cycles + first.cycles)
    bench.record(f"node/wake16/{target}/stack", max(begin.stack, first.stack))


def _piece(bench: Bench, target: str, kdf: str) -> None:
    node = _WatchedNode(target, kdf, bench.profile)
    with _gateway_of(node):
        node.renew()
        if node.announce() is None:
            raise lab.LabError("the node gave no piece")
    subject, piece = f"node/piece_{SET}{'' if kdf == 'shake256' else '_hkdf'}/{target}", node.results[-1]
    bench.record_call(subject, piece)
    bench.record(
        f"{subject}/gap", max(b - a for a, b in itertools.pairwise([0, *node.heartbeats, piece.cycles]))
    )


def _flash(bench: Bench) -> None:
    """The C calls alone, with paged flash. The link's topic measures whole sketches."""
    roots = [f"wattle_node_{call}" for call in ("cable", "begin", "seal", "poll", "open", "due")]
    kem = ["wattle_node_renew", "wattle_node_announce", "wattle_flash_read", *descriptors(SET, "shake256")]
    for target in ("atmega328p-small", "cortex-m0-small"):
        bench.record(f"node/calls/{target}/flash", lab.flash_cost(target, roots, beside=()))
        bench.record(f"node/calls_{SET}/{target}/flash", lab.flash_cost(target, roots + kem, beside=()))


def _wakes(bench: Bench, unit: int) -> None:
    """A reading after each boot, for whole turns of the ring. A session's first also changes page."""
    node, wakes, most = CountingNode(unit), 128, 0
    with _gateway_of(node) as gateway:
        frames = [node.seal(READING)]
        node.erases.clear()
        first = len(node.writes)
        for _ in range(wakes):
            before = len(node.writes)
            node.reboot()
            frames.append(node.seal(READING))
            most = max(most, sum(size for _, size in node.writes[before:]))
        _check(gateway, frames)
    subject = f"node/wake_flash{unit}/host" if unit else "node/wake_eeprom/host"
    bench.record(f"{subject}/bytes_written", most)
    if unit:
        bench.record(f"{subject}/wakes_in_10000_cycles", PAGE_CYCLES * wakes // max(node.erases.values()))
    else:
        wear = Counter(at for offset, size in node.writes[first:] for at in range(offset, offset + size))
        bench.record(f"{subject}/wakes_in_100000_cycles", 100_000 * wakes // max(wear.values()))


def _awake(bench: Bench) -> None:
    """The first day, with its boot. Every call of `write` counts; half of them retire old records."""
    node = CountingNode()
    with _gateway_of(node) as gateway:
        node.writes.clear()
        frames = [node.seal(READING) for _ in range(SECONDS_A_DAY)]
        _check(gateway, frames[::997])
    bench.record("node/awake_eeprom/host/writes_a_day", len(node.writes))


def airtime_seconds(payload: int, spreading: int = 9) -> float:
    """Seconds for a LoRaWAN uplink at 125 kHz, which adds 13 bytes: 8 of preamble, a CRC, and rate 4/5."""
    symbol = 2**spreading / 125_000
    bits_a_block = 4 * (spreading - 2 * (symbol > 0.016))
    return float(symbol * (20.25 + 5 * math.ceil((8 * (payload + 13) - 4 * spreading + 44) / bits_a_block)))


def _month(bench: Bench) -> None:
    """8 bytes every 10 minutes, each after a boot, and one renewal in 51-byte frames. Nothing is lost."""
    chance, reading, days = random.Random(0), READING[:8], 30
    node = HostNode(key_of(SET).public_key, entropy=lambda: chance.randbytes(32))
    readings, pieces, replies = [], [], 0
    with _gateway_of(node) as gateway:
        node.renew()
        for _ in range(days * 144):
            node.reboot()
            readings.append(node.seal(reading))
            _check(gateway, readings[-1:], reading)
            if piece := node.announce():
                pieces.append(piece)
                gateway.receive([piece])
            for reply in gateway.replies():
                replies += node.open(reply.frame) is not None
    if node.due:
        raise lab.LabError("the node did not renew")
    seconds = sum(airtime_seconds(len(frame)) for frame in readings + pieces)
    bench.record(
        "node/month_sf9/host/airtime_ratio", seconds / (len(readings) * airtime_seconds(len(reading)))
    )
    bench.record("node/month_sf9/host/seconds_a_day", seconds / days)
    bench.record("node/month_sf9/host/downlinks_a_day", replies / days)


def run(bench: Bench) -> None:
    worktree.use()
    for target in ("atmega328p", "cortex-m0"):
        _readings(bench, target)
        _piece(bench, target, "shake256")
    _piece(bench, "atmega1284-small", "hkdf-sha256")
    _flash(bench)
    for unit in (0, *UNITS):
        _wakes(bench, unit)
    _awake(bench)
    _month(bench)
