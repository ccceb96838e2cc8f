"""What the channel and the outlet share: connecting for ever, and telling the operator why it fails."""

import abc
import contextlib
import hashlib
import os
import socket
import ssl
import time
from collections.abc import Iterator

from paho.mqtt import client as paho

from .._service.hub import TICK_SECONDS, Hub
from .broker import Broker
from .connection import Connection, Login, VersionError

_FIRST_DELAY, _LONGEST_DELAY = 0.1, 5.0  # seconds between tries


def client_id(hub: Hub, *role: object) -> str:
    """The same at each start, and no other gateway's. Every broker takes 23 letters and digits."""
    facts = ascii((socket.gethostname(), os.path.realpath(hub.path), role))
    return "wattle" + hashlib.sha256(facts.encode()).hexdigest()[:17]


def _cause(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return f"TLS has failed ({error.reason}); is this its port for TLS?"
    return error.strerror or str(error)


class Client(abc.ABC):
    def __init__(self, broker: Broker, *, speaks_v5: bool = True) -> None:
        self.broker = broker
        self._speaks_v5 = speaks_v5

    @abc.abstractmethod
    def serve(self, hub: Hub, connection: Connection) -> None:
        """Returns at the end of the service, or raises OSError."""

    @abc.abstractmethod
    def should_connect(self, hub: Hub) -> bool | None:
        """None for not yet, and False for never again."""

    def stay_connected(self, hub: Hub, name: str, login: Login) -> None:
        delay, said, next_try = _FIRST_DELAY, "", 0.0
        hub.connected[name] = False
        while (is_wanted := self.should_connect(hub)) is not False:
            if not is_wanted or time.monotonic() < next_try:
                time.sleep(TICK_SECONDS / 2)
                continue
            connected_at = None
            try:
                with self._connect(hub, login) as connection:
                    connected_at, hub.connected[name] = time.monotonic(), True
                    self.serve(hub, connection)
                    connection.say_goodbye()
            except OSError as error:
                hub.connected[name] = False
                if connected_at is not None and time.monotonic() - connected_at >= _LONGEST_DELAY:
                    delay, said = _FIRST_DELAY, ""
                if (cause := _cause(error)) != said and not hub.stopping.is_set():
                    said = cause
                    hub.warn(f"{self.broker}: {cause}; trying again until it works")
                next_try, delay = time.monotonic() + delay, min(2 * delay, _LONGEST_DELAY)
            else:
                return

    @contextlib.contextmanager
    def _connect(self, hub: Hub, login: Login) -> Iterator[Connection]:
        """MQTT 5 if it can be had: only then does a broker say what it refuses, or send far ahead."""
        for version in (paho.MQTTv5, paho.MQTTv311) if self._speaks_v5 else (paho.MQTTv311,):
            with contextlib.closing(Connection(self.broker, login, version, hub.turn)) as connection:
                try:
                    connection.open()
                except VersionError:
                    if version == paho.MQTTv5:
                        continue
                    raise
                yield connection
                return
