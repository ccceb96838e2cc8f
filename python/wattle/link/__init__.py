"""The host's side of the link: a fleet's database, and the gateway that fills it with readings.

For example:

    with Fleet("fleet.db") as fleet:
        gateway = Gateway(fleet, wattle.PrivateKey.load("gateway.key"))
        for reading in gateway.receive(frames):
            print(reading.device, reading.data)
"""

from ._database import StorageError
from ._fleet import Fleet
from ._gateway import Gateway
from ._identity import Identity
from ._records import Arrival, Device, Reading
from ._slip import SlipDecoder

__all__ = ["Arrival", "Device", "Fleet", "Gateway", "Identity", "Reading", "SlipDecoder", "StorageError"]
