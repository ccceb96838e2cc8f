"""The fleet in Prometheus's text format."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from .. import _history, _standing
from .._fleet import Fleet, database_of
from .._lines import last_id
from .._node import commands
from .._values import Decoders

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
MOST_DEVICES = 1000  # that get series of their own: each costs Prometheus memory

_OF_A_DEVICE: tuple[tuple[str, str, Callable[[_standing.Standing, float], float | None]], ...] = (
    ("wattle_device_last_contact_timestamp_seconds", "When it was last heard.", lambda d, _: d.heard),
    ("wattle_device_silent", "1 if it is silent beyond its limit.", lambda d, now: d.is_silent(now)),
    ("wattle_device_cloned", "1 if it has used a counter twice.", lambda d, _: d.cloned is not None),
    ("wattle_device_readings_total", "Its readings that were stored.", lambda d, _: d.stored),
    ("wattle_device_lost_frames", "The gaps in its counters. A late frame fills one.", lambda d, _: d.lost),
)
_OF_THE_RADIO = (
    ("wattle_device_rssi_dbm", "The signal strength of its latest reading.", attrgetter("rssi")),
    ("wattle_device_snr_db", "The signal to noise ratio of its latest reading.", attrgetter("snr")),
)


def _family(name: str, help_text: str, labels: Sequence[str], rows: Iterable[Sequence[object]]) -> Metric:
    """A row has its labels and then its number. One without a number is left out."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(name, help_text, labels=labels)
    for *texts, number in rows:
        if isinstance(number, int | float):
            family.add_metric([str(text) for text in texts], number)
    return family


class _Snapshot(Collector):
    def __init__(self, fleet: Fleet, connected: Mapping[str, bool]) -> None:
        self._fleet, self._database, self._connected = fleet, database_of(fleet), dict(connected)
        self._now = time.time()

    def collect(self) -> Iterator[Metric]:
        database, now = self._database, self._now
        counts = {group: _standing.count(database, group, now) for group in _standing.GROUPS}
        newest = last_id(database)
        cursors = database.rows("SELECT outlet, ? - reading FROM cursors", newest)
        yield _family("wattle_devices", "Devices that are not revoked, by state.", ["state"], counts.items())
        yield _family(
            "wattle_refused_total",
            "Frames and messages that were refused or dropped, by cause.",
            ["cause"],
            self._fleet.refusals().items(),
        )
        yield _family("wattle_outlet_backlog_readings", "Readings yet to be published.", ["outlet"], cursors)
        yield _family(
            "wattle_connected", "1 while a port or a broker is there.", ["part"], self._connected.items()
        )
        open_commands = f"SELECT count(*) FROM commands WHERE {commands.OPEN} AND coalesce(expires > ?, 1)"
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        waiting_joins = "SELECT count(*) FROM joins WHERE device IS NULL"
        omitted = max(sum(counts.values()) - MOST_DEVICES, 0)
        for name, help_text, number in (
            ("wattle_readings_total", "Readings ever stored.", newest),
            ("wattle_joins_waiting", "Joins that wait for approval.", database.value(waiting_joins)),
            ("wattle_commands_open", "Commands that are queued or sent.", database.value(open_commands, now)),
            ("wattle_database_bytes", "The size of the database.", database.value(size)),
            ("wattle_devices_omitted", "Devices without series of their own.", omitted),
        ):
            yield _family(name, help_text, [], [[number]])
        yield from self._devices()

    def _devices(self) -> Iterator[Metric]:
        database, now = self._database, self._now
        ids = sorted(_standing.by_attention(database, now, MOST_DEVICES))
        devices = [standing for each in ids if (standing := _standing.standing_of(database, each))]
        latest = [entry for each in ids for entry in _history.latest(database, each, 1)]
        labels = ["device", "name"]
        for name, help_text, number_of in _OF_A_DEVICE:
            yield _family(name, help_text, labels, ((d.id, d.name or "", number_of(d, now)) for d in devices))
        for name, help_text, level_of in _OF_THE_RADIO:
            yield _family(name, help_text, labels, ((e.device, e.name or "", level_of(e)) for e in latest))
        decoders = Decoders(database)
        values = (
            (entry.device, entry.name or "", name, decoded.units.get(name, ""), value)
            for entry in latest
            if (decoded := decoders.decode(entry))
            for name, value in decoded.values.items()
        )
        labels = [*labels, "field", "unit"]
        yield _family("wattle_device_value", "Each number in its latest reading.", labels, values)


def render(fleet: Fleet, connected: Mapping[str, bool]) -> bytes:
    registry = CollectorRegistry(auto_describe=False)
    registry.register(_Snapshot(fleet, connected))
    return generate_latest(registry)
