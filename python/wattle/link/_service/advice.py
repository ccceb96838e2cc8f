"""What the operator is told, when something is dropped for a cause that may be mended."""

import time
from collections.abc import Iterable

from .._frames import Cause
from .._ledger import Ledger
from .hub import Hub

_ADVICE = {
    Cause.BLANK_STORE: "a board has no identity yet; stop the gateway and run"
    " `wattle provision add --serial`",
    Cause.DAMAGED_STORE: "a board's store is damaged; erase its EEPROM and provision it again",
    Cause.UNKNOWN_DEVICE: "a frame names an unknown device: noise, or it is in another database",
    Cause.REVOKED_DEVICE: "a revoked device is sending; to use it again, erase its EEPROM and provision it",
    Cause.BAD_MAC: "a fragment is not authentic: noise, or its device was provisioned in another database",
    Cause.WRONG_SET: "a device's firmware has a key of another set than it was provisioned for",
    Cause.NO_ENC: "readings were dropped, as their session's start never arrived whole; repeat it more"
    " often. A device that restarts for each reading needs the node link",
    Cause.NO_KEY: "a device was provisioned for a key or a set that this gateway lacks; add that key with -k",
    Cause.BAD_TAG: "a reading did not open: noise, a radio that pads frames, a database older than the node's"
    " last renewal, or first-link firmware with another key or KDF than this gateway",
    Cause.NO_STORE: "a board has no store. Wattle has none built in for its chip, or the one that the sketch"
    " gives is too small: see docs/how-to/arduino.md",
    Cause.BLANK_NODE: "a node has no identity yet; let it join, or stop the gateway and run"
    " `wattle node add --serial`",
    Cause.PADDED: "a radio pads frames to a fixed size; turn on its dynamic lengths, or send the length too",
    Cause.BAD_ANNOUNCEMENT: "a join or a renewal did not decode: noise, or the firmware has a key that this"
    " gateway lacks",
    Cause.TOO_MANY_JOINS: "joins were dropped, as too many were waiting: junk, or a crowd that needs"
    " --max-joins",
    Cause.DAMAGED_RECORD: "a node's secrets in the database do not open; restore a backup, or provision it"
    " again",
    Cause.NO_ROOM: "readings that waited for their session's start were dropped: forgeries, or a crowd that"
    " needs a larger --max-waiting",
    Cause.JSON: "JSON has arrived where a frame belongs. Give each frame as bytes, or on standard input as a"
    " line of hex or base64; for a LoRaWAN server's JSON, use --mqtt with --network ttn or chirpstack",
    Cause.SOCKET_FULL: "the system dropped datagrams that came too fast; on Linux, raise net.core.rmem_max",
    Cause.QUEUE_FULL: "frames were dropped, as more were waiting to be stored than --max-queue allows",
    Cause.OVERSIZED: "an MQTT message was refused: it may have at most 64 KiB",
    Cause.TOO_DEEP: "an MQTT message was refused: its JSON may be nested at most 32 deep",
    Cause.BAD_MESSAGE: "an MQTT message is no uplink in JSON; check --network and --topic",
    Cause.REPLY_DROPPED: "a reply could not be sent; it will be sent again when the node is next heard",
    Cause.DOWNLINK_LIMIT: "a reply has to wait, as its node has had all that --max-downlinks allows in a day",
    Cause.DELETED_UNSENT: "readings were deleted from the database before they were printed or published",
}
_CLONED = (
    "{kind} {id} has sent two different frames under one counter, which exposes its readings. Its identity or"
    " image was used twice, or its storage forgets what is written. Mend that, run"
    " `wattle {command} revoke {id}`, and give the board a new identity"
)
_REPEAT_SECONDS = 86400
_MAX_CODES_TOLD = 100  # in that time: anyone can announce a join


class Advisor:
    """Says each thing at most once a day."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._begin_day()

    def _begin_day(self) -> None:
        self._began = time.monotonic()
        self._said: set[Cause | int] = set()
        self._codes_left = _MAX_CODES_TOLD

    def _say(self, subject: Cause | int, text: str) -> None:
        if subject not in self._said:
            self._said.add(subject)
            self._hub.warn(text)

    def advise(self, causes: Iterable[Cause]) -> None:
        if time.monotonic() - self._began >= _REPEAT_SECONDS:
            self._begin_day()
        for cause in causes:
            if cause in _ADVICE:
                self._say(cause, _ADVICE[cause])

    def tell_of(self, ledger: Ledger) -> None:
        for device in sorted(ledger.cloned_nodes):
            self._say(device, _CLONED.format(kind="node", id=device, command="node"))
        for device in sorted(ledger.cloned_devices):
            self._say(device, _CLONED.format(kind="device", id=device, command="provision"))
        for code in ledger.waiting_codes[: self._codes_left]:
            self._codes_left -= 1
            self._hub.notify(
                f"a node asks to join; if yours shows this code, run `wattle node approve {code}`"
            )
