"""The host's side of both links: a fleet's database, and the gateway that fills it with readings.

For example:

    with Fleet("fleet.db") as fleet:
        gateway = Gateway(fleet, wattle.PrivateKey.load("gateway.key"))
        for reading in gateway.receive(frames):
            print(reading.device, reading.data)
        for reply in gateway.replies():
            radio.send(reply.frame)
"""

from ._database import StorageError
from ._fleet import Fleet
from ._gateway import Gateway
from ._identity import Identity
from ._node.identity import NewNode
from ._records import Arrival, Command, Device, Health, Join, Node, Reading, Reply
from ._slip import SlipDecoder

__all__ = [
    "Arrival",
    "Command",
    "Device",
    "Fleet",
    "Gateway",
    "Health",
    "Identity",
    "Join",
    "NewNode",
    "Node",
    "Reading",
    "Reply",
    "SlipDecoder",
    "StorageError",
]
