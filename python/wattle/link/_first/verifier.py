"""What becomes of the first link's frames, inside one transaction."""

from ... import DecryptionError
from .._frames import Cause, Fragment, SealedReading
from .._ledger import Ledger
from .keyring import Keyring, Recipients, is_authentic
from .sessions import Account, Accounts, Window
from .waiting import WaitingRoom

_EVERY_SESSION = range(1 << 24)


class FirstLinkVerifier:
    def __init__(self, ledger: Ledger, keyring: Keyring, waiting: WaitingRoom) -> None:
        self._ledger = ledger
        self._accounts = Accounts(ledger.sql)
        self._keyring = keyring
        self._waiting = waiting
        self._devices: dict[int, Account | Cause] = {}

    def take(self, frame: SealedReading | Fragment) -> Cause | None:
        """Returns why the frame is refused, if it is."""
        device, session = self._devices.get(frame.device) or self._meet(frame.device), frame.session
        if isinstance(device, Cause):
            return device
        if session in device.sessions:
            if isinstance(frame, Fragment):
                return None  # `enc` is repeated for those who have missed it
            return self._store(device, device.sessions[session], self._recipients(device, session), frame)
        if session in device.old_sessions():
            return Cause.OLD_SESSION
        return self._hold(device, frame)

    def give_up_waiting(self) -> None:
        for device_id in self._waiting.devices():
            self._meet(device_id)
            backlog = self._waiting.of(device_id)
            backlog.drop_fragments(_EVERY_SESSION)
            self._ledger.refused[Cause.NO_ENC] += len(backlog.take_readings(_EVERY_SESSION))

    def write_back(self) -> None:
        self._accounts.write_back(self._ledger.now)

    def _meet(self, device_id: int) -> Account | Cause:
        """Load a device. Another gateway may have confirmed a session whose readings are waiting here."""
        device = self._accounts.load(device_id)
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
                self._store_all(device, window, self._recipients(device, session), waiting)
        backlog.drop_fragments(device.old_sessions())
        self._ledger.refused[Cause.OLD_SESSION] += len(backlog.take_readings(device.old_sessions()))

    def _recipients(self, device: Account, session: int) -> Recipients:
        recipients = self._keyring.confirmed.get((device.id, session))
        if recipients is None:
            recipients = self._keyring.decapsulate(device, session, self._accounts.enc(device, session))
            self._keyring.remember(device, session, recipients)
        return recipients

    def _store(
        self, device: Account, window: Window, recipients: Recipients, frame: SealedReading
    ) -> Cause | None:
        if (cause := window.objection(frame.sequence)) is not None:
            return cause
        for recipient in recipients:
            try:
                data = recipient.open(frame.sealed, aad=frame.header, seq=frame.sequence)
            except DecryptionError:
                continue
            window.record(frame.sequence)
            self._ledger.store(frame.time, device.id, device.name, frame.session, frame.sequence, data)
            return None
        return Cause.BAD_TAG

    def _store_all(
        self, device: Account, window: Window, recipients: Recipients, waiting: list[SealedReading]
    ) -> None:
        for frame in waiting:
            if (cause := self._store(device, window, recipients, frame)) is not None:
                self._ledger.refused[cause] += 1

    def _hold(self, device: Account, frame: SealedReading | Fragment) -> Cause | None:
        """Keep a frame of an unconfirmed session, and open the session's readings if `enc` is complete."""
        if isinstance(frame, Fragment) and not is_authentic(device, frame):
            return Cause.BAD_MAC
        backlog, enc_bytes = self._waiting.of(device.id), self._keyring.enc_bytes[device.kem]
        session = frame.session
        if isinstance(frame, Fragment):
            backlog.add_fragment(session, frame.position, frame.data)
            if not backlog.fits(session, frame.position, enc_bytes):
                self._ledger.refused[Cause.WRONG_SET] += 1
        elif frame in backlog.readings:
            return Cause.REPLAY
        elif backlog.add_reading(frame):
            self._ledger.refused[Cause.NO_ENC] += 1
        enc = backlog.enc(session, enc_bytes)
        if enc is not None and (waiting := backlog.take_readings(range(session, session + 1))):
            self._release(device, session, enc, waiting)
        return None

    def _release(self, device: Account, session: int, enc: bytes, waiting: list[SealedReading]) -> None:
        """Open the readings that have waited for `enc`. Only one whose tag verifies confirms the session."""
        recipients = self._keyring.decapsulate(device, session, enc)
        window = Window()
        self._store_all(device, window, recipients, waiting)
        if window.stored == 0:
            return
        self._keyring.remember(device, session, recipients)
        if (retired := self._accounts.confirm(device, session, enc, window)) is not None:
            self._keyring.confirmed.pop((device.id, retired), None)
        self._settle(device)
