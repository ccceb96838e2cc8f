"""Joins: they wait for the operator's approval, and then become nodes. Anyone can announce one."""

import re
import sqlite3

from ... import InputError
from . import crypto
from .registry import insert_node

DEFAULT_MAX_JOINS = 4096
MAX_FOR_A_HANDLE = 4

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES = str.maketrans("OIL", "011")


def digest_of(root: bytes) -> bytes:
    """What a join is remembered by. A handle would not do, as a stranger can announce under it too."""
    return crypto.derive(root, crypto.CODE)


def code_of(digest: bytes) -> str:
    bits = int.from_bytes(digest[:5], "big")
    digits = "".join(_DIGITS[bits >> shift & 31] for shift in range(35, -1, -5))
    return f"{digits[:4]}-{digits[4:]}"


def typed_code(text: str) -> str:
    """A code as people copy it: in either case, with or without its hyphen, and with O for 0."""
    digits = re.sub(r"[\s\u2010-\u2015-]", "", text).upper().translate(_LOOK_ALIKES)
    if not re.fullmatch(f"[{_DIGITS}]{{8}}", digits):
        raise InputError("a join's code has 8 letters and digits, as in 7K2M-X09Q")
    return f"{digits[:4]}-{digits[4:]}"


def are_permitted(sql: sqlite3.Connection, now: float) -> bool:
    return sql.execute("SELECT 1 FROM permit WHERE until > ?", (now,)).fetchone() is not None


def admit(sql: sqlite3.Connection, digest: bytes, name: str | None, now: float) -> int:
    """Make a node of a join that waits, and return its id. The join's row stays, for good."""
    query = "SELECT kem, kdf, key, vault, secrets FROM joins WHERE digest = ?"
    kem, kdf, key, vault, secrets = sql.execute(query, (digest,)).fetchone()
    device = insert_node(sql, name, kem, kdf, now, vault, lambda _: secrets)
    sql.execute("UPDATE nodes SET firmware_key = ? WHERE id = ?", (key, device))
    sql.execute(
        "UPDATE joins SET device = ?, vault = NULL, secrets = NULL WHERE digest = ?", (device, digest)
    )
    return device


def trim(sql: sqlite3.Connection, limit: int) -> int:
    """Keep at most `limit` joins that are being collected, and as many that wait. Returns how many went.

    Of the half that was heard longest ago, those with the fewest pieces go: junk has one. Among equals the
    oldest stay, so that a crowd beyond the limit joins in waves, instead of each pushing out another.
    """
    dropped = 0
    for table, progress in (("announcements", "count"), ("joins", "0")):
        (held,) = sql.execute(f"SELECT count(*) FROM {table} WHERE device IS NULL").fetchone()
        if held > limit:
            excess = held - (limit - limit // 8)  # with room to spare, so that this is rare
            dropped += sql.execute(
                f"""DELETE FROM {table} WHERE rowid IN (SELECT place FROM (
                    SELECT rowid AS place, {progress} AS progress, heard FROM {table} WHERE device IS NULL
                    ORDER BY heard, rowid LIMIT ?) ORDER BY progress, heard DESC, place DESC LIMIT ?)""",
                (held - limit // 2, excess),
            ).rowcount
    return dropped
