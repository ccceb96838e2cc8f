"""The gateway's side of the node link: what it stores, what an announcement costs, and how quick it is."""

import contextlib
import functools
import math
import random
import sqlite3
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

import lab
from lab.keys import key_of
from lab.node import HostNode
from lab.sensor import Sensor, Store
from wattle.link import Fleet, Gateway
from wattle.link._node import crypto

from . import Bench
from ._gateway_process import GatewayProcess, scratch, serving

_LOSS = 0.3
_WAKES = 1000
_RUNS = 200  # of each kind of announcement
_MOST_PIECES = 128  # after which a node backs off

_SMALL, _LARGE = 10_000, 1_000_000
_BURST = 3000
_ROUNDS = 7
_YEAR_OLD = 52_560  # the stage of a node that has woken every ten minutes for a year
_NEXT, _DOWN = 0, 1  # labels of the ratchet


def _measure_delivery(bench: Bench, folder: Path) -> None:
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


def _measure_announcements(bench: Bench, folder: Path, frame_bytes: int) -> None:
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
            db.execute("DELETE FROM readings")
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

    def frames(self, count: int, *, reboot: bool) -> list[bytes]:
        """The next reading of so many different nodes."""
        frames = []
        for device in self._chance.sample(self._ids, count):
            last = self._counters.get(device, _YEAR_OLD << 8)
            self._counters[device] = (last | 0xFF if reboot else last) + 1
            frames.append(self._seal(device, self._counters[device]))
        return frames

    def forgeries(self, count: int) -> list[bytes]:
        """Under known ids, with any stage: the gateway has to walk to it from the root."""
        devices = self._chance.sample(self._ids, count)
        return [b"\x80" + device.to_bytes(3, "big") + self._chance.randbytes(20) for device in devices]


def _first_link(path: Path) -> Iterator[list[bytes]]:
    """A fleet of the first link: its sessions' starts, and then bursts of readings."""
    key, chance = key_of("mlkem768").public_key, random.Random(0)
    with Fleet(path) as fleet:
        identities = fleet.add(key, _SMALL)
    turns = [set(range(1, _SMALL + 1))]
    turns += [set(chance.sample(range(1, _SMALL + 1), _BURST)) for _ in range(_ROUNDS)]
    bursts: list[list[bytes]] = [[] for _ in turns]
    sensor = Sensor(key, Store(identities[0].store(2)), frame_bytes=1100)
    for identity in identities:
        sensor.store.data[:] = identity.store(2)
        sensor.reboot()
        for turn, burst in zip(turns, bursts, strict=True):
            if identity.id in turn:
                sensor.send(_reading(identity.id))
                burst.extend(sensor.take())
    for burst in bursts[1:]:
        chance.shuffle(burst)
    return iter(bursts)


def _microseconds(gateway: GatewayProcess, genuine: list[bytes], forged: Sequence[bytes] = ()) -> float:
    """For each frame, from the pipe to the printed line. A genuine frame marks the end of forged ones."""
    seconds, lines = gateway.feed([*forged, *genuine], len(genuine))
    if any(line["text"].encode() != _reading(line["device"]) for line in lines):
        raise lab.LabError("the gateway did not print the readings that were sent")
    return seconds / len(forged or genuine) * 1e6


def _measure_time(bench: Bench, folder: Path) -> None:
    """The kinds of traffic take turns, so that each round's ratios compare like with like."""
    key_of("mlkem768").save(folder / "gateway.key")
    small, large = Crowd(folder / "small.db", _SMALL), Crowd(folder / "large.db", _LARGE)
    bursts, chance = _first_link(folder / "first.db"), random.Random(0)

    def forged(frames: list[bytes]) -> float:
        return _microseconds(few, small.frames(1, reboot=True), frames)

    with serving(folder / "first.db") as old, serving(small.path) as few, serving(large.path) as many:
        old.feed(next(bursts), _SMALL)
        for gateway, crowd in ((few, small), (many, large)):
            _microseconds(gateway, crowd.frames(1000, reboot=True))
        rounds = [
            {
                "first_link_reading": _microseconds(old, burst),
                "node_awake": _microseconds(few, small.frames(_BURST, reboot=False)),
                "node_rebooting": _microseconds(few, small.frames(_BURST, reboot=True)),
                "1000000_nodes": _microseconds(many, large.frames(_BURST, reboot=True)),
                "forged_reading": forged(small.forgeries(1000)),
                "forged_piece": forged([b"\xa0" + chance.randbytes(50) for _ in range(1000)]),
                "forged_whole_join": forged([b"\xa0" + chance.randbytes(1119) for _ in range(200)]),
            }
            for burst in bursts
        ]
        bench.record("gateway/1000000_nodes/host/peak_megabytes", many.peak_megabytes())
    for name in rounds[0]:
        bench.record(f"gateway/{name}/host/microseconds", statistics.median(each[name] for each in rounds))
    for name, base, metric in (
        ("node_awake", "first_link_reading", "over_first_link"),
        ("node_rebooting", "first_link_reading", "over_first_link"),
        ("1000000_nodes", "node_rebooting", "over_10000_nodes"),
        *((name, "node_awake", "over_genuine") for name in rounds[0] if name.startswith("forged")),
    ):
        ratio = statistics.median(each[name] / each[base] for each in rounds)
        bench.record(f"gateway/{name}/host/{metric}", ratio)


def measure(bench: Bench) -> None:
    with scratch() as folder:
        _measure_delivery(bench, folder)
        for frame_bytes in (51, 32):
            _measure_announcements(bench, folder, frame_bytes)
        _measure_time(bench, folder)
