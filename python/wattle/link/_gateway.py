"""The gateway: frames in, committed readings out.

Sessions and replay windows live in the database alone. A batch of frames loads those that it needs under the
write lock and writes them back with its readings, so memory cannot disagree with the disk, and provisioning,
revoking and even a second gateway need no signalling.
"""

import contextlib
import time
from collections import Counter
from collections.abc import Iterable, Iterator

from .. import InputError, InvalidKeyError, PrivateKey
from ._first.keyring import Keyring
from ._first.verifier import FirstLinkVerifier
from ._first.waiting import WaitingRoom
from ._fleet import Fleet
from ._frames import BLANK, DAMAGED, NO_STORE, Cause, Frame, Piece, Status, Uplink, parse
from ._ledger import Ledger
from ._node.joins import DEFAULT_MAX_JOINS
from ._node.pieces import Collector
from ._node.replies import Outbox
from ._node.vaults import VaultKeys
from ._node.verifier import NodeVerifier
from ._records import Arrival, Reading, Reply

DEFAULT_WAITING_BYTES = 128 << 20

_STORE_CAUSES = {BLANK: Cause.BLANK_STORE, DAMAGED: Cause.DAMAGED_STORE, NO_STORE: Cause.NO_STORE}
_END_OF_TIME = 253402300799  # the year 9999, after which a time cannot be shown


def _parse_all(batch: Iterable[bytes | Arrival]) -> list[Frame | None]:
    if isinstance(batch, bytes | bytearray | Arrival):
        raise TypeError("receive takes a list of frames, not one frame")
    frames = []
    for item in batch:
        if not isinstance(item, Arrival):
            frames.append(parse(bytes(item), time.time()))
        elif item.time is None or 0 <= item.time <= _END_OF_TIME:
            arrived = time.time() if item.time is None else item.time
            frames.append(parse(bytes(item.frame), arrived, item.origin))
        else:
            raise InputError(f"a time of arrival is in seconds since 1970, which {item.time} cannot be")
    return frames


def _complaint(status: Status) -> Cause | None:
    return Cause.BLANK_NODE if status.is_node and status.state == BLANK else _STORE_CAUSES.get(status.state)


class Gateway:
    """Verifies the frames of both links, and stores their readings in `fleet`, each exactly once.

    Give it several keys while devices move from one to another, or if they use different sets.
    `waiting_bytes` bounds the memory for the first link's fragments, and readings that wait for them.
    `max_joins` bounds the joins in the database that nobody has approved.
    """

    refused: Counter[str]  # by cause, since this gateway was made
    cloned: set[int]  # nodes that have sent it two different frames under one counter

    def __init__(
        self,
        fleet: Fleet,
        *keys: PrivateKey,
        waiting_bytes: int = DEFAULT_WAITING_BYTES,
        max_joins: int = DEFAULT_MAX_JOINS,
    ) -> None:
        if not keys:
            raise TypeError("a gateway needs at least one private key")
        for key in keys:
            if not isinstance(key, PrivateKey):
                raise InvalidKeyError(f"a gateway's key is a wattle.PrivateKey, not a {type(key).__name__}")
        if max_joins < 0:
            raise InputError("max_joins cannot be negative")
        self._database = fleet._database
        self._keyring = Keyring(keys)
        self._waiting = WaitingRoom(waiting_bytes)
        self._crowded_out = 0  # readings dropped since the last commit, and not yet counted
        self._vault_keys = VaultKeys(keys)
        self._collector = Collector(self._vault_keys.keys)
        self._max_joins = max_joins
        self._outbox = Outbox(self._database)
        self._new_codes: list[str] = []  # of the joins that began to wait in the last commit
        self.refused = Counter()
        self.cloned = set()

    def receive(self, batch: Iterable[bytes | Arrival]) -> list[Reading]:
        """Take some frames in one transaction, and return the readings that it has durably stored.

        A commit waits for the disk, so pass all the frames that have arrived, up to a few thousand.
        After a StorageError nothing has changed, on disk or in memory, and the frames may be tried again.
        """
        frames = _parse_all(batch)
        with self._commit() as (ledger, first_link, node_link):
            node_link.expect(frames)
            for frame in frames:
                if isinstance(frame, Uplink):
                    cause = node_link.take_uplink(frame)
                elif frame is None:
                    cause = Cause.MALFORMED
                elif isinstance(frame, Piece):
                    cause = node_link.take_piece(frame)
                elif isinstance(frame, Status):
                    cause = _complaint(frame)
                else:
                    cause = first_link.take(frame)
                if cause is not None:
                    ledger.refused[cause] += 1
        return ledger.readings

    def replies(self) -> list[Reply]:
        """The frames for nodes that have fallen due since the last call. Their commands now count as sent.

        Call it after each `receive`, unless there is no way back to the nodes.
        """
        return self._outbox.take()

    def finish(self) -> list[Reading]:
        """At the end of the input, count the readings that still wait for their `enc` as refused.

        Any whose session another gateway has confirmed meanwhile are stored instead, and returned.
        """
        with self._commit() as (ledger, first_link, _):
            first_link.give_up_waiting()
        return ledger.readings

    @contextlib.contextmanager
    def _commit(self) -> Iterator[tuple[Ledger, FirstLinkVerifier, NodeVerifier]]:
        with self._waiting.transaction(), self._database.transaction() as sql:
            ledger = Ledger(sql)
            ledger.refused[Cause.NO_ENC] += self._crowded_out
            first_link = FirstLinkVerifier(ledger, self._keyring, self._waiting)
            node_link = NodeVerifier(ledger, self._vault_keys, self._collector, self._max_joins)
            yield ledger, first_link, node_link
            node_link.write_back()
            first_link.write_back()
            ledger.write_back()
        self._crowded_out = self._waiting.trim()
        self._outbox.add(node_link.due)
        self._new_codes = node_link.waiting_codes
        self.refused.update(ledger.refusals())
        self.cloned |= node_link.cloned
