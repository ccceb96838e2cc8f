"""What an operator sets for single devices, or as the default of a whole fleet."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from .. import InputError
from ._database import Database
from ._frames import MAX_ID

_Value = TypeVar("_Value")

FLEET = 0  # stands in a device's place for the default


def check_device(database: Database, device: int) -> None:
    if not (0 < device <= MAX_ID and database.rows("SELECT 1 FROM devices WHERE id = ?", device)):
        raise InputError(f"{database.name}: no device has the id {device}")


@dataclass(frozen=True)
class Setting(Generic[_Value]):
    table: str
    column: str

    def of(self, database: Database, device: int) -> _Value | None:
        """The device's own, or else the fleet's."""
        query = f"SELECT {self.column} FROM {self.table} WHERE device IN (?, {FLEET}) ORDER BY device DESC"
        return next((value for (value,) in database.rows(query, device)), None)

    def all(self, database: Database) -> Iterator[tuple[int, _Value]]:
        query = f"SELECT device, {self.column} FROM {self.table} WHERE device > ? ORDER BY device LIMIT ?"
        return database.pages(query, FLEET - 1)

    def set(self, database: Database, devices: Iterable[int] | None, value: _Value | None) -> None:
        """No `devices` means the fleet, and no `value` removes it. If an id is unknown, nothing changes."""
        with database.transaction() as sql:
            for device in [FLEET] if devices is None else devices:
                if devices is not None:
                    check_device(database, device)
                sql.execute(f"DELETE FROM {self.table} WHERE device = ?", (device,))
                if value is not None:
                    sql.execute(
                        f"INSERT INTO {self.table} (device, {self.column}) VALUES (?, ?)", (device, value)
                    )


DECODERS: Setting[str] = Setting("decoders", "spec")
SILENCE_LIMITS: Setting[float] = Setting("silence_limits", "seconds")
