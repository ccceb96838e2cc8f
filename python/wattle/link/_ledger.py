"""What one transaction of the gateway comes to, whichever link its frames belong to."""

import sqlite3
import time
from collections import Counter
from dataclasses import dataclass, field

from ._frames import Cause, Piece, Radio, Uplink
from ._records import Reading


@dataclass(slots=True)
class Due:
    """A reply that a node's frame has earned."""

    device: int
    root: bytes = field(repr=False)
    frame: Uplink | Piece  # a piece earns a confirmation
    asked: bool = False  # it is due even if no command waits


class Ledger:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self.sql = sql
        self.now = time.time()
        self.readings: list[Reading] = []
        self.refused: Counter[Cause] = (
            Counter()
        )  # below zero for what was counted as lost, and came after all
        self.due: list[Due] = []
        self.cloned_nodes: set[int] = set()
        self.cloned_devices: set[int] = set()  # of the first link
        self.waiting_codes: list[str] = []  # of the joins that began to wait

    def store(
        self,
        arrived: float,
        radio: Radio,
        device: int,
        name: str | None,
        session: int,
        sequence: int,
        data: bytes,
    ) -> None:
        row = self.sql.execute(
            "INSERT INTO readings (time, rssi, snr, device, session, sequence, data)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (arrived, *radio, device, session, sequence, data),
        ).lastrowid
        assert row is not None
        self.readings.append(Reading(row, arrived, device, name, session, sequence, data))


def write_refusals(sql: sqlite3.Connection, refused: Counter[Cause]) -> None:
    sql.executemany(
        "INSERT INTO refusals (cause, count) VALUES (?, ?)"
        " ON CONFLICT (cause) DO UPDATE SET count = count + excluded.count",
        ((cause.value, count) for cause, count in refused.items() if count),
    )
    if refused[Cause.NO_ENC] < 0:
        sql.execute("DELETE FROM refusals WHERE count <= 0")
