"""The real `wattle gateway`, fed through a pipe by fleets of mlkem768 sensors, committing to this disk."""

import random
from pathlib import Path

import lab
from lab import worktree
from lab.sensor import Sensor, Store
from wattle import PrivateKey
from wattle.link import Fleet

from . import Bench, _mqtt, _node_fleet
from ._gateway_process import scratch, serving

TIMED = True

_AT_ONCE = 10_000  # devices whose fragments are interleaved


def _reading(device: int, turn: int) -> bytes:
    return b"%06d" % (device + turn)


def _traffic(folder: Path, devices: int, frame_bytes: int, turns: int) -> tuple[list[bytes], list[bytes]]:
    """The sessions' starts, in step, up to each first reading; then the other turns' readings, shuffled."""
    key, chance = PrivateKey.generate("mlkem768"), random.Random(0)
    key.save(folder / "gateway.key")
    with Fleet(folder / "fleet.db") as fleet:
        identities = fleet.add(key.public_key, devices)
    sensor, sent = Sensor(key.public_key, Store(identities[0].store(2)), frame_bytes=frame_bytes), []
    for identity in identities:
        sensor.store.data[:] = identity.store(2)
        sensor.reboot()
        for turn in range(turns):
            sensor.send(_reading(identity.id, turn))
        sent.append(sensor.take())
    start = [
        frame
        for first in range(0, devices, _AT_ONCE)
        for step in zip(*(frames[: 1 - turns] for frames in sent[first : first + _AT_ONCE]), strict=True)
        for frame in chance.sample(step, len(step))
    ]
    later = [frames[turn] for turn in range(1 - turns, 0) for frames in chance.sample(sent, devices)]
    return start, later


def _measure(bench: Bench, devices: int, frame_bytes: int, turns: int) -> None:
    with scratch() as folder:
        start, later = _traffic(folder, devices, frame_bytes, turns)
        with serving(folder / "fleet.db") as gateway:
            start_seconds, firsts = gateway.feed(start, devices)
            seconds, others = gateway.feed(later, len(later))
            megabytes = gateway.peak_megabytes()
    stored = {(line["device"], line["sequence"], line["text"].encode()) for line in firsts + others}
    if len(stored) != devices * turns or any(text != _reading(device, turn) for device, turn, text in stored):
        raise lab.LabError("the gateway did not print the readings that were sent")
    subject = f"gateway/{devices}_devices/host"
    bench.record(f"{subject}/session_start_seconds", start_seconds)
    bench.record(f"{subject}/readings_per_second", len(later) / seconds)
    bench.record(f"{subject}/peak_megabytes", megabytes)


def run(bench: Bench) -> None:
    worktree.use()
    _measure(bench, 10_000, frame_bytes=32, turns=6)
    _measure(bench, 100_000, frame_bytes=1100, turns=2)  # `enc` in one frame, to keep the benchmark short
    _node_fleet.measure(bench)
    _mqtt.measure(bench)
