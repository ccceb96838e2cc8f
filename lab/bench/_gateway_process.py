"""The real `wattle gateway`, fed through a pipe."""

import contextlib
import itertools
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lab
from lab import worktree
from wattle.link import _slip

_PATIENCE_SECONDS = 240  # a lost reading must not hang the run


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=lab.ROOT / "build") as name:  # /tmp may be RAM
        yield Path(name)


class GatewayProcess:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin is not None and process.stdout is not None
        self._process, self._input, self._output = process, process.stdin, process.stdout

    def _write(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()

    def feed(self, frames: list[bytes], readings: int) -> tuple[float, list[dict[str, Any]]]:
        """The seconds until it has printed so many readings, and those."""
        feeder = threading.Thread(target=self._write, args=(b"".join(map(_slip.encode, frames)),))
        began = time.perf_counter()
        feeder.start()
        lines = list(itertools.islice(self._output, readings))
        seconds = time.perf_counter() - began
        feeder.join()
        if len(lines) != readings:
            raise lab.LabError("the gateway printed too few readings")
        return seconds, [*map(json.loads, lines)]

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def serving(database: Path) -> Iterator[GatewayProcess]:
    """Its key is the gateway.key beside `database`. Its warnings go to a file there."""
    command = [*worktree.COMMAND, "gateway", "-k", "gateway.key", "--db", database.name]
    with (
        database.with_suffix(".log").open("wb") as log,
        subprocess.Popen(
            command, cwd=database.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        deadline = threading.Timer(_PATIENCE_SECONDS, process.kill)
        deadline.start()
        try:
            yield GatewayProcess(process)
        finally:
            deadline.cancel()
