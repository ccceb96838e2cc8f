"""The database's tables, as numbered migrations. A released one is never changed: add the next.

Users query these tables, so none of them and none of their columns goes away, and a new column has a default.
"""

APPLICATION_ID = 0x5741544C  # "WATL"

_FIRST_LINK = (
    """CREATE TABLE devices (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, kem TEXT NOT NULL,
        kdf TEXT NOT NULL, psk BLOB, created REAL NOT NULL, revoked REAL,
        past_sent INTEGER NOT NULL DEFAULT 0, past_stored INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE sessions (device INTEGER, session INTEGER, highest INTEGER NOT NULL, seen BLOB NOT NULL,
        stored INTEGER NOT NULL, heard REAL NOT NULL, PRIMARY KEY (device, session)) WITHOUT ROWID""",
    "CREATE TABLE encs (device INTEGER, session INTEGER, enc BLOB NOT NULL, PRIMARY KEY (device, session))",
    """CREATE TABLE readings (id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL,
        device INTEGER NOT NULL, session INTEGER NOT NULL, sequence INTEGER NOT NULL, data BLOB NOT NULL)""",
    "CREATE TABLE refusals (cause TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
)

# MIGRATIONS[n] takes a database from version n to n + 1. An empty file has version 0.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST_LINK,)
VERSION = len(MIGRATIONS)
