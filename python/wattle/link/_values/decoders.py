"""Which decoder each device has."""

from typing import Protocol

from .._database import Database
from .._settings import DECODERS
from .decoded import Decoded
from .specs import decode


class Reading(Protocol):
    @property
    def device(self) -> int: ...

    @property
    def data(self) -> bytes: ...


class Decoders:
    """It remembers what it has looked up, so make a new one for each group of readings."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._specs: dict[int, str | None] = {}
        self._any = bool(database.rows("SELECT 1 FROM decoders LIMIT 1"))

    def decode(self, reading: Reading) -> Decoded | None:
        """None if its device has no decoder."""
        if not self._any:
            return None
        if reading.device not in self._specs:
            self._specs[reading.device] = DECODERS.of(self._database, reading.device)
        spec = self._specs[reading.device]
        return None if spec is None else decode(spec, reading.data)

    def fields(self, reading: Reading) -> dict[str, object]:
        """What a decoder adds to the reading's line of JSON."""
        decoded = self.decode(reading)
        if decoded is None:
            return {}
        return {"values": decoded.values, "units": decoded.units, "error": decoded.error}
