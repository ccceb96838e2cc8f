"""Text for people, in a terminal or on a page."""

import datetime

__all__ = ["printable", "text_of", "time_span", "timestamp"]

_UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))


def printable(text: str, keep: str = "") -> str:
    """`text` with every character escaped that a terminal might obey or hide, but those in `keep`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else _escape(c) for c in text)


def _escape(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # a byte that was not UTF-8
        return f"\\x{ord(character) & 0xFF:02x}"
    return ascii(character)[1:-1]


def time_span(seconds: float) -> str:
    """Its largest unit and the next, as in "3 h 20 min"."""
    left = max(int(seconds), 0)
    parts: list[str] = []
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count} {unit}" if count else "")
    return " ".join(parts[:2]).strip() or "0 s"


def timestamp(seconds: float, precision: str = "milliseconds") -> str:
    moment = datetime.datetime.fromtimestamp(seconds, datetime.timezone.utc)
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")


def text_of(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None
