"""How the devices of both links are doing. The report, the page, the metrics and Home Assistant all ask here.

Each group of devices is a range of an index, so the first few cost the same in a fleet of any size.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ._database import Database
from ._settings import FLEET, SILENCE_LIMITS

DEFAULT_SILENCE_LIMIT = 25 * 3600.0  # a daily report may be an hour late

GROUPS = ("cloned", "silent", "unheard", "active")  # by need of attention; the revoked are in none

# For each link: its table, what marks an accepted device there, and the times of its contact and its alarm.
_LINKS = (
    ("nodes", "copy_of_revoked IS NULL", "heard", "cloned"),
    ("devices", "psk IS NOT NULL", "last_contact", "clone_seen"),
)

_SELECT = f"""
    SELECT id, name, kem, kdf, created, revoked, coalesce(heard, last_contact),
        coalesce(cloned, clone_seen), nodes.id IS NOT NULL,
        coalesce(nodes.stored,
            past_stored + (SELECT coalesce(sum(stored), 0) FROM sessions WHERE device = devices.id)),
        coalesce(lost, past_sent - past_stored
            + (SELECT coalesce(sum(highest + 1 - stored), 0) FROM sessions WHERE device = devices.id)),
        skipped_sessions,
        coalesce((SELECT seconds FROM silence_limits WHERE device = devices.id),
            (SELECT seconds FROM silence_limits WHERE device = {FLEET}), {DEFAULT_SILENCE_LIMIT})
    FROM devices LEFT JOIN nodes USING (id)"""


class Standing(NamedTuple):
    id: int
    name: str | None
    kem: str
    kdf: str
    created: float
    revoked: float | None
    heard: float | None
    cloned: float | None
    is_node: bool
    stored: int
    lost: int
    skipped_sessions: int
    silence_limit: float  # seconds

    def silence(self, now: float) -> float:
        """Seconds since it was last heard, or else since it was added."""
        return now - (self.created if self.heard is None else self.heard)

    def is_silent(self, now: float) -> bool:
        return self.revoked is None and self.silence(now) > self.silence_limit

    def state(self, now: float) -> str:
        """One of GROUPS, or "revoked"."""
        if self.revoked is not None:
            return "revoked"
        if self.cloned is not None:
            return "cloned"
        if self.heard is None:
            return "unheard"
        return "silent" if self.is_silent(now) else "active"


def standing_of(database: Database, device: int) -> Standing | None:
    return next(map(Standing._make, database.rows(f"{_SELECT} WHERE id = ?", device)), None)


def accepted(database: Database) -> Iterator[Standing]:
    """All but the revoked, by id."""
    query = f"{_SELECT} WHERE revoked IS NULL AND id > ? ORDER BY id LIMIT ?"
    return map(Standing._make, database.pages(query, 0))


def search(database: Database, text: str, limit: int) -> list[int]:
    """The ids of devices that have `text` in their name or id."""
    query = "SELECT id FROM devices WHERE instr(lower(name), lower(?)) OR instr(id, ?) ORDER BY id LIMIT ?"
    return [device for (device,) in database.rows(query, text, text, limit)]


def _members(group: str) -> str:
    """A query for the `id` and `heard` of a group. Its parameters are :now and the fleet's :limit."""
    if group == "revoked":
        return "SELECT id, revoked AS heard FROM devices WHERE revoked IS NOT NULL"
    parts = []
    for table, is_accepted, heard, alarm in _LINKS:
        select, calm = f"SELECT id, {heard} AS heard FROM {table}", f"{is_accepted} AND {alarm} IS NULL"
        if group == "cloned":
            parts.append(
                f"SELECT id, {alarm} AS heard FROM {table} WHERE {alarm} IS NOT NULL AND {is_accepted}"
            )
        elif group == "unheard":
            parts.append(f"{select} WHERE {calm} AND {heard} IS NULL")
        else:
            beside = "<" if group == "silent" else ">="
            parts += [
                f"{select} WHERE {calm} AND {heard} {beside} :now - :limit"
                " AND NOT EXISTS (SELECT 1 FROM silence_limits WHERE device = id)",
                f"SELECT id, {heard} FROM silence_limits CROSS JOIN {table} ON device = id"
                f" WHERE {calm} AND {heard} {beside} :now - seconds",
            ]
    return " UNION ALL ".join(parts)


def _ask(database: Database, query: str, now: float, most: int) -> list[int]:
    limit = SILENCE_LIMITS.of(database, FLEET) or DEFAULT_SILENCE_LIMIT
    with database.named_errors():
        return [row[0] for row in database.sql.execute(query, {"now": now, "limit": limit, "most": most})]


def members(database: Database, group: str, now: float, most: int) -> list[int]:
    """Its first ids. The latest come first: a device that has just fallen silent is the news."""
    return _ask(database, f"{_members(group)} ORDER BY heard DESC LIMIT :most", now, most)


def count(database: Database, group: str, now: float, most: int = -1) -> int:
    return _ask(database, f"SELECT count(*) FROM ({_members(group)} LIMIT :most)", now, most)[0]


def by_attention(database: Database, now: float, most: int) -> list[int]:
    """The first ids of all GROUPS in turn."""
    found: list[int] = []
    for group in GROUPS:
        found += members(database, group, now, most - len(found))
    return list(dict.fromkeys(found))  # a device may change its group between two queries
