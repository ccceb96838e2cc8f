"""A stored reading as a line of JSON: what standard output and MQTT carry."""

import json
from typing import NamedTuple

from .._words import text_of, timestamp
from ._database import Database
from ._records import Reading
from ._values import Decoders

_LAST_ID = 2**63 - 1


class Entry(NamedTuple):
    """A `Reading`, and what else the database knows of it."""

    id: int
    time: float
    device: int
    name: str | None
    session: int
    sequence: int
    data: bytes
    rssi: float | None
    snr: float | None


SELECT_ENTRIES = """SELECT readings.id, time, device, name, session, sequence, data, rssi, snr
    FROM readings JOIN devices ON device = devices.id"""


def entries(database: Database, after: int, last: int = _LAST_ID, limit: int = 1000) -> list[Entry]:
    """The first readings whose id is above `after` and at most `last`."""
    query = f"{SELECT_ENTRIES} WHERE readings.id > ? AND readings.id <= ? ORDER BY readings.id LIMIT ?"
    return [*map(Entry._make, database.rows(query, min(after, _LAST_ID), last, limit))]


def last_id(database: Database) -> int:
    """Of the newest reading ever stored, even if it has been deleted."""
    return int(database.value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'readings'"))


def json_lines(database: Database, page: list[Entry]) -> list[bytes]:
    """Printable ASCII, whatever the readings hold, without a line's end."""
    decoders = Decoders(database)
    return [json.dumps(_fields(entry) | decoders.fields(Reading(*entry[:7]))).encode() for entry in page]


def _fields(entry: Entry) -> dict[str, object]:
    fields: dict[str, object] = {
        "id": entry.id,
        "time": timestamp(entry.time),
        "device": entry.device,
        "name": entry.name,
        "session": entry.session,
        "sequence": entry.sequence,
        "data": entry.data.hex(),
        "text": text_of(entry.data),
    }
    if entry.rssi is not None:
        fields["rssi"] = entry.rssi
    if entry.snr is not None:
        fields["snr"] = entry.snr
    return fields
