"""The gateway for a program that has channels of its own: frames in, committed readings out."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator

from .. import PrivateKey
from ._first import waiting
from ._fleet import Fleet, database_of
from ._ledger import Ledger, write_refusals
from ._node.joins import DEFAULT_MAX_JOINS
from ._node.replies import Outbox
from ._records import Arrival, Reading, Reply
from ._verifier import DEFAULT_WAITING_BYTES, Verifier, parse_all


class Gateway:
    """Verifies the frames of both links, and stores their readings in `fleet`, each exactly once.

    Give it several keys while devices move from one to another, or if they use different sets.
    `waiting_bytes` bounds the first link's readings in the database that wait for their session's start.
    `max_joins` bounds the joins there that nobody has approved.
    """

    refused: Counter[str]  # by cause, since this gateway was made
    cloned: set[int]  # devices that have sent it two different frames under one counter

    def __init__(
        self,
        fleet: Fleet,
        *keys: PrivateKey,
        waiting_bytes: int = DEFAULT_WAITING_BYTES,
        max_joins: int = DEFAULT_MAX_JOINS,
    ) -> None:
        self._verifier = Verifier(keys, waiting_bytes, max_joins)
        self._database = database_of(fleet)
        self._outbox = Outbox(self._database)
        self.refused = Counter()
        self.cloned = set()

    def receive(self, batch: Iterable[bytes | Arrival]) -> list[Reading]:
        """Take some frames in one transaction, and return the readings that it has durably stored.

        A commit waits for the disk, so pass all the frames that have arrived, up to a few thousand.
        After a StorageError nothing has changed, on disk or in memory, and the frames may be tried again.
        """
        frames = parse_all(batch)
        with self._commit() as ledger:
            self._verifier.take(ledger, frames)
        return ledger.readings

    def replies(self) -> list[Reply]:
        """The frames for nodes that have fallen due since the last call. Their commands now count as sent.

        Call it after each `receive`, unless there is no way back to the nodes.
        """
        return self._outbox.take()

    def finish(self) -> list[Reading]:
        """At the end of the input, count the readings that still wait for their `enc` as refused.

        They stay in the database, and are stored if it comes after all. The list is always empty.
        """
        with self._commit() as ledger:
            waiting.count_as_lost(ledger)
        return ledger.readings

    @contextlib.contextmanager
    def _commit(self) -> Iterator[Ledger]:
        with self._database.transaction() as sql:
            ledger = Ledger(sql)
            yield ledger
            write_refusals(sql, ledger.refused)
        self._outbox.add(ledger.due)
        self.refused += Counter({cause.value: count for cause, count in ledger.refused.items()})
        self.cloned |= ledger.cloned_nodes | ledger.cloned_devices
