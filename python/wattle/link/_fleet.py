"""A fleet: its devices and their readings, as an operator sees and changes them."""

import os
import time
from collections.abc import Iterable, Iterator

from .. import Error, InputError, PublicKey, hpke
from ._database import Database
from ._frames import MAX_ID
from ._identity import PSK_BYTES, SEED_BYTES, Identity
from ._records import Device, Reading

DEFAULT_KDF = "shake256"

_MAX_ROW_ID = 2**63 - 1


class Fleet:
    """Devices, their readings and the count of refused frames. Several processes may have it open at once."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = True) -> None:
        self._database = Database(path, create)
        self._path = self._database.path

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> "Fleet":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self, gateway_key: PublicKey, count: int = 1, *, name: str | None = None, kdf: str = DEFAULT_KDF
    ) -> list[Identity]:
        """Commit `count` new devices, whose suite is the key's set with `kdf`. Deliver each identity once."""
        suite = hpke.Suite(gateway_key.set_name, kdf=kdf, allow_legacy=True)
        if name is not None and any("\ud800" <= character <= "\udfff" for character in name):
            raise InputError("a device's name must be valid Unicode")
        identities = []
        with self._database.transaction() as sql:
            last = self._check_room(count)
            for device in range(last + 1, last + 1 + count):
                identities.append(Identity(device, os.urandom(PSK_BYTES), os.urandom(SEED_BYTES)))
                sql.execute(
                    "INSERT INTO devices (id, name, kem, kdf, psk, created) VALUES (?, ?, ?, ?, ?, ?)",
                    (device, name, gateway_key.set_name, suite.kdf, identities[-1].psk, time.time()),
                )
        return identities

    def _check_room(self, count: int) -> int:
        """The last id that was given out, if `count` more are left."""
        query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'devices'"
        last = int(self._database.value(query))
        if last + count > MAX_ID:
            raise Error(f"{self._path}: only {MAX_ID - last:,} device ids are left")
        return last

    def revoke(self, devices: Iterable[int]) -> None:
        """Refuse these devices from now on, and forget their PSKs. If an id is unknown, none is revoked."""
        change = "UPDATE devices SET revoked = coalesce(revoked, ?), psk = NULL WHERE id = ?"
        with self._database.transaction() as sql:
            for device in devices:
                if not 0 < device <= MAX_ID or sql.execute(change, (time.time(), device)).rowcount == 0:
                    raise InputError(f"{self._path}: no device has the id {device}")
                sql.execute("DELETE FROM encs WHERE device = ?", (device,))
        self._database.erase_log()

    def devices(self) -> Iterator[Device]:
        query = """
            SELECT id, name, kem, kdf, created, revoked, max(heard), past_stored + coalesce(sum(stored), 0),
                past_sent - past_stored + coalesce(sum(highest + 1 - stored), 0)
            FROM devices LEFT JOIN sessions ON device = id WHERE id > ? GROUP BY id ORDER BY id LIMIT ?"""
        return map(Device._make, self._database.pages(query, 0))

    def readings(self, since: int = 0) -> Iterator[Reading]:
        """The readings whose id is above `since`, in order."""
        query = """
            SELECT readings.id, time, device, name, session, sequence, data
            FROM readings JOIN devices ON device = devices.id
            WHERE readings.id > ? ORDER BY readings.id LIMIT ?"""
        return map(Reading._make, self._database.pages(query, min(since, _MAX_ROW_ID)))

    def refusals(self) -> dict[str, int]:
        """How many frames have been refused for each cause."""
        return dict(self._database.rows("SELECT cause, count FROM refusals"))
