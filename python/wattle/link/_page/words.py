"""Values as the page writes them. Each is plain text, which the templates escape."""

from collections.abc import Callable
from typing import Any

from ..._words import printable, text_of, time_span, timestamp
from .._values import Value

_LONGEST = 200


def _shortened(text: str) -> str:
    return printable(text[:_LONGEST]) + "…" * (len(text) > _LONGEST)


def _data(data: bytes) -> str:
    text = (text_of(data) or "").rstrip("\r\n")
    return _shortened(text if text and text.isprintable() else data.hex(" ")) or "(empty)"


def value(item: Value) -> str:
    if item is None:
        return "none"
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, str):
        return _shortened(item)
    return f"{item:.10g}" if isinstance(item, float) else str(item)


FILTERS: dict[str, Callable[[Any], str]] = {
    "data": _data,
    "duration": time_span,
    "label": _shortened,
    "thousands": "{:,}".format,
    "utc": lambda seconds: timestamp(seconds, "seconds"),
    "value": value,
}
