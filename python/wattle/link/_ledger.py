"""What one transaction of the gateway comes to, whichever link its frames belong to."""

import sqlite3
import time
from collections import Counter

from ._frames import Cause
from ._records import Reading


class Ledger:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self.sql = sql
        self.now = time.time()
        self.readings: list[Reading] = []
        self.refused: Counter[Cause] = Counter()

    def store(
        self, arrived: float, device: int, name: str | None, session: int, sequence: int, data: bytes
    ) -> None:
        row = self.sql.execute(
            "INSERT INTO readings (time, device, session, sequence, data) VALUES (?, ?, ?, ?, ?)",
            (arrived, device, session, sequence, data),
        ).lastrowid
        assert row is not None
        self.readings.append(Reading(row, arrived, device, name, session, sequence, data))

    def refusals(self) -> dict[str, int]:
        return {cause.value: count for cause, count in self.refused.items() if count}

    def write_back(self) -> None:
        self.sql.executemany(
            "INSERT INTO refusals (cause, count) VALUES (?, ?)"
            " ON CONFLICT (cause) DO UPDATE SET count = count + excluded.count",
            self.refusals().items(),
        )
