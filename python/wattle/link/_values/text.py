"""Readings that are UTF-8: plain text and JSON. Their fields are NAME[:UNIT]."""

import json
import re
from collections.abc import Callable, Sequence

from .decoded import Decoded, UndecodableError, Value, check_names

DEEPEST = 8

_WORD = re.compile(r"[^\s,;]+")
_INTEGER = re.compile(r"[-+]?[0-9]+")
# Arduino's print writes nan, inf and ovf.
_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?|nan|inf|ovf)", re.I | re.A)
_SURROGATE = re.compile("[\ud800-\udfff]")


def _units(fields: Sequence[str]) -> dict[str, str]:
    parts = [field.partition(":") for field in fields]
    check_names([name for name, _, _ in parts])
    return {name: unit for name, _, unit in parts}


def _text(data: bytes) -> str:
    """Without the end of a line or of a C string."""
    try:
        return data.decode("utf-8-sig").rstrip("\0").strip()
    except UnicodeDecodeError:
        raise UndecodableError("it is not UTF-8 text") from None


def _number_or_text(word: str) -> Value:
    if _INTEGER.fullmatch(word):
        return int(word)
    return float(word.lower().replace("ovf", "inf")) if _FLOAT.fullmatch(word) else word


def text_reader(fields: Sequence[str]) -> Callable[[bytes, Decoded], None]:
    """NAME=VALUE pairs; else one word for each field; else, with one field or none, the whole text."""
    units = _units(fields)
    names = list(units) or ["value"]

    def read(data: bytes, decoded: Decoded) -> None:
        text = _text(data)
        words = _WORD.findall(text)
        pairs = [word.partition("=")[::2] for word in words]
        if not (pairs and all(name and value for name, value in pairs)):
            if len(names) > 1 and len(words) != len(names):
                raise UndecodableError(f"it has {len(words)} values, and the decoder names {len(names)}")
            pairs = list(zip(names, words if len(names) > 1 else [text], strict=True))
        for name, word in pairs:
            value = _number_or_text(word)
            if isinstance(value, str) and units.get(name):
                raise UndecodableError(f"{name} is not a number")
            decoded.add(name, value, units.get(name))

    return read


def json_reader(fields: Sequence[str]) -> Callable[[bytes, Decoded], None]:
    """What is nested gets a path for its name: {"a": {"b": [5]}} has the value a.b.0."""
    units = _units(fields)
    too_deep = f"it is nested more than {DEEPEST} deep"

    def flatten(path: tuple[str, ...], item: object, decoded: Decoded) -> None:
        if isinstance(item, list | tuple):  # an object is a tuple of pairs, which keeps a repeated name
            if len(path) == DEEPEST:
                raise UndecodableError(too_deep)
            for key, each in enumerate(item) if isinstance(item, list) else item:
                flatten((*path, str(key)), each, decoded)
        elif isinstance(item, str) and _SURROGATE.search(item):
            raise UndecodableError("a string is not valid Unicode")
        else:
            assert isinstance(item, Value)
            name = ".".join(path) if path else next(iter(units), "value")
            decoded.add(name, item, units.get(name))

    def read(data: bytes, decoded: Decoded) -> None:
        try:
            document = json.loads(_text(data), object_pairs_hook=tuple)
        except RecursionError:
            raise UndecodableError(too_deep) from None
        except ValueError:
            raise UndecodableError("it is not JSON") from None
        flatten((), document, decoded)

    return read
