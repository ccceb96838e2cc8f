"""Nodes, as one transaction of the gateway reads and changes them. Between transactions none is in memory."""

import functools
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .._frames import Cause
from .sessions import Secrets
from .vaults import Vault, VaultKeys, drop_if_empty
from .window import Window

_SELECT = """SELECT id, copy_of_name, copy_of_revoked, vault, secrets, stored, has_commands,
    highest, awake, lost, steps, jumps, marks, firsts FROM nodes WHERE id"""
_IDS_TO_A_QUERY = 500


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
            row = self._sql.execute(f"{_SELECT} = ?", (device,)).fetchone()
            node = self._loaded[device] = Cause.UNKNOWN_DEVICE if row is None else self._account(row)
        return node

    def load_all(self, devices: Iterable[int]) -> None:
        """Quicker than one by one, and before any: few queries, which walk the table in its order."""
        ids = sorted(devices)
        self._loaded = dict.fromkeys(ids, Cause.UNKNOWN_DEVICE)
        for start in range(0, len(ids), _IDS_TO_A_QUERY):
            some = ids[start : start + _IDS_TO_A_QUERY]
            for row in self._sql.execute(f"{_SELECT} IN ({'?,' * (len(some) - 1)}?)", some).fetchall():
                self._loaded[row[0]] = self._account(row)

    def admit(self, device: int) -> Account | Cause:
        """A node that this transaction has added, even if a frame has named its id before."""
        self._loaded.pop(device, None)
        return self.get(device)

    def _account(self, row: tuple[Any, ...]) -> Account | Cause:
        device, name, revoked, vault_id, wrapped, stored, has_commands = row[:7]
        if revoked is not None:
            return Cause.REVOKED_DEVICE
        if (vault := self._keys.open(self._sql, vault_id)) is None:
            return Cause.NO_KEY
        if (secrets := Secrets.unwrap(vault.key, wrapped)) is None:
            return Cause.DAMAGED_RECORD
        return Account(device, name, vault, secrets, Window(*row[7:]), stored, has_commands)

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
