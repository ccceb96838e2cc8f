"""`wattle encrypt` and `wattle decrypt` of 1 GB in both formats, beside age: speed, and peak memory.

`time_over_age` is by the clock, start-up included: the best of three runs, taken in turns, from file to file
in a folder in RAM. On a disk the ratio would measure the disk, because Wattle waits until its output is there
and age does not. `mb_per_second` counts the command's processor time instead.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from lab import conda, worktree

from ._bench import Bench

TIMED = True

_MB = 1_000_000
_SMALL_MB, _LARGE_MB = 100, 1000
_ROUNDS = 3
_IN_RAM = "/dev/shm"
_KEYS = {"file": "mlkem768", "age_file": "xwing"}  # by subject


class _Cost(NamedTuple):
    clock_seconds: float
    processor_seconds: float
    peak_kib: int


def run(bench: Bench) -> None:
    worktree.use()
    age = str(conda.install(conda.AGE) / "bin" / "age")
    has_room = os.path.isdir(_IN_RAM) and shutil.disk_usage(_IN_RAM).free > 4 * _LARGE_MB * _MB
    with tempfile.TemporaryDirectory(dir=_IN_RAM if has_room else worktree.BUILD.parent) as name:
        folder = Path(name)
        for key in _KEYS.values():
            _time(folder, [*worktree.COMMAND, "keygen", key, "-o", key])
        _write_data(folder, _SMALL_MB)
        small = {subject: _round_trip(folder, *_ours(key)) for subject, key in _KEYS.items()}
        _write_data(folder, _LARGE_MB)
        commands = {subject: _ours(key) for subject, key in _KEYS.items()}
        commands["age"] = [age, "-R", "xwing.pub"], [age, "-d", "-i", "xwing.key"]
        rounds = [
            {name: _round_trip(folder, *pair) for name, pair in commands.items()} for _ in range(_ROUNDS)
        ]

    for subject in _KEYS:
        for operation in ("encrypt", "decrypt"):
            ours, theirs = (min(each[name][operation] for each in rounds) for name in (subject, "age"))
            peak = min(each[subject][operation].peak_kib for each in rounds)
            prefix = f"{subject}/{operation}/host"
            bench.record(f"{prefix}/time_over_age", round(ours.clock_seconds / theirs.clock_seconds, 2))
            bench.record(f"{prefix}/mb_per_second", round(_LARGE_MB / ours.processor_seconds))
            bench.record(f"{prefix}/mb_per_clock_second", round(_LARGE_MB / ours.clock_seconds))
            bench.record(f"{prefix}/peak_kib", peak)
            bench.record(f"{prefix}/memory_ratio", round(peak / small[subject][operation].peak_kib, 3))


def _ours(key: str) -> tuple[list[str], list[str]]:
    return [*worktree.COMMAND, "encrypt", "-k", f"{key}.pub"], [
        *worktree.COMMAND,
        "decrypt",
        "-k",
        f"{key}.key",
    ]


def _write_data(folder: Path, megabytes: int) -> None:
    block = os.urandom(_MB)
    with (folder / "data").open("wb") as file:
        file.writelines(block for _ in range(megabytes))


def _round_trip(folder: Path, encrypt: list[str], decrypt: list[str]) -> dict[str, _Cost]:
    costs = {
        "encrypt": _time(folder, [*encrypt, "-o", "sealed", "data"]),
        "decrypt": _time(folder, [*decrypt, "-o", "copy", "sealed"]),
    }
    if subprocess.run(["cmp", "data", "copy"], cwd=folder, check=False).returncode:
        raise RuntimeError("the decrypted file differs from the original")
    for name in ("sealed", "copy"):
        (folder / name).unlink()
    return costs


def _time(folder: Path, command: list[str]) -> _Cost:
    """GNU time measures, since a direct child's peak memory would include this process's.

    Python keeps its bytecode, as it does for an installed package.
    """
    environment = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
    }
    timed = ["time", "--output=cost", "--format=%e %U %S %M", *command]
    subprocess.run(timed, cwd=folder, env=environment, capture_output=True, check=True)
    clock, user, system, peak = (folder / "cost").read_text().split()
    return _Cost(float(clock), float(user) + float(system), int(peak))
