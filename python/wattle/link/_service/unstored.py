"""Frames and counts that a stopping gateway could not store. They wait in a file for the next to start."""

import functools
import glob
import json
import os
from collections import Counter
from pathlib import Path

from ..._output import whole_file
from .._frames import Cause
from .._records import Arrival
from .._verifier import parse_all
from .hub import Hub
from .inbox import BATCH_FRAMES

_VERSION = 1


def _prefix(hub: Hub) -> str:
    return f"{os.path.realpath(hub.path)}-unstored-"


def save(hub: Hub, arrivals: list[Arrival], counts: Counter[Cause]) -> str:
    """Returns the file's name."""
    content = {
        "version": _VERSION,
        "counts": {cause.value: count for cause, count in counts.items()},
        "frames": [(each.frame.hex(), each.time, each.rssi, each.snr) for each in arrivals],
    }
    name = _prefix(hub) + os.urandom(4).hex()
    with whole_file(name, private=True) as file:
        file.write(json.dumps(content).encode())
    return name


def load(hub: Hub) -> None:
    """Into the inbox. Each file is deleted when its frames are safe."""
    for path in sorted(map(Path, glob.glob(glob.escape(_prefix(hub)) + "*")), key=os.path.getmtime):
        try:
            arrivals, counts = _read(path)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            hub.warn(f"{path}: these frames cannot be read by this version, and are left where they are")
            continue
        for start in range(0, len(arrivals), BATCH_FRAMES):
            hub.inbox.put(arrivals[start : start + BATCH_FRAMES])
        hub.inbox.put([], functools.partial(_finish, hub, path, counts))


def _read(path: Path) -> tuple[list[Arrival], dict[Cause, int]]:
    content = json.loads(path.read_bytes())
    if content["version"] != _VERSION:
        raise ValueError(content["version"])
    arrivals = [
        Arrival(bytes.fromhex(frame), time, None, rssi and float(rssi), snr and float(snr))
        for frame, time, rssi, snr in content["frames"]
    ]
    parse_all(arrivals)  # checks their times
    return arrivals, {Cause(cause): int(count) for cause, count in content["counts"].items()}


def _finish(hub: Hub, path: Path, counts: dict[Cause, int]) -> None:
    path.unlink(missing_ok=True)
    for cause, count in counts.items():
        hub.count(cause, count)
