"""The outlet to a broker. Its cursor passes a reading only when the broker has acknowledged it."""

import contextlib
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from .._database import LockedError
from .._frames import Cause
from .._home_assistant import Discovery
from .._lines import entries, json_lines, last_id
from .._service.hub import TICK_SECONDS, Hub, Outlet
from .broker import Broker, check_prefix
from .client import Client, client_id
from .commands import CommandDesk
from .connection import Connection, Login, RefusalError

_PAGE = 500
_LAST_TRY_SECONDS = 3  # after the input has ended, for a broker that is away
_RETRY_SECONDS = 1
_DOUBT_SECONDS = 5  # a broker that crashes forgets what it has just acknowledged


class _Outgoing(NamedTuple):
    topic: str
    payload: bytes
    reading: int | None = None  # its id; all else is retained
    deleted: int = 0  # readings just before it that are gone


class Publisher(Client, Outlet):
    """Publishes every process's readings to PREFIX/ID/reading, at least once and in order.

    A broker that is new to the database gets the readings after the id `since`.
    """

    def __init__(
        self,
        broker: Broker,
        prefix: str = "wattle",
        *,
        since: int = 0,
        home_assistant: bool = False,
        allow_commands: bool = False,
        command_ttl: float | None = None,
    ) -> None:
        super().__init__(broker)
        self._prefix, self._since = check_prefix(prefix), since
        self._home_assistant, self._allow_commands, self._ttl = home_assistant, allow_commands, command_ttl
        self._name, self._status = f"{broker.address}/{prefix}", f"{prefix}/status"
        self._connection: Connection | None = None
        self._queue: deque[_Outgoing] = deque()
        self._in_flight: deque[tuple[int, _Outgoing]] = deque()
        self._give_up_at: float | None = None
        self._announce_at: float | None = None
        self._recent: deque[tuple[float, int]] = deque()  # times, and where the cursor was just before
        self._highest = 0  # that was ever acknowledged

    def open(self, hub: Hub) -> None:
        self._hub = hub
        with hub.open_database() as database:
            stored = database.rows("SELECT reading FROM cursors WHERE outlet = ?", self._name)
            first = database.value("SELECT min(id) FROM readings WHERE id > ?", min(self._since, 2**63 - 1))
            new = last_id(database) if first is None else first - 1
        hub.cursors[self._name] = stored[0][0] if stored else new

    def stored(self, first: int, last: int) -> None:
        if (connection := self._connection) is not None:
            connection.bell.ring()

    def run(self, hub: Hub) -> None:
        with hub.open_database() as self._database, hub.open_fleet() as fleet:
            self._discovery = Discovery(self._database, self._prefix) if self._home_assistant else None
            login = Login(client_id(hub, "out", self._prefix), last_will=(self._status, b"offline"))
            with contextlib.closing(CommandDesk(hub, fleet, self._ttl)) as self._desk:
                self.stay_connected(hub, str(self.broker), login)

    def should_connect(self, hub: Hub) -> bool | None:
        self._desk.queue()
        if hub.ended.is_set():
            self._give_up_at = self._give_up_at or time.monotonic() + _LAST_TRY_SECONDS
            return not hub.stopping.is_set() and time.monotonic() < self._give_up_at
        return True

    def serve(self, hub: Hub, connection: Connection) -> None:
        self._recent.clear()
        try:
            self._publish(hub, connection)
        except OSError as error:
            self._forget_older_acknowledgements()
            if self._recent and not (isinstance(error, RefusalError) or hub.closed.is_set()):
                hub.cursors[self._name] = self._recent[0][1]
            raise

    def _forget_older_acknowledgements(self) -> None:
        while self._recent and self._recent[0][0] < time.monotonic() - _DOUBT_SECONDS:
            self._recent.popleft()

    def _advance(self, reading: int, deleted: int) -> None:
        self._forget_older_acknowledgements()
        self._recent.append((time.monotonic(), self._hub.cursors[self._name]))
        self._hub.cursors[self._name] = reading
        if reading > self._highest:
            self._highest, self._give_up_at = reading, None
            self._hub.count(Cause.DELETED_UNSENT, deleted)

    def _publish(self, hub: Hub, connection: Connection) -> None:
        self._connection, self._announce_at, self._queued = connection, 0.0, hub.cursors[self._name]
        self._queue, self._in_flight = deque([_Outgoing(self._status, b"online")]), deque()
        topics = [f"{self._prefix}/+/command"] if self._allow_commands else []
        if topics := topics + ([self._discovery.birth_topic] if self._discovery else []):
            connection.subscribe(topics)
        self._send_all(connection)
        hub.notify(f"publishing to {self.broker} under {self._prefix}/")
        while not hub.closed.is_set():
            has_ended = hub.ended.is_set()
            if len(self._queue) < connection.window and not self._fetch() and has_ended:
                self._queue.append(_Outgoing(self._status, b"offline"))
                self._send_all(connection)
                return
            self._exchange(connection)
        raise TimeoutError  # without a goodbye, the broker publishes the last will

    def _fetch(self) -> bool:
        """Returns whether there were new readings."""
        with self._hub.turn:
            page = entries(self._database, self._queued, limit=_PAGE)
            lines = json_lines(self._database, page) if page else []
        for entry, line in zip(page, lines, strict=True):
            topic = f"{self._prefix}/{entry.device}/reading"
            self._queue.append(_Outgoing(topic, line, entry.id, entry.id - self._queued - 1))
            self._queued = entry.id
        if (discovery := self._discovery) is not None:
            if self._announce_at is not None and time.monotonic() >= self._announce_at:
                self._announce_at = None
                self._discover(discovery.announce)
            self._discover(lambda: discovery.messages(page) + discovery.tick())
        return bool(page)

    def _discover(self, messages: Callable[[], list[tuple[str, bytes]]]) -> None:
        if self._announce_at is None:
            try:
                self._queue += (_Outgoing(*each) for each in messages())
            except LockedError:
                self._announce_at = time.monotonic() + _RETRY_SECONDS

    def _send_all(self, connection: Connection) -> None:
        while self._queue or self._in_flight:
            if self._hub.closed.is_set():
                raise TimeoutError
            self._exchange(connection)

    def _exchange(self, connection: Connection) -> None:
        while self._queue and len(self._in_flight) < connection.window:
            each = self._queue.popleft()
            self._in_flight.append(
                (connection.publish(each.topic, each.payload, retain=each.reading is None), each)
            )
        try:
            connection.poll(TICK_SECONDS)
        finally:
            while self._in_flight and self._in_flight[0][0] in connection.acknowledged:
                message_id, each = self._in_flight.popleft()
                connection.acknowledged.remove(message_id)
                if each.reading is not None:
                    self._advance(each.reading, each.deleted)
        self._listen(connection)

    def _listen(self, connection: Connection) -> None:
        messages, connection.messages = connection.messages, []
        connection.acknowledge([(each.mid, each.qos) for each in messages])
        for message in messages:
            if self._discovery is not None and message.topic == self._discovery.birth_topic:
                if message.payload == b"online" and not message.retain:
                    self._announce_at = 0.0
            elif self._allow_commands and message.topic.endswith("/command"):
                self._desk.take(message.topic, bytes(message.payload), message.retain)
        self._desk.queue()

    def close(self) -> None:
        with self._hub.open_database() as database:
            if (behind := last_id(database) - self._hub.cursors[self._name]) > 0 and self._hub.ended.is_set():
                readings = f"{behind:,} reading{'s' * (behind > 1)}"
                self._hub.warn(f"{self.broker} has yet to get {readings}; the next start catches up")
