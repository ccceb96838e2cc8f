"""Nodes, as one transaction of the gateway reads and changes them. Between transactions none is in memory."""

import functools
import sqlite3
from dataclasses import dataclass

from .._frames import Cause
from .sessions import Secrets
from .vaults import Vault, VaultKeys, drop_if_empty
from .window import Window


@dataclass(slots=True)
class Account:
    """A node that is accepted."""

    id: int
    name: str | None
    vault: Vault
    secrets: Secrets
    window: Window
    stored: int
    has_commands: bool
    heard: float | None = None  # set by an authentic frame that is new, and only then is it written back


class Accounts:
    def __init__(self, sql: sqlite3.Connection, keys: VaultKeys) -> None:
        self._sql = sql
        self._keys = keys
        self._loaded: dict[int, Account | Cause] = {}
        self.own_vault = functools.cache(functools.partial(keys.own, sql))

    def get(self, device: int) -> Account | Cause:
        node = self._loaded.get(device)
        if node is None:
            node = self._loaded[device] = self._load(device)
        return node

    def admit(self, device: int) -> Account | Cause:
        """A node that this transaction has added, even if a frame has named its id before."""
        self._loaded.pop(device, None)
        return self.get(device)

    def _load(self, device: int) -> Account | Cause:
        row = self._sql.execute(
            "SELECT name, revoked, vault, secrets, stored, has_commands, highest, awake, lost, steps, jumps,"
            " marks, firsts FROM nodes JOIN devices USING (id) WHERE id = ?",
            (device,),
        ).fetchone()
        if row is None:
            return Cause.UNKNOWN_DEVICE
        name, revoked, vault_id, wrapped, stored, has_commands = row[:6]
        if revoked is not None:
            return Cause.REVOKED_DEVICE
        if (vault := self._keys.open(self._sql, vault_id)) is None:
            return Cause.NO_KEY
        if (secrets := Secrets.unwrap(vault.key, wrapped)) is None:
            return Cause.DAMAGED_RECORD
        return Account(device, name, vault, secrets, Window(*row[6:]), stored, has_commands)

    def write_back(self) -> None:
        rows, moves, left = [], [], set()
        for device in sorted(self._loaded):  # in the table's order
            node = self._loaded[device]
            if isinstance(node, Cause) or node.heard is None:
                continue
            vault, w = self.own_vault(node.vault.owner), node.window
            if vault.id != node.vault.id:
                moves.append((vault.id, device))
                left.add(node.vault.id)
            window = (w.highest, w.awake, w.lost, w.steps, w.jumps, w.marks, w.firsts)
            rows.append((node.secrets.wrap(vault.key), node.stored, node.heard, *window, device))
        self._sql.executemany(
            "UPDATE nodes SET secrets = ?, stored = ?, heard = max(coalesce(heard, 0), ?),"
            " highest = ?, awake = ?, lost = ?, steps = ?, jumps = ?, marks = ?, firsts = ? WHERE id = ?",
            rows,
        )
        self._sql.executemany("UPDATE nodes SET vault = ? WHERE id = ?", moves)
        drop_if_empty(self._sql, left)
