"""Readings as CSV, with a column for each value. Text is marked where a spreadsheet would change it."""

import csv
import io
import json
import re
from collections.abc import Iterable

from .._words import printable, text_of, timestamp
from ..link._database import Database
from ..link._lines import Entry
from ..link._values import Decoded, Decoders

__all__ = ["Sheet"]

_MOST_COLUMNS = 256  # of values
_FIRST = ("id", "time", "device", "name", "session", "sequence", "data", "text", "rssi", "snr")
_LAST = ("other_values", "error")

_FORMULA = r"""(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])"""
_PLAIN_NUMBER = r"(?=.{1,15}$)(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?$"  # a spreadsheet shows it as it is
_NUMBER_OR_DATE = r"(?=[\s($]*[.,]?\d[\d\s.,:/%)-]*(?:[eE][-+]?\d+)?$)"
# In much of Europe a spreadsheet begins a new cell at a semicolon.
_NEEDS_MARK = re.compile(rf"^(?=')|(?:^|(?<=;)){_FORMULA}|^(?!{_PLAIN_NUMBER}){_NUMBER_OR_DATE}")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _NEEDS_MARK.sub("'", printable(value)) if isinstance(value, str) else value


def _line(cells: Iterable[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().encode()


def _by_heading(decoded: Decoded) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, value in decoded.values.items():
        heading = f"{name} ({decoded.units[name]})" if name in decoded.units else name
        while heading in (*_FIRST, *_LAST) or heading in cells:
            heading += " (value)"
        cells[heading] = value
    return cells


class Sheet:
    def __init__(self, database: Database, examples: Iterable[Entry]) -> None:
        """Their values get the columns. Any other goes into `other_values`, as JSON."""
        self._database, decoders = database, Decoders(database)
        self._headings: dict[str, None] = {}
        for entry in examples:
            for heading in _by_heading(decoders.decode(entry) or Decoded()):
                if len(self._headings) < _MOST_COLUMNS:
                    self._headings[heading] = None

    def heading(self) -> bytes:
        return _line(map(_cell, (*_FIRST, *self._headings, *_LAST)))

    def rows(self, entries: Iterable[Entry]) -> bytes:
        decoders = Decoders(self._database)
        return b"".join(self._row(entry, decoders.decode(entry) or Decoded()) for entry in entries)

    def _row(self, entry: Entry, decoded: Decoded) -> bytes:
        values = _by_heading(decoded)
        cells = (
            *(entry.id, timestamp(entry.time), entry.device, entry.name, entry.session, entry.sequence),
            *(entry.data.hex(), text_of(entry.data), entry.rssi, entry.snr),
            *[values.pop(heading, None) for heading in self._headings],
            json.dumps(values, ensure_ascii=False) if values else None,
            decoded.error,
        )
        return _line(map(_cell, cells))
