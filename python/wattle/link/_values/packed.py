"""Numbers side by side, as in a packed C structure. Each field is NAME:TYPE[:SCALE[:UNIT]]."""

import re
import struct
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from ... import InputError
from .decoded import Decoded, UndecodableError, check_names

_PADDING = "_"
_TYPE = re.compile(r"([ui]|f(?=32|64))(8|16|24|32|64)(le|be|)")
_SCALE = re.compile(r"-?(?:[0-9]{1,12}/[0-9]{1,12}|[0-9]{0,12}\.?[0-9]{1,12}(?:[eE]-?[0-9]{1,2})?)")


class _Field(NamedTuple):
    name: str
    kind: str  # u, i or f
    size: int
    order: Literal["little", "big"]
    scale: Fraction
    unit: str

    def value(self, data: bytes) -> int | float:
        """The scale is exact, so 215 steps of 0.1 are 21.5 and not a neighbour of it."""
        if self.kind == "f":
            number = _float(data if self.order == "big" else data[::-1])
        else:
            number = int.from_bytes(data, self.order, signed=self.kind == "i")
        number *= self.scale.numerator
        return number if self.scale.denominator == 1 else number / self.scale.denominator


def _float(data: bytes) -> float:
    """A single is given in the fewest digits that name it: 21.3, where a double would show 21.299999237."""
    if len(data) == 8:
        return float(struct.unpack(">d", data)[0])
    number: float = struct.unpack(">f", data)[0]
    shortened = (float(f"{number:.{digits}g}") for digits in (6, 7, 8, 9) if abs(number) < 1e38)
    return next((each for each in shortened if struct.pack(">f", each) == data), number)


def _field(text: str) -> _Field:
    name, type_name, scale, unit = [*text.split(":", 3), "", "", ""][:4]
    found = _TYPE.fullmatch(type_name)
    if found is None:
        raise InputError(
            f"{text!r} is not NAME:TYPE[:SCALE[:UNIT]] with a type such as u8, i16, u24, i32, f32 or u16be"
        )
    if scale and not (_SCALE.fullmatch(scale) and all(map(Fraction, scale.split("/")))):
        raise InputError(f"the scale of {text!r} is not a number such as 1, 0.01 or 5/1023, or is zero")
    order: Literal["little", "big"] = "big" if found[3] == "be" else "little"
    return _Field(name, found[1], int(found[2]) // 8, order, Fraction(scale or 1), unit)


def reader(texts: Sequence[str]) -> Callable[[bytes, Decoded], None]:
    fields = [*map(_field, texts)]
    if not fields:
        raise InputError("the packed decoder needs fields, such as temperature:i16:0.01:°C")
    check_names([field.name for field in fields if field.name != _PADDING])
    size = sum(field.size for field in fields)

    def read(data: bytes, decoded: Decoded) -> None:
        if len(data) != size:
            raise UndecodableError(f"it has {len(data)} byte{'s' * (len(data) != 1)}, and the layout {size}")
        at = 0
        for field in fields:
            if field.name != _PADDING:
                decoded.add(field.name, field.value(data[at : at + field.size]), field.unit)
            at += field.size

    return read
