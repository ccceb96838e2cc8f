"""What an operator sets for single devices, or as the default of a whole fleet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from ._database import Database

_Value = TypeVar("_Value")

FLEET = 0  # stands in a device's place for the default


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

    def set(self, database: Database, device: int, value: _Value | None) -> None:
        """None removes the setting."""
        with database.transaction() as sql:
            if value is None:
                sql.execute(f"DELETE FROM {self.table} WHERE device = ?", (device,))
            else:
                sql.execute(
                    f"REPLACE INTO {self.table} (device, {self.column}) VALUES (?, ?)", (device, value)
                )


DECODERS: Setting[str] = Setting("decoders", "spec")
SILENCE_LIMITS: Setting[float] = Setting("silence_limits", "seconds")
