"""What becomes of the first link's frames, inside one transaction."""

from ... import DecryptionError
from .._frames import Cause, Fragment, SealedReading, unpadded
from .._ledger import Ledger
from . import waiting
from .keyring import Keyring, Recipients, is_authentic
from .sessions import Account, Accounts, Window


def _open(recipients: Recipients, frame: SealedReading) -> bytes | None:
    for recipient in recipients:
        try:
            return recipient.open(frame.sealed, aad=frame.header, seq=frame.sequence)
        except DecryptionError:
            continue
    return None


class FirstLinkVerifier:
    def __init__(self, ledger: Ledger, keyring: Keyring, waiting_bytes: int) -> None:
        self._ledger = ledger
        self._accounts = Accounts(ledger.sql)
        self._keyring = keyring
        self._waiting_bytes = waiting_bytes
        self._devices: dict[int, Account | Cause] = {}
        self._backlogs: dict[int, waiting.Backlog] = {}

    def take(self, frame: SealedReading | Fragment) -> Cause | None:
        """Returns why the frame is refused, if it is."""
        device, session = self._devices.get(frame.device) or self._meet(frame.device), frame.session
        if isinstance(device, Cause):
            return device
        if session in device.sessions:
            if isinstance(frame, Fragment):
                return self._take_repeat(device, frame)
            return self._store(device, device.sessions[session], self._recipients(device, session), frame)
        if session in device.old_sessions():
            return Cause.OLD_SESSION
        if (backlog := self._backlogs.get(device.id)) is None:
            backlog = self._backlogs[device.id] = waiting.Backlog(self._ledger, device.id)
        if isinstance(frame, Fragment):
            return self._collect(device, backlog, frame)
        return self._hold(device, backlog, frame)

    def write_back(self) -> None:
        self._accounts.write_back()
        if self._backlogs:
            waiting.write_back(self._ledger.sql, self._backlogs)
            waiting.trim(self._ledger, self._waiting_bytes)

    def _meet(self, device_id: int) -> Account | Cause:
        device = self._accounts.load(device_id)
        if isinstance(device, Account) and device.kem not in self._keyring.enc_bytes:
            device = Cause.NO_KEY
        self._devices[device_id] = device
        return device

    def _recipients(self, device: Account, session: int) -> Recipients:
        recipients = self._keyring.confirmed.get((device.id, session))
        if recipients is None:
            recipients = self._keyring.decapsulate(device, session, self._accounts.enc(device, session))
            self._keyring.remember(device, session, recipients)
        return recipients

    def _raise_alarm(self, device: Account, frame: SealedReading | Fragment) -> Cause:
        self._ledger.cloned_devices.add(device.id)
        change = "UPDATE devices SET clone_seen = ? WHERE id = ? AND clone_seen IS NULL"
        self._ledger.sql.execute(change, (frame.time, device.id))
        return Cause.CLONED

    def _store(
        self, device: Account, window: Window, recipients: Recipients, frame: SealedReading
    ) -> Cause | None:
        if (cause := window.objection(frame.sequence)) is not None:
            is_clone = window.had_another(frame, cause) and _open(recipients, frame) is not None
            return self._raise_alarm(device, frame) if is_clone else cause
        if (data := _open(recipients, frame)) is None:
            shorter = unpadded(frame.header + frame.sealed, SealedReading)
            return (
                Cause.PADDED
                if any(_open(recipients, each) is not None for each in shorter)
                else Cause.BAD_TAG
            )
        window.record(frame)
        device.heard = max(device.heard, frame.time)
        self._ledger.store(
            frame.time, frame.radio, device.id, device.name, frame.session, frame.sequence, data
        )
        return None

    def _take_repeat(self, device: Account, fragment: Fragment) -> Cause | None:
        """`enc` is repeated for those who have missed it. Only a clone has another for the same session."""
        if fragment.data in self._accounts.enc(device, fragment.session):
            return None
        return _fault_of(device, fragment) or self._raise_alarm(device, fragment)

    def _collect(self, device: Account, backlog: waiting.Backlog, fragment: Fragment) -> Cause | None:
        if (cause := _fault_of(device, fragment)) is not None:
            return cause
        session, enc_bytes = fragment.session, self._keyring.enc_bytes[device.kem]
        if session not in backlog.starts:
            device.count_skipped(_newest(device, backlog), session)
        if (start := backlog.start(session)) is None:
            return Cause.OLD_SESSION
        earlier = start.add(fragment.position, fragment.data, enc_bytes)
        if earlier is None:
            device.heard = max(device.heard, fragment.time)
        elif earlier != fragment.data and len(earlier) == len(fragment.data):
            cause = self._raise_alarm(device, fragment)
        if not start.fits(fragment.position, len(fragment.data), enc_bytes):
            cause = Cause.WRONG_SET
        if (enc := start.enc(enc_bytes)) is not None and (readings := backlog.take_readings(session)):
            self._confirm(device, backlog, enc, readings)
        return cause

    def _hold(self, device: Account, backlog: waiting.Backlog, frame: SealedReading) -> Cause | None:
        start = backlog.starts.get(frame.session)
        if start is None or (enc := start.enc(self._keyring.enc_bytes[device.kem])) is None:
            return backlog.add_reading(frame, _newest(device, backlog))
        self._confirm(device, backlog, enc, [frame])
        return None

    def _confirm(
        self, device: Account, backlog: waiting.Backlog, enc: bytes, readings: list[SealedReading]
    ) -> None:
        """Open a session's first readings. Only one whose tag verifies confirms it."""
        session, window = readings[0].session, Window()
        recipients = self._keyring.decapsulate(device, session, enc)
        for frame in readings:
            if (cause := self._store(device, window, recipients, frame)) is not None:
                self._ledger.refused[cause] += 1
        if window.stored == 0:
            return
        if session < _newest(device, backlog):
            device.skipped -= 1
        self._keyring.remember(device, session, recipients)
        if (retired := self._accounts.confirm(device, session, enc, window)) is not None:
            self._keyring.confirmed.pop((device.id, retired), None)
        del backlog.starts[session]
        if old := device.old_sessions():
            backlog.abandon(old)


def _newest(device: Account, backlog: waiting.Backlog) -> int:
    """The highest session that an authentic frame has named, or 0."""
    return max((0, *device.sessions, *backlog.starts))


def _fault_of(device: Account, fragment: Fragment) -> Cause | None:
    if is_authentic(device, fragment):
        return None
    is_padded = any(is_authentic(device, shorter) for shorter in unpadded(fragment.whole, Fragment))
    return Cause.PADDED if is_padded else Cause.BAD_MAC
