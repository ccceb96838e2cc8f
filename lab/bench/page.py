"""How quickly the real `wattle gateway --http` shows a large fleet, and one of a tenth the size."""

import contextlib
import http.client
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import lab
from lab import worktree
from wattle.link import Fleet

from . import Bench
from ._gateway_process import scratch

TIMED = True

_DEVICES = 100_000
_READINGS_EACH = 100
_PERIOD = 600  # seconds between a device's readings
_STARTS, _ROUNDS = 3, 10


def _build(path: Path, devices: int) -> None:
    """Half are nodes and half of the first link, without secrets that open; every 50th has fallen silent.

    Readings lie in order of time, as a gateway stores them, so each of a device's is on a page of its own.
    """
    Fleet(path).close()
    start = time.time() - _READINGS_EACH * _PERIOD
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        (index,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'readings_by_device'").fetchone()
        db.executescript(f"""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY;
            PRAGMA cache_size = -20000; PRAGMA threads = 2;
            DROP INDEX readings_by_device;
            CREATE TEMP TABLE ids (id INTEGER PRIMARY KEY, start REAL, heard REAL);
            WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT {devices})
                INSERT INTO ids SELECT id, {start} + id % {_PERIOD} - (id % 50 = 0) * 200000, 0 FROM n;
            UPDATE ids SET heard = start + {(_READINGS_EACH - 1) * _PERIOD};
            CREATE TEMP TABLE turns AS SELECT id - 1 AS turn, (id - 1) * {_PERIOD} AS later,
                CAST(printf('%.1f,%d', 20 + id % 37 / 10.0, 40 + id % 11) AS BLOB) AS data
                FROM ids LIMIT {_READINGS_EACH};
            INSERT INTO devices (id, name, kem, kdf, created)
                SELECT id, 'sensor ' || id, 'mlkem768', 'shake256', start FROM ids;
            INSERT INTO nodes (id, heard, stored)
                SELECT id, heard, {_READINGS_EACH} FROM ids WHERE id % 4 < 2;
            INSERT INTO sessions (device, session, highest, seen, stored, heard)
                SELECT id, 0, {_READINGS_EACH - 1}, x'', {_READINGS_EACH}, heard FROM ids WHERE id % 4 >= 2;
            UPDATE devices SET psk = x'00', last_contact = (SELECT heard FROM ids WHERE ids.id = devices.id)
                WHERE id % 4 >= 2;
            INSERT INTO decoders VALUES (0, '["text", "temperature:°C", "humidity:%"]');
            INSERT INTO readings (time, device, session, sequence, data)
                SELECT start + later, id, 0, turn, data FROM turns CROSS JOIN ids;
            {index};
            PRAGMA journal_mode = WAL""")


@contextlib.contextmanager
def _serving(path: Path) -> Iterator[int]:
    command = [*worktree.COMMAND, "gateway", "--db", str(path), "--http", "0"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            yield int(process.stderr.readline().rstrip("/\n").rpartition(":")[2])
        finally:
            process.terminate()


def _seconds(port: int, path: str, mark: bytes, count: int) -> float:
    """Until the last byte, which is checked to have `mark` so many times."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        began = time.perf_counter()
        connection.request("GET", path)
        body = connection.getresponse().read()
        seconds = time.perf_counter() - began
    if body.count(mark) != count:
        raise lab.LabError(f"{path} is not what the database holds")
    return seconds


def _visit(port: int, device: int) -> dict[str, float]:
    return {
        "first_view": _seconds(port, "/", b'"badge silent"', 50),
        "chart": _seconds(port, f"/device/{device}", b"], [", 2 * (_READINGS_EACH - 1)),
    }


def run(bench: Bench) -> None:
    """`seconds` is for a gateway's first visitor. The ratio is for later ones, where no start-up masks it."""
    worktree.use()
    firsts, pairs = [], []
    with scratch() as folder:
        _build(folder / "large.db", _DEVICES)
        _build(folder / "small.db", _DEVICES // 10)
        for start in range(_STARTS):
            with _serving(folder / "large.db") as large, _serving(folder / "small.db") as small:
                firsts.append(_visit(large, 1 + start))
                _visit(small, 1 + start)
                for device in range(1000 * start + 100, 1000 * start + 100 + _ROUNDS):
                    pairs.append((_visit(large, 10 * device), _visit(small, device)))
                scrape = _seconds(large, "/metrics", b"\nwattle_device_silent{", 1000)
    for view in firsts[0]:
        subject = f"page/{view}/host"
        bench.record(f"{subject}/seconds", statistics.median(each[view] for each in firsts))
        bench.record(f"{subject}/seconds_again", statistics.median(each[view] for each, _ in pairs))
        bench.record(f"{subject}/over_a_tenth", statistics.median(a[view] / b[view] for a, b in pairs))
    bench.record("page/metrics/host/seconds", scrape)
