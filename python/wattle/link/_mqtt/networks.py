"""How each kind of network wraps frames in its MQTT messages. Anyone may have written a message."""

import base64
import contextlib
import datetime
import itertools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._frames import MAX_FRAME_BYTES, Cause
from .._service.downlinks import DEFAULT_DAILY_LIMIT
from .._service.splitter import from_base64

MAX_MESSAGE_BYTES = 64 << 10
MAX_DEPTH = 32

_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_TIME = re.compile(r"([0-9-]{10}T[0-9:]{8})(\.[0-9]{1,12})?(Z|[+-][0-9]{2}:[0-9]{2})")
_APPLICATION_PORTS = range(1, 224)
_MOST_DECIBELS = 1000

Message = tuple[str, bytes]  # a topic and its payload


class Uplink(NamedTuple):
    frame: bytes
    wrap_reply: Callable[[bytes], Message]
    time: float | None = None  # when the network heard it
    rssi: float | None = None
    snr: float | None = None


@dataclass(frozen=True)
class Network:
    topic: str  # of every application and device
    unwrap: Callable[[str, bytes], Uplink | Cause]
    daily_limit: int | None
    speaks_v5: bool = True

    def read(self, topic: str, payload: bytes) -> Uplink | Cause:
        if len(payload) > MAX_MESSAGE_BYTES:
            return Cause.OVERSIZED
        try:
            return self.unwrap(topic, payload)
        except _TooDeepError:
            return Cause.TOO_DEEP
        except (ValueError, TypeError, LookupError, AttributeError):  # whichever field has another type
            return Cause.BAD_MESSAGE


class _TooDeepError(Exception):
    pass


def _load(payload: bytes) -> Any:
    if payload.count(b"{") + payload.count(b"[") > MAX_DEPTH:
        brackets = _STRING.sub(b"", payload).translate(None, _NOT_BRACKETS)
        if max(itertools.accumulate(1 if each in b"[{" else -1 for each in brackets), default=0) > MAX_DEPTH:
            raise _TooDeepError
    return json.loads(payload.decode("utf-8-sig"))


def _seconds(*texts: object) -> float | None:
    """Of the first that is a time after 1970, in RFC 3339."""
    for text in texts:
        if isinstance(text, str) and (found := _TIME.fullmatch(text)):
            with contextlib.suppress(ValueError):
                moment = datetime.datetime.fromisoformat(found[1] + found[3].replace("Z", "+00:00"))
                if (seconds := moment.timestamp() + float(found[2] or 0)) > 0:
                    return seconds
    return None


def _decibels(value: object) -> float | None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return float(value) if is_number and abs(value) < _MOST_DECIBELS else None  # type: ignore[arg-type]


def _strongest(receptions: object) -> tuple[float | None, float | None]:
    """The RSSI and SNR at the radio gateway that heard it best. Both servers leave out a field that is 0."""
    heard = [
        (rssi, _decibels(each.get("snr", 0)))
        for each in (receptions if isinstance(receptions, list) else ())
        if isinstance(each, dict)
        and (rssi := _decibels(each.get("rssi", each.get("channel_rssi")))) is not None
    ]
    return max(heard, key=lambda each: each[0], default=(None, None))


def _port(value: object) -> int:
    """For a reply: the uplink's own."""
    return value if type(value) is int and value in _APPLICATION_PORTS else 1


def _frame(text: Any) -> bytes:
    return from_base64(text.encode())[: MAX_FRAME_BYTES + 1]


def _the_things_stack(topic: str, payload: bytes) -> Uplink | Cause:
    message = _load(payload)
    uplink = message["uplink_message"]
    if not uplink.get("frm_payload"):
        return Cause.NO_PAYLOAD
    port = _port(uplink.get("f_port"))

    def wrap_reply(frame: bytes) -> Message:
        text = base64.b64encode(frame).decode()
        downlink = {"f_port": port, "frm_payload": text, "priority": "NORMAL", "confirmed": False}
        return f"{topic.removesuffix('/up')}/down/push", json.dumps({"downlinks": [downlink]}).encode()

    time = _seconds(uplink.get("received_at"), message.get("received_at"))
    return Uplink(_frame(uplink["frm_payload"]), wrap_reply, time, *_strongest(uplink.get("rx_metadata")))


def _chirpstack(topic: str, payload: bytes) -> Uplink | Cause:
    message, device = _load(payload), topic.removesuffix("/event/up")
    if not message.get("data"):
        return Cause.NO_PAYLOAD if "deviceInfo" in message else Cause.BAD_MESSAGE
    port = _port(message.get("fPort"))

    def wrap_reply(frame: bytes) -> Message:
        text = base64.b64encode(frame).decode()
        downlink = {"devEui": device.rpartition("/")[2], "confirmed": False, "fPort": port, "data": text}
        return f"{device}/command/down", json.dumps(downlink).encode()

    return Uplink(
        _frame(message["data"]), wrap_reply, _seconds(message.get("time")), *_strongest(message.get("rxInfo"))
    )


def _raw(topic: str, payload: bytes) -> Uplink:
    return Uplink(payload[: MAX_FRAME_BYTES + 1], lambda frame: (f"{topic.removesuffix('/up')}/down", frame))


NETWORKS = {
    "ttn": Network("v3/+/devices/+/up", _the_things_stack, DEFAULT_DAILY_LIMIT, speaks_v5=False),
    "chirpstack": Network("application/+/device/+/event/up", _chirpstack, DEFAULT_DAILY_LIMIT),
    "raw": Network("wattle/+/up", _raw, None),
}
