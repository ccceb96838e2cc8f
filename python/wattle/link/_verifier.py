"""Frames of both links in, readings and refusals out, inside the caller's transaction.

Sessions, replay windows and all that waits live in the database alone. A batch of frames loads what it needs
under the write lock and writes it back with its readings, so memory cannot disagree with the disk, and
provisioning, revoking and even a second gateway need no signalling.
"""

import time
from collections.abc import Iterable, Sequence

from .. import InputError, InvalidKeyError, PrivateKey
from ._first.keyring import Keyring
from ._first.verifier import FirstLinkVerifier
from ._frames import BLANK, DAMAGED, NO_STORE, Cause, Frame, Piece, Status, Uplink, diagnose, parse
from ._ledger import Ledger
from ._node.pieces import Collector
from ._node.vaults import VaultKeys
from ._node.verifier import NodeVerifier
from ._records import Arrival

DEFAULT_WAITING_BYTES = 128 << 20

_STORE_CAUSES = {BLANK: Cause.BLANK_STORE, DAMAGED: Cause.DAMAGED_STORE, NO_STORE: Cause.NO_STORE}
_END_OF_TIME = 253402300799  # the year 9999, after which a time cannot be shown


def parse_all(batch: Iterable[bytes | Arrival]) -> list[Frame | Cause]:
    if isinstance(batch, bytes | bytearray | Arrival):
        raise TypeError("receive takes a list of frames, not one frame")
    frames: list[Frame | Cause] = []
    for item in batch:
        arrival = item if isinstance(item, Arrival) else Arrival(item)
        data, arrived = bytes(arrival.frame), time.time() if arrival.time is None else arrival.time
        if not 0 <= arrived <= _END_OF_TIME:
            raise InputError(f"a time of arrival is in seconds since 1970, which {arrived} cannot be")
        frames.append(parse(data, arrived, arrival.origin, (arrival.rssi, arrival.snr)) or diagnose(data))
    return frames


def _complaint(status: Status) -> Cause | None:
    return Cause.BLANK_NODE if status.is_node and status.state == BLANK else _STORE_CAUSES.get(status.state)


class Verifier:
    def __init__(self, keys: Sequence[PrivateKey], waiting_bytes: int, max_joins: int) -> None:
        if not keys:
            raise TypeError("a gateway needs at least one private key")
        for key in keys:
            if not isinstance(key, PrivateKey):
                raise InvalidKeyError(f"a gateway's key is a wattle.PrivateKey, not a {type(key).__name__}")
        if max_joins < 0:
            raise InputError("max_joins cannot be negative")
        self.keyring = Keyring(keys)
        self._waiting_bytes = waiting_bytes
        self.vault_keys = VaultKeys(keys)
        self._collector = Collector(self.vault_keys.keys)
        self._max_joins = max_joins

    def take(self, ledger: Ledger, frames: list[Frame | Cause]) -> None:
        first_link = FirstLinkVerifier(ledger, self.keyring, self._waiting_bytes)
        node_link = NodeVerifier(ledger, self.vault_keys, self._collector, self._max_joins)
        node_link.expect(frames)
        for frame in frames:
            if isinstance(frame, Uplink):
                cause = node_link.take_uplink(frame)
            elif isinstance(frame, Cause):
                cause = frame
            elif isinstance(frame, Piece):
                cause = node_link.take_piece(frame)
            elif isinstance(frame, Status):
                cause = _complaint(frame)
            else:
                cause = first_link.take(frame)
            if cause is not None:
                ledger.refused[cause] += 1
        node_link.write_back()
        first_link.write_back()
