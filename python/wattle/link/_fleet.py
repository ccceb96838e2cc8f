"""A fleet: its devices of both links, their readings and their commands, as an operator sees them."""

import math
import os
import time
from collections.abc import Iterable, Iterator

from .. import Error, InputError, InvalidKeyError, PrivateKey, PublicKey, _secrets, hpke
from .._native import Bytes, snapshot
from ._database import ERASURE, Database
from ._first import waiting
from ._frames import MAX_COMMAND_BYTES, MAX_ID, Cause
from ._identity import PSK_BYTES, SEED_BYTES, Identity
from ._ledger import Ledger, write_refusals
from ._node import commands, joins, registry
from ._node.identity import NewNode
from ._node.vaults import VaultKeys
from ._records import Command, Device, Health, Join, Node, Reading
from ._schema import LAST_FIRST_LINK_ID

DEFAULT_KDF = "shake256"

_MAX_ROW_ID = 2**63 - 1
_MAX_SECONDS = 100 * 365 * 86400
_REWRAP_ROWS = 1000  # to a transaction, so that a running gateway gets its turns

_DEVICE = """devices.id, name, kem, kdf, created, revoked, coalesce(nodes.heard, last_contact),
    coalesce(nodes.stored, past_stored + coalesce(sum(sessions.stored), 0)),
    coalesce(lost, past_sent - past_stored + coalesce(sum(sessions.highest + 1 - sessions.stored), 0))"""
_DEVICES = "devices LEFT JOIN nodes USING (id) LEFT JOIN sessions ON sessions.device = devices.id"
_PAGE_OF_DEVICES = "WHERE devices.id > ? GROUP BY devices.id ORDER BY devices.id LIMIT ?"

_HEALTH = f"""
    SELECT {_DEVICE}, coalesce(cloned, clone_seen), skipped_sessions,
        starts.session > coalesce(max(sessions.session), 0), length(positions), needed,
        (SELECT count(*) FROM waiting WHERE device = devices.id)
    FROM {_DEVICES} LEFT JOIN starts ON starts.device = devices.id
        AND starts.session = (SELECT max(session) FROM starts WHERE device = devices.id)
    {_PAGE_OF_DEVICES}"""

_NODES = f"""
    SELECT nodes.id, name, kem, kdf, created, revoked, nodes.heard, stored, lost, highest >> 8,
        (SELECT count(*) FROM commands WHERE device = nodes.id AND {commands.OPEN}
            AND (expires IS NULL OR expires > ?)),
        renewed, max(count), needed, confirming, cloned, key, firmware_key
    FROM nodes JOIN devices USING (id) LEFT JOIN vaults ON vault = vaults.id
        LEFT JOIN announcements ON device = nodes.id
    WHERE nodes.id <= ? AND nodes.id > ? GROUP BY nodes.id ORDER BY nodes.id LIMIT ?"""


def check_name(name: str | None) -> None:
    if name is not None:
        _secrets.refuse_key(name.encode(errors="replace"))
        if any("\ud800" <= character <= "\udfff" for character in name):
            raise InputError("a device's name must be valid Unicode")


def check_room(database: Database, count: int) -> int:
    """The first link's last id, if `count` more are left."""
    last = int(database.value(LAST_FIRST_LINK_ID))
    left = MAX_ID - last
    if last + count >= registry.LOWEST_ID:
        left -= database.value("SELECT count(*) FROM nodes WHERE id > ?", last)
    if count > left:
        raise Error(f"{database.name}: only {left:,} device ids are left")
    return last


def _check_seconds(seconds: float, what: str) -> None:
    if not (math.isfinite(seconds) and 0 <= seconds <= _MAX_SECONDS):
        raise InputError(f"{what} must be a time from 0 to 100 years")


def _check_key(key: object, kind: type) -> None:
    if not isinstance(key, kind):
        raise InvalidKeyError(f"this takes a wattle.{kind.__name__}, not a {type(key).__name__}")


class Fleet:
    """Devices, their readings and the count of refused frames. Several processes may have it open at once."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = True) -> None:
        self._database = Database(path, create)
        self._path = self._database.name

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> "Fleet":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Both links

    def devices(self) -> Iterator[Device]:
        """The devices of both links."""
        query = f"SELECT {_DEVICE} FROM {_DEVICES} {_PAGE_OF_DEVICES}"
        return map(Device._make, self._database.pages(query, 0))

    def health(self, after: int = 0) -> Iterator[Health]:
        """Each device whose id is above `after`, with its alarm and the state of its sessions."""
        for *device, cloned, skipped, is_starting, held, needed, count in self._database.pages(
            _HEALTH, after
        ):
            fragments, of = (held, needed) if is_starting else (None, None)
            yield Health(Device._make(device), cloned, skipped, fragments, of, count)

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

    def rename(self, device: int, name: str | None) -> None:
        check_name(name)
        with self._database.transaction() as sql:
            change = "UPDATE devices SET name = ? WHERE id = ?"
            if not 0 < device <= MAX_ID or sql.execute(change, (name, device)).rowcount == 0:
                raise InputError(f"{self._path}: no device has the id {device}")

    def revoke(self, devices: Iterable[int]) -> None:
        """Refuse these devices from now on, and erase their secrets. If an id is unknown, none is revoked.

        See `erase_log`, for when another program is in the middle of a query.
        """
        change = "UPDATE devices SET revoked = coalesce(revoked, ?), psk = NULL WHERE id = ?"
        with self._database.transaction() as sql:
            ledger = Ledger(sql)
            for device in devices:
                if not 0 < device <= MAX_ID or sql.execute(change, (ledger.now, device)).rowcount == 0:
                    raise InputError(f"{self._path}: no device has the id {device}")
                sql.execute("DELETE FROM encs WHERE device = ?", (device,))
                sql.execute("DELETE FROM starts WHERE device = ?", (device,))
                waiting.drop(ledger, "device = ?", device, cause=Cause.REVOKED_DEVICE)
                registry.erase(sql, device, ledger.now)
            write_refusals(sql, ledger.refused)
            sql.execute(ERASURE)
        self._database.erase_log()

    def erase_log(self) -> bool:
        """Whether all that `revoke` and `rekey` have erased is gone from the disk, after one more try.

        SQLite keeps the old pages for as long as a query that began before may read them.
        """
        return self._database.erase_log(patience=0)

    # The first link

    def add(
        self, gateway_key: PublicKey, count: int = 1, *, name: str | None = None, kdf: str = DEFAULT_KDF
    ) -> list[Identity]:
        """Commit `count` new devices, whose suite is the key's set with `kdf`. Deliver each identity once."""
        suite = hpke.Suite(gateway_key.set_name, kdf=kdf, allow_legacy=True)
        check_name(name)
        identities: list[Identity] = []
        with self._database.transaction() as sql:
            device = check_room(self._database, count)
            while len(identities) < count:
                device += 1
                identity = Identity(device, os.urandom(PSK_BYTES), os.urandom(SEED_BYTES))
                if sql.execute(  # unless a node has that id
                    "INSERT OR IGNORE INTO devices (id, name, kem, kdf, psk, created)"
                    " VALUES (?, ?, ?, ?, ?, ?)",
                    (device, name, gateway_key.set_name, suite.kdf, identity.psk, time.time()),
                ).rowcount:
                    identities.append(identity)
        return identities

    # The node link

    def add_node(self, public_key: PublicKey, name: str | None = None) -> NewNode:
        """Commit a new node for the gateway with this key. Deliver its identity once."""
        return self.add_nodes(public_key, [name])[0]

    def add_nodes(self, public_key: PublicKey, names: Iterable[str | None]) -> list[NewNode]:
        """As `add_node` for each of `names`, in one commit."""
        _check_key(public_key, PublicKey)
        if isinstance(names, str):
            raise TypeError("add_nodes takes a list of names, not one name")
        names = list(names)
        for name in names:
            check_name(name)
        with self._database.transaction() as sql:
            return registry.provision(sql, public_key, names, time.time())

    def nodes(self) -> Iterator[Node]:
        """Every node, revoked ones too."""
        return self._nodes(0, MAX_ID)

    def node(self, device: int) -> Node:
        """The node with this id."""
        node = next(self._nodes(device - 1, device), None) if 0 < device <= MAX_ID else None
        if node is None:
            if 0 < device <= MAX_ID and self._database.rows("SELECT 1 FROM devices WHERE id = ?", device):
                raise InputError(f"{self._path}: device {device} uses the first link, and is not a node")
            raise InputError(f"{self._path}: no node has the id {device}")
        return node

    def _nodes(self, after: int, last: int) -> Iterator[Node]:
        for *before, confirming, cloned, key, firmware_key in self._database.pages(
            _NODES, after, time.time(), last
        ):
            yield Node(*before, bool(confirming), cloned, key, firmware_key)  # type: ignore[call-arg]

    def joins(self) -> list[Join]:
        """Those that wait for approval, then those still being collected. Anyone can announce one."""
        rows = self._database.rows(
            """SELECT code, heard, NULL, NULL AS needed FROM joins WHERE device IS NULL UNION ALL
            SELECT NULL, heard, count, needed FROM announcements WHERE device IS NULL
            ORDER BY needed, heard DESC"""
        )
        return [Join(*row) for row in rows]

    def permit_joins(self, seconds: float) -> None:
        """Admit every node that asks to join in this time, whoever's it is. 0 ends a permit."""
        _check_seconds(seconds, "a permit")
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM permit")
            if seconds:
                sql.execute("INSERT INTO permit (until) VALUES (?)", (time.time() + seconds,))

    def approve(self, code: str, name: str | None = None) -> int:
        """Admit the waiting join that has this code, and return its id. Its next piece tells it."""
        code = joins.typed_code(code)
        check_name(name)
        with self._database.transaction() as sql:
            found = sql.execute("SELECT digest, device FROM joins WHERE code = ?", (code,)).fetchall()
            waiting = [digest for digest, device in found if device is None]
            if len(waiting) == 1:
                return joins.admit(sql, waiting[0], name, time.time())
        if waiting:
            raise InputError(f"several joins have the code {code}; make the node forget, and join again")
        if found:
            raise InputError(f"the join {code} has been admitted already, as node {found[0][1]}")
        raise InputError(f"no join with the code {code} is waiting: the gateway may need more of its pieces")

    def send(self, device: int, data: Bytes, *, ttl: float | None = None) -> Command:
        """Queue a command. It answers the node's frames until it is done, or `ttl` seconds have passed."""
        data = snapshot(data)
        if not 1 <= len(data) <= MAX_COMMAND_BYTES:
            raise InputError(f"a command has 1 to {MAX_COMMAND_BYTES:,} bytes, not {len(data):,}")
        if ttl is not None:
            _check_seconds(ttl, "a time to live")
        with self._database.transaction() as sql:
            if self.node(device).revoked is not None:
                raise InputError(f"{self._path}: node {device} is revoked")
            now = time.time()
            command = commands.queue(sql, device, data, now, None if ttl is None else now + ttl)
            return next(self._commands(device, command - 1))

    def cancel(self, device: int) -> int:
        """Give up the node's queued and sent commands, and return how many there were."""
        with self._database.transaction() as sql:
            return commands.cancel(sql, self.node(device).id, time.time())

    def commands(self, device: int) -> Iterator[Command]:
        """All that the node has been given, in order."""
        return self._commands(self.node(device).id, 0)

    def _commands(self, device: int, after: int) -> Iterator[Command]:
        state = commands.STATE.replace(":now", "?")
        query = f"""
            SELECT id, device, number, data, {state}, queued, expires, sent, done
            FROM commands WHERE device = ? AND id > ? ORDER BY id LIMIT ?"""
        now = time.time()
        return (Command(*row) for row in self._database.pages(query, after, now, now, device))

    def rekey(self, old: PrivateKey, new: PrivateKey) -> int:
        """Move the nodes' secrets from one gateway key to another, and return how many nodes that was.

        It may be interrupted and run again. A gateway that runs meanwhile needs both keys.
        """
        _check_key(old, PrivateKey)
        _check_key(new, PrivateKey)  # a public one would do, but might have lost its other half
        if old.fingerprint == new.fingerprint:
            raise InputError("the old key and the new one are the same")
        keys, total, finished = VaultKeys([old, new]), 0, False
        while not finished:
            with self._database.transaction() as sql:
                moved, finished = registry.rewrap_some(
                    sql, keys, old.fingerprint, new.fingerprint, _REWRAP_ROWS
                )
                sql.execute(ERASURE)
            total += moved
        self._database.erase_log()
        return total


def database_of(fleet: Fleet) -> Database:
    return fleet._database  # noqa: SLF001
