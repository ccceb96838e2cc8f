"""The real `wattle gateway`, fed through a pipe, while its page and its metrics are being read."""

import contextlib
import http.client
import itertools
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import lab
from lab import worktree
from wattle.link import _slip

_PATIENCE_SECONDS = 240  # a lost reading must not hang the run
_VISIT_SECONDS = 5  # between two looks at the page and the metrics


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=lab.ROOT / "build") as name:  # /tmp may be RAM
        yield Path(name)


class GatewayProcess:
    def __init__(self, process: "subprocess.Popen[bytes]", log: Path) -> None:
        self._log = log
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

    def await_notice(self, words: str) -> str:
        while self._process.poll() is None:
            for line in self._log.read_text().splitlines():
                if words in line:
                    return line
            time.sleep(0.01)
        raise lab.LabError(f"the gateway has ended: {self._log.read_text()}")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def _look(port: int) -> None:
    for path in ("/", "/metrics"):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", path)
            if (response := connection.getresponse()).status != 200 or not response.read():
                raise lab.LabError(f"the gateway did not serve {path}")


def _keep_looking(port: int, done: threading.Event) -> None:
    while not done.wait(_VISIT_SECONDS):
        _look(port)


@contextlib.contextmanager
def serving(database: Path, *options: str) -> Iterator[GatewayProcess]:
    """Its key is the gateway.key beside `database`. Its warnings go to a file there."""
    command = [
        *worktree.COMMAND,
        "gateway",
        "-k",
        "gateway.key",
        "--db",
        database.name,
        "--http",
        "0",
        *options,
    ]
    log, done = database.with_suffix(".log"), threading.Event()
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            command, cwd=database.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
        ) as process,
        ThreadPoolExecutor() as pool,
    ):
        deadline = threading.Timer(_PATIENCE_SECONDS, process.kill)
        deadline.start()
        try:
            gateway = GatewayProcess(process, log)
            port = int(gateway.await_notice("the page is at").rstrip("/").rpartition(":")[2])
            _look(port)
            visitor = pool.submit(_keep_looking, port, done)
            yield gateway
            done.set()
            visitor.result()
        finally:
            done.set()
            deadline.cancel()
            process.terminate()
