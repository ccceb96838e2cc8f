"""The channel from a broker. A message is acknowledged only when its frame is safe on the disk."""

import functools
import time
from collections.abc import Callable, Iterable

from paho.mqtt.client import MQTTMessage

from ... import InputError
from .._frames import Cause
from .._records import Arrival
from .._service.hub import TICK_SECONDS, Channel, Hub, Route
from .broker import Broker, check_filter
from .client import Client, client_id
from .connection import BrokerError, Connection, Login
from .networks import NETWORKS, Message

_MAX_TOPIC_BYTES = 4096


class MqttChannel(Client, Channel):
    """`network` is "ttn", "chirpstack" or "raw". `max_downlinks` is for each node, in any 24 hours."""

    def __init__(
        self, broker: Broker, network: str, topics: Iterable[str] = (), max_downlinks: int | None = None
    ) -> None:
        if network not in NETWORKS:
            raise InputError(f"a network is one of {', '.join(NETWORKS)}")
        self._network = NETWORKS[network]
        super().__init__(broker, speaks_v5=self._network.speaks_v5)
        self._topics = [*map(check_filter, topics)] or [self._network.topic]
        self._daily_limit = self._network.daily_limit if max_downlinks is None else max_downlinks

    def run(self, hub: Hub) -> None:
        login = Login(client_id(hub, "in", self.broker.user, self._topics), keeps_session=True)
        self.stay_connected(hub, f"{self.broker} ({', '.join(self._topics)})", login)

    def should_connect(self, hub: Hub) -> bool | None:
        return False if hub.stopping.is_set() else None if hub.inbox.is_full else True

    def serve(self, hub: Hub, connection: Connection) -> None:
        try:
            connection.subscribe(self._topics)
        finally:
            self._hand_over(hub, connection)
        hub.notify(f"listening on {self.broker} to {', '.join(self._topics)}")
        is_last = False
        while not is_last:
            is_last = hub.stopping.is_set()
            connection.poll(0 if is_last else TICK_SECONDS)
            self._hand_over(hub, connection)
        while not hub.ended.wait(TICK_SECONDS / 10):
            connection.flush()

    def _hand_over(self, hub: Hub, connection: Connection) -> None:
        messages, connection.messages = connection.messages, []
        if hub.inbox.is_full:
            hub.count(Cause.QUEUE_FULL, sum(message.qos == 0 for message in messages))
            if any(message.qos for message in messages):
                raise BrokerError("too many frames wait to be stored, so it has to keep the next ones")
        elif messages:
            now = time.time()
            with hub.turn:
                found = [self._arrival(connection, message, now) for message in messages]
            for cause in found:
                if isinstance(cause, Cause):
                    hub.count(cause)
            arrivals = [each for each in found if isinstance(each, Arrival)]
            acknowledge = functools.partial(
                connection.acknowledge, [(each.mid, each.qos) for each in messages]
            )
            hub.inbox.put(arrivals, functools.partial(connection.later, acknowledge))

    def _arrival(self, connection: Connection, message: MQTTMessage, now: float) -> Arrival | Cause:
        try:
            topic = message.topic
        except UnicodeDecodeError:
            return Cause.BAD_MESSAGE
        if len(topic.encode()) > _MAX_TOPIC_BYTES or "+" in topic or "#" in topic:  # no reply could go there
            return Cause.BAD_MESSAGE
        if isinstance(uplink := self._network.read(topic, bytes(message.payload)), Cause):
            return uplink
        route = Route(functools.partial(_send, connection, uplink.wrap_reply), self._daily_limit)
        return Arrival(uplink.frame, min(uplink.time or now, now), route, uplink.rssi, uplink.snr)


def _send(connection: Connection, wrap: Callable[[bytes], Message], frame: bytes) -> bool:
    """At most once: a copy would cost a downlink, and the protocol repeats what is lost."""
    return connection.later(lambda: connection.publish(*wrap(frame), qos=0))
