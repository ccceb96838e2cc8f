"""Time Wattle and its peers in turns in one process, and check their outputs."""

import io
import os
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lab import Fault
from lab.cache import run_tool
from wattle import PrivateKey

from . import libraries
from .contenders import Batch, Contender, Libntru, Liboqs, PythonKem, Wattle

IN_LIBOQS = ("mlkem512", "mlkem768", "mlkem1024", "sntrup761")
NOT_IN_DEBIANS_LIBNTRU = ("ees401ep2", "ees439ep1", "ees443ep1", "ees587ep1", "ees593ep1", "ees743ep1")
FROM_PYTHON = ("mlkem768", "sntrup761")
MIN_ROUNDS = 5
FILE_BYTES = 4 << 20


@dataclass
class Row:
    """Times are medians, in microseconds. The ratio is Wattle's time over the peer's, round by round."""

    subject: str
    operation: str
    wattle: float
    peer_name: str | None = None
    peer: float | None = None
    ratio: float | None = None
    quartiles: tuple[float, float] | None = None
    portable: float | None = None

    @classmethod
    def of(cls, subject: str, operation: str, times: dict[str, list[float]]) -> "Row":
        medians = {name: 1e6 * statistics.median(each) for name, each in times.items()}
        row = cls(subject, operation, medians.pop("Wattle"), portable=medians.pop("portable Wattle", None))
        if medians:
            row.peer_name, row.peer = medians.popitem()
            pairs = zip(times["Wattle"], times[row.peer_name], strict=True)
            low, row.ratio, high = statistics.quantiles([ours / theirs for ours, theirs in pairs], n=4)
            row.quartiles = low, high
        return row


def in_turns(batches: dict[str, Batch], seconds: float) -> dict[str, list[float]]:
    """Rounds of one batch each, in alternating order, so that a change of load or clock hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in batches}
    order, end = list(batches), time.thread_time() + seconds
    while time.thread_time() < end or len(times[order[0]]) < MIN_ROUNDS:
        for name in order:
            times[name].append(batches[name]())
        order.reverse()
    return times


def race(subject: str, contenders: Sequence[Contender], seconds: float) -> list[Row]:
    is_ntru, rows = subject.startswith("ees"), []
    for number, operation in enumerate(
        ("keygen", *(("encrypt", "decrypt") if is_ntru else ("encaps", "decaps")))
    ):
        batches = {each.name: each.batch(number, each.exchanges) for each in contenders}
        rows.append(Row.of(subject, operation, in_turns(batches, seconds)))
    for sender in contenders:
        for recipient in contenders:
            if isinstance(sender, Libntru) == isinstance(recipient, Libntru):
                recipient.check(sender.exchanges)
    return rows


def race_set(name: str, portable: bool, seconds: float) -> Iterator[Row]:
    contenders: list[Contender] = [Wattle(name)]
    if name in IN_LIBOQS:
        contenders.append(Liboqs(name))
    elif name.startswith("ees") and name not in NOT_IN_DEBIANS_LIBNTRU:
        contenders.append(Libntru(name))
    if portable:
        contenders.append(Wattle(name, portable=True))
    yield from race(name, contenders, seconds)
    if name in FROM_PYTHON:
        yield from race(f"{name}_python", [PythonKem("Wattle", name), PythonKem("pqcrypto", name)], seconds)


def openssl_seconds() -> float:
    """For FILE_BYTES, by `openssl speed`, which has to run in a process of its own."""
    speed = ["openssl", "speed", "-mr", "-seconds", "1", "-bytes", "65536", "-evp", "chacha20-poly1305"]
    result = next(line for line in run_tool(speed).splitlines() if line.startswith("+F:"))
    return FILE_BYTES / float(result.rpartition(":")[2])


def race_files() -> Iterator[Row]:
    """Whole files in memory through the Python package, beside OpenSSL's bare cipher."""
    libraries.wattle()
    key, data = PrivateKey.generate(), os.urandom(FILE_BYTES)
    sealed = key.public_key.encrypt(data)
    if key.decrypt(sealed) != data:
        raise Fault("a file did not decrypt")

    def wattle_seconds(operation: str) -> float:
        start = time.thread_time()
        stream = key.public_key.encrypt_stream if operation == "encrypt" else key.decrypt_stream
        for _ in stream(io.BytesIO(data if operation == "encrypt" else sealed)):
            pass
        return time.thread_time() - start

    rounds = [
        (
            openssl_seconds(),
            *(statistics.median(wattle_seconds(op) for _ in range(9)) for op in ("encrypt", "decrypt")),
        )
        for _ in range(MIN_ROUNDS)
    ]
    theirs, *ours = (list(column) for column in zip(*rounds, strict=True))
    for operation, times in zip(("encrypt", "decrypt"), ours, strict=True):
        yield Row.of("file_4MiB", operation, {"Wattle": times, "OpenSSL": theirs})
