"""The fleet in Prometheus's text format."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from .. import _history, _standing
from .._fleet import Fleet
from .._lines import last_id
from .._node import commands
from .._values import Decoders

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
MOST_DEVICES = 1000  # that get series of their own: each costs Prometheus memory


def _family(name: str, help_text: str, labels: Sequence[str], rows: Iterable[Sequence[object]]) -> Metric:
    """A row has its labels and then its number. One without a number is left out."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"wattle_{name}", help_text, labels=labels)
    for *texts, number in rows:
        if isinstance(number, int | float):
            family.add_metric([str(text) for text in texts], number)
    return family


class _Snapshot(Collector):
    def __init__(self, fleet: Fleet, connected: Mapping[str, bool]) -> None:
        self._fleet, self._database, self._connected = fleet, fleet._database, dict(connected)
        self._now = time.time()

    def collect(self) -> Iterator[Metric]:
        database, now = self._database, self._now
        counts = {group: _standing.count(database, group, now) for group in _standing.GROUPS}
        newest = last_id(database)
        cursors = database.rows("SELECT outlet, ? - reading FROM cursors", newest)
        yield _family("devices", "Devices that are not revoked, by state.", ["state"], counts.items())
        yield _family(
            "refused_total",
            "Frames and messages that were refused or dropped, by cause.",
            ["cause"],
            self._fleet.refusals().items(),
        )
        yield _family("outlet_backlog_readings", "Readings yet to be published.", ["outlet"], cursors)
        yield _family("connected", "1 while a port or a broker is there.", ["part"], self._connected.items())
        open_commands = f"SELECT count(*) FROM commands WHERE {commands.OPEN} AND coalesce(expires > ?, 1)"
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        waiting_joins = "SELECT count(*) FROM joins WHERE device IS NULL"
        omitted = max(sum(counts.values()) - MOST_DEVICES, 0)
        for name, help_text, number in (
            ("readings_total", "Readings ever stored.", newest),
            ("joins_waiting", "Joins that wait for approval.", database.value(waiting_joins)),
            ("commands_open", "Commands that are queued or sent.", database.value(open_commands, now)),
            ("database_bytes", "The size of the database.", database.value(size)),
            ("devices_omitted", "Devices without series of their own.", omitted),
        ):
            yield _family(name, help_text, [], [[number]])
        yield from self._devices()

    def _devices(self) -> Iterator[Metric]:
        database, now = self._database, self._now
        ids = sorted(_standing.by_attention(database, now, MOST_DEVICES))
        devices = [standing for each in ids if (standing := _standing.standing_of(database, each))]
        latest = [entry for each in ids for entry in _history.latest(database, each, 1)]
        for name, help_text, numbers in (
            ("last_contact_timestamp_seconds", "When it was last heard.", [(d, d.heard) for d in devices]),
            ("silent", "1 if it is silent beyond its limit.", [(d, d.is_silent(now)) for d in devices]),
            ("cloned", "1 if it has used a counter twice.", [(d, d.cloned is not None) for d in devices]),
            ("readings_total", "Its readings that were stored.", [(d, d.stored) for d in devices]),
            (
                "lost_frames",
                "The gaps in its counters. A late frame fills one.",
                [(d, d.lost) for d in devices],
            ),
        ):
            rows = ((device.id, device.name or "", number) for device, number in numbers)
            yield _family(f"device_{name}", help_text, ["device", "name"], rows)
        for name, help_text, radio in (
            ("rssi_dbm", "The signal strength of its latest reading.", [(e, e.rssi) for e in latest]),
            ("snr_db", "The signal to noise ratio of its latest reading.", [(e, e.snr) for e in latest]),
        ):
            rows = ((entry.device, entry.name or "", number) for entry, number in radio)
            yield _family(f"device_{name}", help_text, ["device", "name"], rows)
        decoders = Decoders(database)
        values = (
            (entry.device, entry.name or "", name, decoded.units.get(name, ""), value)
            for entry in latest
            if (decoded := decoders.decode(entry))
            for name, value in decoded.values.items()
        )
        labels = ["device", "name", "field", "unit"]
        yield _family("device_value", "Each number in its latest reading.", labels, values)


def render(fleet: Fleet, connected: Mapping[str, bool]) -> bytes:
    registry = CollectorRegistry(auto_describe=False)
    registry.register(_Snapshot(fleet, connected))
    return generate_latest(registry)
