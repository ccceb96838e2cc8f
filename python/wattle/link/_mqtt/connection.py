"""One connection to a broker, driven by one thread. A new one takes its place when it breaks."""

import contextlib
import select
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from .broker import Broker

_KEEPALIVE_SECONDS = 30
_ANSWER_SECONDS = 10
_SESSION_SECONDS = 30 * 86400
_MOST_UNACKNOWLEDGED = 65535  # what a broker may send us; it queues only a few more, and drops the rest
_MOST_IN_FLIGHT = 500  # what we send it
_MOST_READ_AT_ONCE = 1000
_UNSUPPORTED_VERSION, _BAD_LOGINS = 0x84, (0x86, 0x87)


class BrokerError(OSError):
    """The connection is of no more use."""


class RefusalError(BrokerError):
    """The broker is running, and will not take a message."""


class VersionError(BrokerError):
    """The broker may not speak this version of MQTT."""


@dataclass
class Login:
    client_id: str
    keeps_session: bool = False  # the broker then holds messages while the gateway is away
    last_will: tuple[str, bytes] | None = None


class Bell:
    """Wakes a connection's thread from any other."""

    def __init__(self) -> None:
        self._rope, self.clapper = socket.socketpair()
        self._rope.setblocking(False)
        self._is_ringing = False

    def ring(self) -> None:
        if not self._is_ringing:
            self._is_ringing = True
            with contextlib.suppress(OSError):
                self._rope.send(b"!")

    def silence(self) -> None:
        self.clapper.recv(4096)
        self._is_ringing = False

    def close(self) -> None:
        self._rope.close()
        self.clapper.close()


class Connection:
    """Any method but `later` and `close` raises OSError once it has broken."""

    def __init__(
        self, broker: Broker, login: Login, version: MQTTProtocolVersion, turn: threading.Lock
    ) -> None:
        self.window = _MOST_IN_FLIGHT  # how many messages may await the broker's acknowledgement
        self.messages: list[paho.MQTTMessage] = []  # for the owner to take
        self.acknowledged: set[int] = set()  # likewise: ids of messages that were published
        self.bell = Bell()
        self._broker, self._login, self._is_v5 = broker, login, version == paho.MQTTv5
        self._turn = turn
        self._jobs: deque[Callable[[], object]] = deque()
        self._problem: BrokerError | None = None
        self._has_answered = self._is_closed = False
        self._client = client = paho.Client(
            CallbackAPIVersion.VERSION2,
            login.client_id,
            clean_session=None if self._is_v5 else not login.keeps_session,
            protocol=version,
            reconnect_on_failure=False,
            manual_ack=True,
        )
        client.max_inflight_messages = 0
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_subscribe, client.on_publish = self._on_subscribe, self._on_publish
        client.on_message = lambda _client, _data, message: self.messages.append(message)
        client.on_socket_register_write = lambda *_: None  # `poll` writes

    def open(self) -> None:
        client, broker, options = self._client, self._broker, dict[str, Any]()
        client.username_pw_set(broker.user, broker.password)
        if broker.tls is not None:
            client.tls_set_context(broker.tls)
        if self._login.last_will is not None:
            client.will_set(*self._login.last_will, qos=1, retain=True)
        if self._is_v5:
            properties: Any = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
            properties.ReceiveMaximum = _MOST_UNACKNOWLEDGED
            properties.SessionExpiryInterval = _SESSION_SECONDS * self._login.keeps_session
            options = {"clean_start": not self._login.keeps_session, "properties": properties}
        client.connect(broker.host, broker.port, _KEEPALIVE_SECONDS, **options)
        self._socket = cast(socket.socket, client.socket())
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._await_answer()

    def subscribe(self, topics: Sequence[str]) -> None:
        self._client.subscribe([(topic, 1) for topic in topics])
        self._await_answer()

    def publish(self, topic: str, payload: bytes, *, qos: int = 1, retain: bool = False) -> int:
        return self._client.publish(topic, payload, qos, retain).mid

    def acknowledge(self, messages: Sequence[tuple[int, int]]) -> None:
        """Each is a message's id and its QoS."""
        for message_id, qos in messages:
            self._client.ack(message_id, qos)

    def later(self, job: Callable[[], object]) -> bool:
        """From any thread: have `poll` do this. False if it is too late."""
        self._jobs.append(job)
        self.bell.ring()
        return not self._is_closed

    def _await_answer(self) -> None:
        self._has_answered, deadline = False, time.monotonic() + _ANSWER_SECONDS
        while not self._has_answered:
            if time.monotonic() >= deadline:
                raise BrokerError("it does not answer")
            self.poll(_ANSWER_SECONDS / 10)

    def flush(self) -> None:
        if self._jobs or self._client.want_write():
            with self._turn:
                while self._jobs:
                    self._jobs.popleft()()
                self._client.loop_write()
        self._check()

    def poll(self, seconds: float) -> None:
        """Send what is due, wait for news or the bell, and read what has come."""
        self.flush()
        client, is_buffered = self._client, isinstance(self._socket, ssl.SSLSocket) and self._socket.pending()
        blocked = [self._socket] if client.want_write() else []
        ready = select.select([self._socket, self.bell.clapper], blocked, [], 0 if is_buffered else seconds)[
            0
        ]
        if self.bell.clapper in ready:
            self.bell.silence()
        try:
            if is_buffered or self._socket in ready:
                self._read()
            client.loop_misc()
        except Exception:  # paho raises all kinds for bytes that are no packet
            raise BrokerError("it sent something that is not MQTT") from None
        if not self.messages:  # else they are the owner's first, and the next call raises
            self._check()

    def _read(self) -> None:
        with self._turn:
            for _ in range(_MOST_READ_AT_ONCE):
                before = len(self.messages)
                if self._client.loop_read() or len(self.messages) == before:
                    return

    def _check(self) -> None:
        if self._problem is not None:
            raise self._problem

    def _on_connect(self, _client: Any, _data: Any, _flags: Any, reason: Any, properties: Any) -> None:
        self._has_answered = True
        self.window = min(self.window, getattr(properties, "ReceiveMaximum", self.window))
        if reason.value in _BAD_LOGINS:
            self._problem = BrokerError("it refuses the login; check the user and the password")
        elif reason.is_failure:
            kind = VersionError if reason.value == _UNSUPPORTED_VERSION else BrokerError
            self._problem = kind(f"it refuses the connection: {reason}")

    def _on_disconnect(self, _client: Any, _data: Any, flags: Any, reason: Any, _properties: Any) -> None:
        if flags.is_disconnect_packet_from_server:
            problem = BrokerError(f"it has closed the connection: {reason}")
        elif self._has_answered or self._client.is_connected():
            problem = BrokerError("the connection is lost")
        else:
            wanted = "mqtts://" if self._broker.tls is None else "a client's certificate"
            problem = VersionError(f"it closed the connection at once; does it want {wanted}?")
        self._problem = self._problem or problem

    def _on_subscribe(self, _client: Any, _data: Any, _id: int, reasons: Any, _properties: Any) -> None:
        self._has_answered = True
        for reason in reasons:
            if reason.is_failure:
                self._problem = BrokerError(f"it refuses the subscription: {reason}")

    def _on_publish(self, _client: Any, _data: Any, message_id: int, reason: Any, _properties: Any) -> None:
        if reason.is_failure:
            self._problem = RefusalError(f"it refuses what is published: {reason}")
        else:
            self.acknowledged.add(message_id)

    def say_goodbye(self) -> None:
        """The broker then drops the last will."""
        self.flush()
        self._client.disconnect()
        self._client.loop_write()

    def close(self) -> None:
        self._is_closed = True
        self.bell.close()
        if (open_socket := self._client.socket()) is not None:
            open_socket.close()
