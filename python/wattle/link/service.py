"""The parts of `wattle gateway`, for a program that runs one itself.

For example:

    parts = [UdpChannel("127.0.0.1", 5683), Publisher(Broker.from_url("mqtt://localhost"))]
    Service("fleet.db", [wattle.PrivateKey.load("gateway.key")], parts).run()
"""

from ._mqtt.broker import Broker
from ._mqtt.publisher import Publisher
from ._mqtt.subscriber import MqttChannel
from ._service.channels import SerialChannel, StreamChannel, UdpChannel
from ._service.printer import Printer
from ._service.service import Service

__all__ = [
    "Broker",
    "MqttChannel",
    "Printer",
    "Publisher",
    "SerialChannel",
    "Service",
    "StreamChannel",
    "UdpChannel",
]
