"""The gateway's side of the node link: what it stores, what an announcement costs, and how quick it is."""

import contextlib
import functools
import math
import random
import sqlite3
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import lab
from lab.keys import key_of
from lab.node import HostNode
from lab.sensor import Sensor, Store
from wattle.link import Fleet, Gateway
from wattle.link._node import crypto

from . import Bench

_LOSS = 0.3
_WAKES = 1000
_RUNS = 400  # of each kind of announcement
_MOST_PIECES = 128  # after which a node backs off

_SMALL, _LARGE = 10_000, 1_000_000
_BATCH = 2048  # as many datagrams as the gateway takes at once
_ROUNDS = 5
_YEAR_OLD = 52_560  # the stage of a node that has woken every ten minutes for a year
_NEXT, _DOWN = 0, 1  # labels of the ratchet


def measure_delivery(bench: Bench, folder: Path) -> None:
    key, chance = key_of("mlkem768"), random.Random(0)
    with Fleet(folder / "delivery.db") as fleet:
        node = HostNode(key.public_key)
        node.provision(fleet.add_node(key.public_key).identity)
        arrived = {}
        for number in range(_WAKES):
            node.reboot()
            frame = node.seal(b"%08d" % number)
            if chance.random() >= _LOSS:
                arrived[frame] = b"%08d" % number
        Gateway(fleet, key).receive(arrived)
        stored = {reading.data for reading in fleet.readings()} & set(arrived.values())
    bench.record("gateway/node_rebooting/host/stored_of_arrived", len(stored) / len(arrived))


def measure_announcements(bench: Bench, folder: Path, frame_bytes: int) -> None:
    """C nodes join and then renew, all in step. Each counts its pieces until it is confirmed."""
    key, chance = key_of("mlkem768"), random.Random(frame_bytes)
    entropy = functools.partial(random.Random(0).randbytes, 32)
    nodes = [
        HostNode(key.public_key, b"\xff" * 384, frame_bytes=frame_bytes, entropy=entropy)
        for _ in range(_RUNS)
    ]
    with Fleet(folder / f"announcements-{frame_bytes}.db") as fleet:
        gateway = Gateway(fleet, key)
        fleet.permit_joins(3600)
        for kind in ("join", "renewal"):
            for node in nodes:
                node.renew()
            waiting = {node: [*node.announce_several(), *node.announce_several()] for node in nodes}
            counts: list[float] = []
            for number in range(_MOST_PIECES):
                senders = {pieces[number]: node for node, pieces in waiting.items()}
                gateway.receive(piece for piece in senders if chance.random() >= _LOSS)
                for reply in gateway.replies():
                    if chance.random() >= _LOSS and senders[reply.answers].open(reply.frame) is not None:
                        del waiting[senders[reply.answers]]
                        counts.append(number + 1)
            done = [node for node in nodes if node not in waiting]
            if len(gateway.receive(node.seal(b"") for node in done)) != len(done):
                raise lab.LabError(f"a reading did not open after its node's {kind}")
            counts += [math.inf] * len(waiting)
            subject = f"gateway/{kind}_{frame_bytes}_bytes/host"
            bench.record(f"{subject}/frames_p99", counts[math.ceil(0.99 * _RUNS) - 1])
            bench.record(f"{subject}/frames_median", counts[_RUNS // 2])


def _reading(device: int) -> bytes:
    return b"%08d" % device


class Crowd:
    """So many nodes, each a year old and with a full replay window.

    To be made in seconds they are copies of one row, and share its root. The gateway keeps nothing of a node
    between batches, so that saves it no work. Their frames are sealed here, with the library's Ascon.
    """

    def __init__(self, path: Path, count: int) -> None:
        self.path, self._chance = path, random.Random(count)
        key = key_of("mlkem768")
        with Fleet(path) as fleet:
            model = fleet.add_node(key.public_key)
            self._stage_key = functools.cache(functools.partial(self._walk, model.identity[4:20]))
            year = range(_YEAR_OLD - 256, _YEAR_OLD + 1)
            Gateway(fleet, key).receive(self._seal(model.id, stage << 8) for stage in year)
        self._ids = range(1, count + 1)  # below any that is drawn at random
        self._counters: dict[int, int] = {}
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL")
            for table in ("devices", "nodes"):
                _, *columns = (row[1] for row in db.execute(f"PRAGMA table_info({table})"))
                row = db.execute(f"SELECT {', '.join(columns)} FROM {table}").fetchone()
                db.execute(f"DELETE FROM {table}")
                db.execute(
                    "WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids LIMIT ?)"
                    f" INSERT INTO {table} SELECT id{', ?' * len(columns)} FROM ids",
                    (count, *row),
                )

    @staticmethod
    def _walk(key: bytes, stage: int) -> bytes:
        for level, steps in enumerate(stage.to_bytes(3, "big")):
            key = crypto.derive(key, _DOWN) if level else key
            for _ in range(steps):
                key = crypto.derive(key, _NEXT)
        return key

    def _seal(self, device: int, counter: int) -> bytes:
        header = b"\x80" + (device << 32 | counter).to_bytes(7, "big")
        return header + crypto.wrap(self._stage_key(counter >> 8), _reading(device), header + bytes(8))[16:-8]

    def frames(self, count: int = _BATCH, *, reboot: bool) -> list[bytes]:
        """The next reading of so many different nodes."""
        frames = []
        for device in self._chance.sample(self._ids, count):
            last = self._counters.get(device, _YEAR_OLD << 8)
            self._counters[device] = (last | 0xFF if reboot else last) + 1
            frames.append(self._seal(device, self._counters[device]))
        return frames

    def forgeries(self) -> list[bytes]:
        """Under known ids, with any stage: the gateway has to walk to it from the root."""
        devices = self._chance.sample(self._ids, _BATCH)
        return [b"\x80" + device.to_bytes(3, "big") + self._chance.randbytes(20) for device in devices]


def _first_link(fleet: Fleet, gateway: Gateway) -> Callable[[], list[bytes]]:
    """Start the sessions of a fleet of the first link. Returns what gives its next batch of readings."""
    key, chance = key_of("mlkem768").public_key, random.Random(0)
    identities = fleet.add(key, _SMALL)
    turns = [set(chance.sample(range(1, _SMALL + 1), _BATCH)) for _ in range(_ROUNDS)]
    batches: list[list[bytes]] = [[] for _ in turns]
    sensor, starts = Sensor(key, Store(identities[0].store(2)), frame_bytes=1100), []
    for identity in identities:
        sensor.store.data[:] = identity.store(2)
        sensor.reboot()
        sensor.send(_reading(identity.id))
        starts += sensor.take()
        for turn, batch in zip(turns, batches, strict=True):
            if identity.id in turn:
                sensor.send(_reading(identity.id))
                batch.extend(sensor.take())
    gateway.receive(starts)
    for batch in batches:
        chance.shuffle(batch)
    return functools.partial(next, iter(batches))


def _microseconds(gateway: Gateway, frames: list[bytes], genuine: bool) -> float:
    """By the clock, for each frame of a batch, with the commit to this disk."""
    began = time.perf_counter()
    readings = gateway.receive(frames)
    gateway.replies()
    seconds = time.perf_counter() - began
    if len(readings) != len(frames) * genuine or any(each.data != _reading(each.device) for each in readings):
        raise lab.LabError("the gateway did not store the readings that were sent, and no others")
    return seconds / len(frames) * 1e6


def measure_time(bench: Bench, folder: Path) -> Crowd:
    """The kinds of traffic take turns, so that they meet the same machine. Returns the large crowd."""
    key, chance = key_of("mlkem768"), random.Random(0)
    small, large = Crowd(folder / "small.db", _SMALL), Crowd(folder / "fleet.db", _LARGE)
    with Fleet(folder / "first.db") as old, Fleet(small.path) as few, Fleet(large.path) as many:
        first_link, for_few, for_many = (Gateway(fleet, key) for fleet in (old, few, many))
        traffic: dict[str, tuple[Gateway, Callable[[], list[bytes]]]] = {
            "first_link_reading": (first_link, _first_link(old, first_link)),
            "node_awake": (for_few, lambda: small.frames(reboot=False)),
            "node_rebooting": (for_few, lambda: small.frames(reboot=True)),
            "1000000_nodes": (for_many, lambda: large.frames(reboot=True)),
            "forged_reading": (for_few, small.forgeries),
            "forged_piece": (for_few, lambda: [b"\xa0" + chance.randbytes(50) for _ in range(_BATCH)]),
            "forged_whole_join": (
                for_few,
                lambda: [b"\xa0" + chance.randbytes(1119) for _ in range(_BATCH // 8)],
            ),
        }
        times: dict[str, list[float]] = {name: [] for name in traffic}
        for _ in range(_ROUNDS):
            for name, (gateway, batch) in traffic.items():
                times[name].append(_microseconds(gateway, batch(), not name.startswith("forged")))
    for name, each in times.items():
        bench.record(f"gateway/{name}/host/microseconds", statistics.median(each))
    for name, base, metric in (
        ("node_awake", "first_link_reading", "over_first_link"),
        ("node_rebooting", "first_link_reading", "over_first_link"),
        ("1000000_nodes", "node_rebooting", "over_10000_nodes"),
        *((name, "node_awake", "over_genuine") for name in times if name.startswith("forged")),
    ):
        bench.record(
            f"gateway/{name}/host/{metric}", statistics.median(times[name]) / statistics.median(times[base])
        )
    return large
