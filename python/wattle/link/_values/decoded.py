"""A reading's values, and the limits that every decoder shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ... import InputError

Value = bool | int | float | str | None

MOST_VALUES = 64
LONGEST_NAME = 64
_LARGEST_NUMBER = 2**64


class UndecodableError(Exception):
    """The message never quotes the reading."""


@dataclass(slots=True)
class Decoded:
    values: dict[str, Value] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)  # of those values that have one
    error: str | None = None

    def add(self, name: str, value: Value, unit: str | None = None) -> None:
        """A sensor that has failed often sends NaN. That costs the reading one value, not all."""
        if len(self.values) == MOST_VALUES:
            raise UndecodableError(f"it has more than {MOST_VALUES} values")
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise UndecodableError(f"a value's name is not 1 to {LONGEST_NAME} printable characters")
        if name in self.values:
            raise UndecodableError("two values have the same name")
        if isinstance(value, int | float) and not abs(value) <= _LARGEST_NUMBER:
            value, self.error = None, f"{name} is NaN, infinite or beyond 2^64"
        self.values[name] = value
        if unit:
            self.units[name] = unit


def check_names(names: Sequence[str]) -> None:
    """Those that a user gives to a decoder."""
    if len(names) > MOST_VALUES:
        raise InputError(f"a decoder has at most {MOST_VALUES} fields")
    for name in names:
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"each field begins with a name of 1 to {LONGEST_NAME} characters")
        if names.count(name) > 1:
            raise InputError(f"two fields have the name {name!r}")
