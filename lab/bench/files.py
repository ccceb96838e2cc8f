"""`wattle encrypt` and `wattle decrypt`, file to file: speed, and peak memory at 100 MB and at 1 GB.

The speed that must be reached counts the command's processor time, start-up and system calls included, so
that it depends on neither the disk nor the machine's load. The speed by the clock is reported beside it.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from lab import worktree

from ._bench import Bench

TIMED = True

_MB = 1_000_000
_SMALL_MB, _LARGE_MB = 100, 1000


class _Cost(NamedTuple):
    processor_seconds: float
    clock_seconds: float
    peak_kib: int


def run(bench: Bench) -> None:
    worktree.use()
    with tempfile.TemporaryDirectory(dir=worktree.BUILD.parent) as name:
        folder = Path(name)
        _wattle(folder, "keygen -o bench")
        small, large = _round_trip(folder, _SMALL_MB), _round_trip(folder, _LARGE_MB)
    for operation, cost in large.items():
        prefix = f"file/{operation}/host"
        bench.record(f"{prefix}/mb_per_second", round(_LARGE_MB / cost.processor_seconds))
        bench.record(f"{prefix}/mb_per_clock_second", round(_LARGE_MB / cost.clock_seconds))
        bench.record(f"{prefix}/peak_kib", cost.peak_kib)
        bench.record(f"{prefix}/memory_ratio", round(cost.peak_kib / small[operation].peak_kib, 3))


def _round_trip(folder: Path, megabytes: int) -> dict[str, _Cost]:
    block = os.urandom(_MB)
    with (folder / "data").open("wb") as file:
        file.writelines(block for _ in range(megabytes))
    costs = {
        "encrypt": _wattle(folder, "encrypt -k bench.pub --force -o data data"),
        "decrypt": _wattle(folder, "decrypt -k bench.key --force -o data data"),
    }
    with (folder / "data").open("rb") as file:
        if any(file.read(_MB) != block for _ in range(megabytes)) or file.read(1):
            raise RuntimeError("the decrypted file differs from the original")
    return costs


def _wattle(folder: Path, arguments: str) -> _Cost:
    """GNU time measures, since a direct child's peak memory would include this process's."""
    command = ["time", "--output=cost", "--format=%U %S %e %M", *worktree.COMMAND, *arguments.split()]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    user, system, clock, peak = (folder / "cost").read_text().split()
    return _Cost(float(user) + float(system), float(clock), int(peak))
