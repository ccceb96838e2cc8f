"""The gateway: frames in, committed readings out.

Sessions and replay windows live in the database alone. A batch of frames loads those that it needs under the
write lock and writes them back with its readings, so memory cannot disagree with the disk, and provisioning,
revoking and even a second gateway need no signalling.
"""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator

from .. import DecryptionError, PrivateKey
from . import _frames as frames
from ._fleet import Fleet, Reading
from ._frames import Cause, number
from ._keyring import Keyring, Recipients, is_authentic
from ._sessions import Account, Ledger, Window
from ._waiting import WaitingRoom

DEFAULT_WAITING_BYTES = 128 << 20

_EVERY_SESSION = range(1 << 24)
_STORE_CAUSES = {None: Cause.MALFORMED, frames.BLANK: Cause.BLANK_STORE, frames.DAMAGED: Cause.DAMAGED_STORE}


class _Batch:
    """Frames that share one transaction, and what becomes of each."""

    def __init__(self, ledger: Ledger, keyring: Keyring, waiting: WaitingRoom) -> None:
        self._ledger = ledger
        self._keyring = keyring
        self._waiting = waiting
        self._devices: dict[int, Account | Cause] = {}
        self.readings: list[Reading] = []
        self.refused: Counter[Cause] = Counter()

    def take(self, frame: bytes) -> None:
        if (cause := self._route(frame)) is not None:
            self.refused[cause] += 1

    def _route(self, frame: bytes) -> Cause | None:
        if not frames.carries_traffic(frame):
            return _STORE_CAUSES.get(frames.store_state(frame))
        device_id, session = number(frame[frames.ID]), number(frame[frames.SESSION])
        device = self._devices.get(device_id) or self._meet(device_id)
        if isinstance(device, Cause):
            return device
        if session in device.sessions:
            if frame[0] == frames.FRAGMENT:
                return None  # `enc` is repeated for those who have missed it
            return self._store(
                device, session, device.sessions[session], self._recipients(device, session), frame
            )
        if session in device.old_sessions():
            return Cause.OLD_SESSION
        return self._hold(device, session, frame)

    def _meet(self, device_id: int) -> Account | Cause:
        """Load a device. Another gateway may have confirmed a session whose readings are waiting here."""
        device = self._ledger.load(device_id)
        if isinstance(device, Account):
            if device.kem not in self._keyring.enc_bytes:
                device = Cause.NO_KEY
            elif device.sessions and device_id in self._waiting:
                self._settle(device)
        self._devices[device_id] = device
        return device

    def _settle(self, device: Account) -> None:
        """Clear the device's backlog of the sessions that are confirmed or old."""
        backlog = self._waiting.of(device.id)
        for session, window in sorted(device.sessions.items()):
            backlog.drop_fragments(range(session, session + 1))
            if waiting := backlog.take_readings(range(session, session + 1)):
                self._store_all(device, session, window, self._recipients(device, session), waiting)
        backlog.drop_fragments(device.old_sessions())
        self.refused[Cause.OLD_SESSION] += len(backlog.take_readings(device.old_sessions()))

    def give_up_waiting(self) -> None:
        for device_id in self._waiting.devices():
            self._meet(device_id)
            backlog = self._waiting.of(device_id)
            backlog.drop_fragments(_EVERY_SESSION)
            self.refused[Cause.NO_ENC] += len(backlog.take_readings(_EVERY_SESSION))

    def _recipients(self, device: Account, session: int) -> Recipients:
        recipients = self._keyring.confirmed.get((device.id, session))
        if recipients is None:
            recipients = self._keyring.decapsulate(device, session, self._ledger.enc(device, session))
            self._keyring.remember(device, session, recipients)
        return recipients

    def _store(
        self, device: Account, session: int, window: Window, recipients: Recipients, frame: bytes
    ) -> Cause | None:
        sequence = number(frame[frames.SEQUENCE])
        if (cause := window.objection(sequence)) is not None:
            return cause
        header, sealed = frame[: frames.READING_HEADER_BYTES], frame[frames.READING_HEADER_BYTES :]
        for recipient in recipients:
            try:
                data = recipient.open(sealed, aad=header, seq=sequence)
            except DecryptionError:
                continue
            window.record(sequence)
            self.readings.append(self._ledger.add_reading(device, session, sequence, data))
            return None
        return Cause.BAD_TAG

    def _store_all(
        self, device: Account, session: int, window: Window, recipients: Recipients, waiting: list[bytes]
    ) -> None:
        for frame in waiting:
            if (cause := self._store(device, session, window, recipients, frame)) is not None:
                self.refused[cause] += 1

    def _hold(self, device: Account, session: int, frame: bytes) -> Cause | None:
        """Keep a frame of an unconfirmed session, and open the session's readings if `enc` is complete."""
        if frame[0] == frames.FRAGMENT and not is_authentic(device, frame):
            return Cause.BAD_MAC
        backlog, enc_bytes = self._waiting.of(device.id), self._keyring.enc_bytes[device.kem]
        if frame[0] == frames.FRAGMENT:
            backlog.add_fragment(session, frame[frames.FRAGMENT_NUMBER], frame[frames.FRAGMENT_DATA])
            if not backlog.fits(session, frame[frames.FRAGMENT_NUMBER], enc_bytes):
                self.refused[Cause.WRONG_SET] += 1
        elif frame in backlog.readings:
            return Cause.REPLAY
        elif backlog.add_reading(frame):
            self.refused[Cause.NO_ENC] += 1
        enc = backlog.enc(session, enc_bytes)
        if enc is not None and (waiting := backlog.take_readings(range(session, session + 1))):
            self._release(device, session, enc, waiting)
        return None

    def _release(self, device: Account, session: int, enc: bytes, waiting: list[bytes]) -> None:
        """Open the readings that have waited for `enc`. Only one whose tag verifies confirms the session."""
        recipients = self._keyring.decapsulate(device, session, enc)
        window = Window()
        self._store_all(device, session, window, recipients, waiting)
        if window.stored == 0:
            return
        self._keyring.remember(device, session, recipients)
        if (retired := self._ledger.confirm(device, session, enc, window)) is not None:
            self._keyring.confirmed.pop((device.id, retired), None)
        self._settle(device)


class Gateway:
    """Verifies frames and stores their readings in `fleet`, each exactly once.

    Give it several keys while devices move from one to another, or if they use different sets.
    `waiting_bytes` bounds the memory for fragments and for readings that wait for their `enc`.
    """

    refused: Counter[str]  # by cause, since this gateway was made

    def __init__(self, fleet: Fleet, *keys: PrivateKey, waiting_bytes: int = DEFAULT_WAITING_BYTES) -> None:
        if not keys:
            raise TypeError("a gateway needs at least one private key")
        self._fleet = fleet
        self._keyring = Keyring(keys)
        self._waiting = WaitingRoom(waiting_bytes)
        self._crowded_out = 0  # readings dropped since the last commit, and not yet counted
        self.refused = Counter()

    def receive(self, batch: Iterable[bytes]) -> list[Reading]:
        """Take some frames in one transaction, and return the readings that it has durably stored.

        A commit waits for the disk, so pass all the frames that have arrived, up to a few thousand.
        After a StorageError nothing has changed, on disk or in memory, and the frames may be tried again.
        """
        if isinstance(batch, bytes | bytearray):
            raise TypeError("receive takes a list of frames, not one frame")
        arrived = [bytes(frame) for frame in batch]
        with self._commit() as work:
            for frame in arrived:
                work.take(frame)
        return work.readings

    def finish(self) -> list[Reading]:
        """At the end of the input, count the readings that still wait for their `enc` as refused.

        Any whose session another gateway has confirmed meanwhile are stored instead, and returned.
        """
        with self._commit() as work:
            work.give_up_waiting()
        return work.readings

    @contextlib.contextmanager
    def _commit(self) -> Iterator[_Batch]:
        with self._waiting.transaction(), self._fleet._transaction() as db:
            ledger = Ledger(db)
            work = _Batch(ledger, self._keyring, self._waiting)
            work.refused[Cause.NO_ENC] += self._crowded_out
            yield work
            refused = {cause.value: count for cause, count in work.refused.items() if count}
            ledger.write_back(refused)
        self._crowded_out = self._waiting.trim()
        self.refused.update(refused)
