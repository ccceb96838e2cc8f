"""The real `wattle gateway`, fed through a pipe by a fleet of mlkem768 sensors, committing to this disk."""

import itertools
import json
import random
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import IO

import lab
from lab import worktree
from lab.sensor import Sensor, Store
from wattle import PrivateKey
from wattle.link import Fleet, _slip

from . import Bench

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


def _measure(bench: Bench, devices: int, frame_bytes: int, turns: int) -> None:
    with tempfile.TemporaryDirectory(dir=lab.ROOT / "build") as name:  # /tmp may be RAM
        start, later = _traffic(Path(name), devices, frame_bytes, turns)
        command = [*worktree.COMMAND, "gateway", "-k", "gateway.key"]
        with subprocess.Popen(command, cwd=name, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as gateway:
            assert gateway.stdin is not None and gateway.stdout is not None
            seconds: list[float] = []
            printed: list[bytes] = []
            deadline = threading.Timer(_PATIENCE_SECONDS, gateway.kill)
            deadline.start()
            for frames, readings in ((b"".join(start), devices), (b"".join(later), len(later))):
                began = time.perf_counter()
                feeder = threading.Thread(target=_feed, args=(gateway.stdin, frames))
                feeder.start()
                printed += itertools.islice(gateway.stdout, readings)
                seconds.append(time.perf_counter() - began)
                feeder.join()
            deadline.cancel()
            status = Path(f"/proc/{gateway.pid}/status").read_text()
    stored = {(line["device"], line["sequence"], line["text"].encode()) for line in map(json.loads, printed)}
    if len(stored) != devices * turns or any(text != _reading(device, turn) for device, turn, text in stored):
        raise lab.LabError("the gateway did not print the readings that were sent")
    subject = f"gateway/{devices}_devices/host"
    bench.record(f"{subject}/session_start_seconds", seconds[0])
    bench.record(f"{subject}/readings_per_second", len(later) / seconds[1])
    bench.record(f"{subject}/peak_megabytes", int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6)


def run(bench: Bench) -> None:
    worktree.use()
    _measure(bench, 10_000, frame_bytes=32, turns=6)
    _measure(bench, 100_000, frame_bytes=1100, turns=2)  # `enc` in one frame, to keep the benchmark short
