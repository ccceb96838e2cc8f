"""Adding nodes, erasing their secrets, and moving those to another key. In the caller's transaction."""

import secrets
import sqlite3
from collections.abc import Callable, Sequence

from ... import Error, PublicKey
from .._frames import MAX_ID
from .._schema import LAST_FIRST_LINK_ID
from . import commands, crypto
from .identity import NewNode, new_node
from .sessions import Secrets
from .vaults import VaultKeys, drop_if_empty, make_vault

LOWEST_ID = 1 << 20  # those below are left to the first link
MOST_NODES = MAX_ID - LOWEST_ID

_TRIES = 1000


def insert_node(
    sql: sqlite3.Connection,
    name: str | None,
    kem: str,
    kdf: str,
    now: float,
    vault: int,
    secrets_for: Callable[[int], bytes],
) -> int:
    """Returns its id, which is random, so that a restored database gives none out twice."""
    (last,) = sql.execute(LAST_FIRST_LINK_ID).fetchone()
    lowest = max(LOWEST_ID, last + 1)
    for _ in range(_TRIES if lowest < MAX_ID else 0):
        device = lowest + secrets.randbelow(MAX_ID - lowest)
        if sql.execute(
            "INSERT OR IGNORE INTO devices (id, name, kem, kdf, created) VALUES (?, ?, ?, ?, ?)",
            (device, name, kem, kdf, now),
        ).rowcount:
            # The first link counts on from where it was.
            sql.execute("UPDATE sqlite_sequence SET seq = ? WHERE name = 'devices'", (last,))
            sql.execute(
                "INSERT INTO nodes (id, copy_of_name, vault, secrets) VALUES (?, ?, ?, ?)",
                (device, name, vault, secrets_for(device)),
            )
            return device
    raise Error("the database has no ids left for nodes")


def provision(
    sql: sqlite3.Connection, key: PublicKey, names: Sequence[str | None], now: float
) -> list[NewNode]:
    """One encapsulation serves them all: each root is an export of it."""
    vault, sender = make_vault(sql, key)
    nodes = []

    def secrets_for(device: int) -> bytes:
        root = sender.export(b"root" + device.to_bytes(3, "big"), crypto.KEY_BYTES)
        nodes.append(new_node(device, root))
        return Secrets.first(root).wrap(vault.key)

    for name in names:
        insert_node(sql, name, key.set_name, "shake256", now, vault.id, secrets_for)
    drop_if_empty(sql, [vault.id])
    return nodes


def erase(sql: sqlite3.Connection, device: int, now: float) -> None:
    """For a device that is revoked. It need not be a node."""
    vaults = sql.execute("SELECT vault FROM nodes WHERE id = ?", (device,)).fetchall()
    sql.execute("UPDATE nodes SET vault = NULL, secrets = NULL, confirming = 0 WHERE id = ?", (device,))
    sql.execute("DELETE FROM announcements WHERE device = ?", (device,))
    commands.cancel(sql, device, now)
    drop_if_empty(sql, (vault for (vault,) in vaults))


def rewrap_some(sql: sqlite3.Connection, keys: VaultKeys, old: str, new: str, limit: int) -> tuple[int, bool]:
    """Move secrets from the key `old` to `new`. Returns how many nodes' moved, and whether that was all."""
    target, moved = keys.own(sql, new), {}
    for table in ("nodes", "joins"):
        rows = sql.execute(
            f"SELECT rowid, vault, secrets FROM {table} WHERE vault IN (SELECT id FROM vaults WHERE key = ?)"
            " LIMIT ?",
            (old, limit),
        ).fetchall()
        for row, vault_id, wrapped in rows:
            vault = keys.open(sql, vault_id)
            if vault is None or (text := crypto.unwrap(vault.key, wrapped)) is None:
                which = f"node {row}; revoke it, and try again" if table == "nodes" else "a join"
                raise Error(f"the database has a damaged record of {which}")
            change = f"UPDATE {table} SET vault = ?, secrets = ? WHERE rowid = ?"
            sql.execute(change, (target.id, crypto.wrap(target.key, text), row))
        drop_if_empty(sql, {vault_id for _, vault_id, _ in rows})
        moved[table] = len(rows)
    if finished := max(moved.values()) < limit:
        sql.execute("DELETE FROM vaults WHERE key = ?", (old,))
    return moved["nodes"], finished
