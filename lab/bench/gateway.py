"""The gateway with mlkem768, committing to this disk: the real command through a pipe, and in process."""

import contextlib
import itertools
import json
import random
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import lab
from lab import worktree
from lab.keys import key_of
from lab.sensor import Sensor, Store
from wattle import PrivateKey
from wattle.link import Fleet, _slip

from . import Bench, _node_fleet

TIMED = True

_AT_ONCE = 10_000  # devices whose fragments are interleaved
_PATIENCE_SECONDS = 240  # a lost reading must not hang the run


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
        sent.append([_slip.encode(frame) for frame in sensor.take()])
    start = [
        frame
        for first in range(0, devices, _AT_ONCE)
        for step in zip(*(frames[: 1 - turns] for frames in sent[first : first + _AT_ONCE]), strict=True)
        for frame in chance.sample(step, len(step))
    ]
    later = [frames[turn] for turn in range(1 - turns, 0) for frames in chance.sample(sent, devices)]
    return start, later


def _feed(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def _serve(folder: Path, *bursts: tuple[list[bytes], int]) -> tuple[list[bytes], list[float], float]:
    """Feed the command bursts of frames, each with its count of readings.

    Returns the lines printed, each burst's seconds, and the peak of its memory in megabytes.
    """
    command = [*worktree.COMMAND, "gateway", "-k", "gateway.key"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as gateway:
        assert gateway.stdin is not None and gateway.stdout is not None
        seconds: list[float] = []
        printed: list[bytes] = []
        deadline = threading.Timer(_PATIENCE_SECONDS, gateway.kill)
        deadline.start()
        for frames, readings in bursts:
            feeder = threading.Thread(target=_feed, args=(gateway.stdin, b"".join(frames)))
            began = time.perf_counter()
            feeder.start()
            printed += itertools.islice(gateway.stdout, readings)
            seconds.append(time.perf_counter() - began)
            feeder.join()
        deadline.cancel()
        status = Path(f"/proc/{gateway.pid}/status").read_text()
    if len(printed) != sum(readings for _, readings in bursts):
        raise lab.LabError("the gateway printed too few readings")
    return printed, seconds, int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=lab.ROOT / "build") as name:  # /tmp may be RAM
        yield Path(name)


def _measure(bench: Bench, devices: int, frame_bytes: int, turns: int) -> None:
    with _scratch() as folder:
        start, later = _traffic(folder, devices, frame_bytes, turns)
        printed, seconds, megabytes = _serve(folder, (start, devices), (later, len(later)))
    stored = {(line["device"], line["sequence"], line["text"].encode()) for line in map(json.loads, printed)}
    if len(stored) != devices * turns or any(text != _reading(device, turn) for device, turn, text in stored):
        raise lab.LabError("the gateway did not print the readings that were sent")
    subject = f"gateway/{devices}_devices/host"
    bench.record(f"{subject}/session_start_seconds", seconds[0])
    bench.record(f"{subject}/readings_per_second", len(later) / seconds[1])
    bench.record(f"{subject}/peak_megabytes", megabytes)


def _measure_nodes(bench: Bench) -> None:
    with _scratch() as folder:
        _node_fleet.measure_delivery(bench, folder)
        for frame_bytes in (51, 32):
            _node_fleet.measure_announcements(bench, folder, frame_bytes)
        million = _node_fleet.measure_time(bench, folder)
        key_of("mlkem768").save(folder / "gateway.key")
        frames = [*map(_slip.encode, million.frames(20_000, reboot=True))]
        _, (_, seconds), megabytes = _serve(folder, (frames[:1], 1), (frames[1:], len(frames) - 1))
    bench.record("gateway/1000000_nodes/host/readings_per_second", (len(frames) - 1) / seconds)
    bench.record("gateway/1000000_nodes/host/peak_megabytes", megabytes)


def run(bench: Bench) -> None:
    worktree.use()
    _measure(bench, 10_000, frame_bytes=32, turns=6)
    _measure(bench, 100_000, frame_bytes=1100, turns=2)  # `enc` in one frame, to keep the benchmark short
    _measure_nodes(bench)
