"""Nodes' secrets rest in the database under a *vault*: a key that only a gateway's private key recovers.

A vault is an HPKE exchange, stored as its `enc`. Whoever adds nodes makes one from the public key alone. A
gateway moves each node that it hears into the vault of its own, so that it decapsulates once, not for each.
"""

import secrets
import sqlite3
from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

from ... import DecryptionError, PrivateKey, PublicKey, hpke
from .crypto import KEY_BYTES

CACHED_VAULTS = 1 << 14

_INFO = b"wattle-vault\x01"


class Vault(NamedTuple):
    id: int  # random, so that not even a rolled-back transaction gives one id two keys
    owner: str  # the fingerprint of the gateway's key
    key: bytes


def _suite(set_name: str) -> hpke.Suite:
    return hpke.Suite(set_name, allow_legacy=True)  # the key has been through that check


def make_vault(sql: sqlite3.Connection, key: PublicKey, *, own: bool = False) -> tuple[Vault, hpke.Sender]:
    enc, sender = _suite(key.set_name).sender(key, info=_INFO)
    vault = Vault(secrets.randbits(63), key.fingerprint, sender.export(b"", KEY_BYTES))
    sql.execute("INSERT INTO vaults (id, key, own, enc) VALUES (?, ?, ?, ?)", (*vault[:2], own, enc))
    return vault, sender


def drop_if_empty(sql: sqlite3.Connection, vaults: Iterable[int]) -> None:
    sql.executemany(
        "DELETE FROM vaults WHERE id = :id AND NOT own"
        " AND NOT EXISTS (SELECT 1 FROM nodes WHERE vault = :id)",
        ({"id": vault} for vault in vaults),
    )


class VaultKeys:
    """Private keys, and the vaults that they have opened lately. No entry can go out of date."""

    def __init__(self, keys: Iterable[PrivateKey]) -> None:
        self.keys = {key.fingerprint: key for key in keys}
        self._opened: OrderedDict[int, Vault] = OrderedDict()

    def open(self, sql: sqlite3.Connection, vault_id: int) -> Vault | None:
        """None if it belongs to another key."""
        if (vault := self._opened.get(vault_id)) is not None:
            return vault
        row = sql.execute("SELECT key, enc FROM vaults WHERE id = ?", (vault_id,)).fetchone()
        if row is None or (key := self.keys.get(row[0])) is None:
            return None
        try:
            recipient = _suite(key.set_name).recipient(key, row[1], info=_INFO)
        except DecryptionError:
            return None
        vault = self._opened[vault_id] = Vault(vault_id, row[0], recipient.export(b"", KEY_BYTES))
        if len(self._opened) > CACHED_VAULTS:
            self._opened.popitem(last=False)
        return vault

    def own(self, sql: sqlite3.Connection, owner: str) -> Vault:
        """The vault that all gateways with this key share."""
        row = sql.execute("SELECT id FROM vaults WHERE key = ? AND own", (owner,)).fetchone()
        found = None if row is None else self.open(sql, row[0])
        return found or make_vault(sql, self.keys[owner].public_key, own=True)[0]
