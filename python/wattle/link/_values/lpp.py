"""Cayenne LPP: items of a channel's byte, a type's byte, and big-endian numbers."""

from collections.abc import Callable, Sequence

from ... import InputError
from .decoded import Decoded, UndecodableError

# A number of an item: the end of its name, its bytes, if it is signed, its steps to a unit, and the unit.
_Number = tuple[str, int, bool, int, str]


def _one(size: int, signed: bool = False, steps: int = 1, unit: str = "") -> list[_Number]:
    return [("", size, signed, steps, unit)]


def _axes(steps: int, unit: str) -> list[_Number]:
    return [(f".{axis}", 2, True, steps, unit) for axis in "xyz"]


# myDevices' types, and those that the Arduino library CayenneLPP adds.
_TYPES: dict[int, tuple[str, list[_Number]]] = {
    0: ("digital_in", _one(1)),
    1: ("digital_out", _one(1)),
    2: ("analog_in", _one(2, True, 100)),
    3: ("analog_out", _one(2, True, 100)),
    100: ("generic", _one(4)),
    101: ("illuminance", _one(2, unit="lx")),
    102: ("presence", _one(1)),
    103: ("temperature", _one(2, True, 10, "°C")),
    104: ("humidity", _one(1, False, 2, "%")),
    113: ("acceleration", _axes(1000, "g₀")),
    115: ("pressure", _one(2, False, 10, "hPa")),
    116: ("voltage", _one(2, False, 100, "V")),
    117: ("current", _one(2, False, 1000, "A")),
    118: ("frequency", _one(4, unit="Hz")),
    120: ("percentage", _one(1, unit="%")),
    121: ("altitude", _one(2, True, unit="m")),
    122: ("load", _one(3, True, 1000, "kg")),
    125: ("concentration", _one(2, unit="ppm")),
    128: ("power", _one(2, unit="W")),
    130: ("distance", _one(4, False, 1000, "m")),
    131: ("energy", _one(4, False, 1000, "kWh")),
    132: ("direction", _one(2, unit="°")),
    133: ("time", _one(4)),
    134: ("rotation", _axes(100, "°/s")),
    135: ("colour", [(f".{part}", 1, False, 1, "") for part in ("red", "green", "blue")]),
    136: (
        "position",
        [
            (".latitude", 3, True, 10000, "°"),
            (".longitude", 3, True, 10000, "°"),
            (".altitude", 3, True, 100, "m"),
        ],
    ),
    142: ("switch", _one(1)),
}


def _read(data: bytes, decoded: Decoded) -> None:
    at = 0

    def take(size: int, signed: bool = False) -> int:
        nonlocal at
        at += size
        if at > len(data):
            raise UndecodableError("it ends inside an item")
        return int.from_bytes(data[at - size : at], "big", signed=signed)

    while at < len(data):
        channel, code = take(1), take(1)
        if code not in _TYPES:
            raise UndecodableError(f"{code} is not a type of Cayenne LPP")
        name, numbers = _TYPES[code]
        for part, size, signed, steps, unit in numbers:
            number = take(size, signed)
            decoded.add(f"{name}_{channel}{part}", number if steps == 1 else number / steps, unit)


def reader(fields: Sequence[str]) -> Callable[[bytes, Decoded], None]:
    if fields:
        raise InputError("the lpp decoder takes no fields: each item says what it is")
    return _read
