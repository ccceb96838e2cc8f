"""Which messages keep Home Assistant in step with a fleet. All are retained, so it may start at any time."""

import contextlib
import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ... import __version__
from ..._words import printable, text_of, timestamp
from .. import _history, _standing
from .._database import Database, LockedError
from .._lines import Entry
from .._settings import DECODERS
from .._values import MOST_VALUES, Decoded, Value, decode
from .entities import DIAGNOSTICS, Entity, key_of, state_of

Message = tuple[str, bytes]  # a topic and its payload

_LOOK_BACK = 20  # readings, for the values that a device does not send each time
_LEAST_PAUSE = 1.0  # seconds between two looks at the fleet,
_PAUSE_OVER_WORK = 20  # or so many times what the last one took


@dataclass
class _Device:
    decoder: str | None = None
    entities: dict[str, Entity] = field(default_factory=dict)  # by level
    stored: str | None = None  # those two, as the database has them

    # What the broker has had since the last `announce`.
    name: str | None = None
    is_online: bool | None = None
    components: dict[str, dict[str, object]] = field(default_factory=dict)  # by level
    states: dict[str, tuple[tuple[int, int], bytes]] = field(default_factory=dict)  # with the reading's place

    def record(self) -> str:
        return json.dumps({"version": 1, "decoder": self.decoder, "entities": list(self.entities.values())})

    @classmethod
    def from_record(cls, text: str) -> "_Device":
        with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError):  # then it is found afresh
            record = json.loads(text)
            entities = {each.level: each for each in map(Entity._make, record["entities"])}
            components = {level: each.component() for level, each in entities.items()}
            return cls(record["decoder"], entities, text, components=components)
        return cls()


class Discovery:
    """Publish what each method gives, in order. After a break or an error, `announce` comes first."""

    def __init__(self, database: Database, base: str = "wattle", prefix: str = "homeassistant") -> None:
        self.birth_topic = f"{prefix}/status"
        self._database, self._base, self._prefix = database, base, prefix
        self._devices: dict[int, _Device] = {}
        self._unstored: set[int] = set()
        self._next_look = 0.0

    def announce(self) -> list[Message]:
        """Everything: the broker may have lost what it retained."""
        query = "SELECT device, config FROM discovered WHERE device > ? ORDER BY device LIMIT ?"
        self._devices = {device: _Device.from_record(text) for device, text in self._database.pages(query, 0)}
        self._next_look = 0.0
        return self.tick()

    def messages(self, entries: Iterable[Entry]) -> list[Message]:
        by_device: dict[int, list[Entry]] = {}
        for entry in entries:
            by_device.setdefault(entry.device, []).append(entry)
        found: list[Message] = []
        for device, its_entries in by_device.items():
            if (standing := _standing.standing_of(self._database, device)) and standing.revoked is None:
                found += self._update(standing, its_entries)
        return found

    def tick(self) -> list[Message]:
        """What has changed without a reading: silence, a name, a decoder, or a revocation."""
        if (began := time.monotonic()) < self._next_look:
            return []
        found: list[Message] = []
        gone = set(self._devices)
        for standing in _standing.accepted(self._database):
            gone.discard(standing.id)
            if standing.stored:
                found += self._update(standing, [])
        for device in gone:
            found += self._remove(device)
        self._store()
        self._next_look = began + max(_LEAST_PAUSE, _PAUSE_OVER_WORK * (time.monotonic() - began))
        return found

    def _topic(self, device: int, level: str) -> str:
        return f"{self._base}/{device}/{level}"

    def _id(self, device: int) -> str:
        return f"{key_of(self._base)}_{device}"

    def _config_topic(self, device: int) -> str:
        return f"{self._prefix}/device/{self._id(device)}/config"

    def _update(self, standing: _standing.Standing, entries: list[Entry]) -> list[Message]:
        device = self._devices.setdefault(standing.id, _Device())
        decoder = DECODERS.of(self._database, standing.id)
        is_fresh = device.is_online is None or decoder != device.decoder
        if decoder != device.decoder:
            device.decoder, device.entities, device.states = decoder, {}, {}
        known = dict(device.entities), len(device.states)
        if is_fresh:
            entries = [*entries, *reversed(_history.latest(self._database, standing.id, _LOOK_BACK))]
        states = [state for entry in entries for state in self._take(device, entry)]
        if is_fresh:  # the past is not played again
            states = list(dict(states).items())
        found: list[Message] = []
        if is_fresh or standing.name != device.name or known != (device.entities, len(device.states)):
            found += self._configure(standing, device)
            self._unstored.add(standing.id)
        found += ((self._topic(standing.id, level), payload) for level, payload in states)
        if (is_online := not standing.is_silent(time.time())) != device.is_online:
            device.is_online = is_online
            found.append((self._topic(standing.id, "availability"), b"online" if is_online else b"offline"))
        return found

    def _take(self, device: _Device, entry: Entry) -> Iterator[tuple[str, bytes]]:
        """The states that a reading changes, by level. One that was overtaken on its way changes none."""
        place = (entry.session, entry.sequence)

        def is_current(level: str) -> bool:
            return level not in device.states or device.states[level][0] <= place

        if device.decoder is None:
            text = text_of(entry.data)
            decoded = Decoded({"reading": entry.data.hex() if text is None else printable(text.strip())})
        else:
            decoded = decode(device.decoder, entry.data)
        values: dict[str, Value] = {"last_seen": timestamp(entry.time, "seconds")}
        values |= {key: each for key, each in (("rssi", entry.rssi), ("snr", entry.snr)) if each is not None}
        for level, entity in device.entities.items():
            if entity.name in decoded.values:  # unknown, if it is now null or of another kind
                values[level] = None
        is_left_out = False
        for name, value in decoded.values.items():
            if value is None:
                continue
            entity = Entity.of(name, value, decoded.units.get(name, ""))
            if entity.level in device.entities or len(device.entities) < MOST_VALUES:
                device.entities[entity.level], values[entity.level] = entity, value
            else:
                is_left_out = True
        if device.decoder is not None:
            values["undecoded"] = is_left_out or decoded.error is not None
        for level, value in values.items():
            if is_current(level):
                before, payload = device.states.get(level), state_of(value)
                device.states[level] = place, payload
                if before is None or before[1] != payload:
                    yield level, payload

    def _configure(self, standing: _standing.Standing, device: _Device) -> Iterator[Message]:
        """Home Assistant removes an entity only if one message names it with nothing but its platform."""
        wanted = {level: entity.component() for level, entity in device.entities.items()}
        for level in sorted(DIAGNOSTICS.keys() & device.states.keys()):
            wanted[level] = DIAGNOSTICS[level] | {"entity_category": "diagnostic"}
        stale = {level: each for level, each in device.components.items() if level not in wanted}
        device.name, device.components = standing.name, wanted
        components = {}
        for level, fields in wanted.items():
            topics = [f"{self._base}/status", self._topic(standing.id, "availability")]
            components[level.replace("/", "_")] = fields | {
                "unique_id": f"{self._id(standing.id)}_{level.replace('/', '_')}",
                "state_topic": self._topic(standing.id, level),
                "availability": [{"topic": each} for each in topics[: 1 if level == "last_seen" else 2]],
                "availability_mode": "all",
            }
        config = {
            "device": {
                "identifiers": [self._id(standing.id)],
                "name": standing.name or f"Wattle {standing.id}",
                "model": f"Wattle {'node' if standing.is_node else 'sensor'} ({standing.kem})",
                "serial_number": str(standing.id),
            },
            "origin": {"name": "Wattle", "sw_version": __version__},
        }
        removals = {level.replace("/", "_"): {"platform": each["platform"]} for level, each in stale.items()}
        for each in [components | removals] * bool(stale) + [components]:
            yield self._config_topic(standing.id), json.dumps(config | {"components": each}).encode()
        yield from ((self._topic(standing.id, level), b"") for level in stale)

    def _remove(self, device: int) -> list[Message]:
        """Its row stays, so that each `announce` says this again, in case the broker never had it."""
        levels = [*self._devices.pop(device).entities, *DIAGNOSTICS, "availability"]
        return [(self._config_topic(device), b""), *((self._topic(device, level), b"") for level in levels)]

    def _store(self) -> None:
        """A value that is seldom sent keeps its entity through a restart."""
        devices = ((each, self._devices[each]) for each in self._unstored if each in self._devices)
        changes = {each: text for each, device in devices if (text := device.record()) != device.stored}
        with contextlib.suppress(LockedError):  # the next look tries again
            if changes:
                with self._database.transaction() as sql:
                    sql.executemany("REPLACE INTO discovered (device, config) VALUES (?, ?)", changes.items())
            for each, text in changes.items():
                self._devices[each].stored = text
            self._unstored.clear()
