"""The database's tables, as numbered migrations. A released one is never changed: add the next.

Users query these tables, so none of them and none of their columns goes away, and a new column has a default.
"""

APPLICATION_ID = 0x5741544C  # "WATL"
LAST_FIRST_LINK_ID = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'devices'"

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

# A node has a row in `devices` too, without a PSK. docs/gateway.md says what the columns hold.
_NODE_LINK = (
    """CREATE TABLE vaults (id INTEGER PRIMARY KEY, key TEXT NOT NULL, own INTEGER NOT NULL,
        enc BLOB NOT NULL)""",
    "CREATE INDEX vaults_by_key ON vaults (key, own)",
    """CREATE TABLE nodes (id INTEGER PRIMARY KEY, vault INTEGER, secrets BLOB, firmware_key TEXT,
        copy_of_name TEXT, copy_of_revoked REAL,
        heard REAL, stored INTEGER NOT NULL DEFAULT 0, lost INTEGER NOT NULL DEFAULT 0,
        renewed REAL, confirming INTEGER NOT NULL DEFAULT 0, cloned REAL,
        command INTEGER NOT NULL DEFAULT 0, has_commands INTEGER NOT NULL DEFAULT 0,
        highest INTEGER NOT NULL DEFAULT 0, awake INTEGER NOT NULL DEFAULT 0,
        steps BLOB NOT NULL DEFAULT x'', jumps BLOB NOT NULL DEFAULT x'',
        marks BLOB NOT NULL DEFAULT x'', firsts BLOB NOT NULL DEFAULT x'')""",
    # With the copies a frame reads one page, not two: in a large fleet, each is a miss of every cache.
    """CREATE TRIGGER copy_to_nodes AFTER UPDATE OF name, revoked ON devices BEGIN
        UPDATE nodes SET copy_of_name = new.name, copy_of_revoked = new.revoked WHERE id = new.id; END""",
    "CREATE INDEX nodes_by_vault ON nodes (vault)",
    """CREATE TABLE commands (id INTEGER PRIMARY KEY AUTOINCREMENT, device INTEGER NOT NULL,
        number INTEGER NOT NULL, data BLOB NOT NULL, state TEXT NOT NULL, queued REAL NOT NULL,
        expires REAL, sent REAL, done REAL, UNIQUE (device, number))""",
    "CREATE INDEX open_commands ON commands (device, number) WHERE state IN ('queued', 'sent')",
    """CREATE TABLE announcements (address BLOB NOT NULL, frame_bytes INTEGER NOT NULL, device INTEGER,
        count INTEGER NOT NULL, needed INTEGER NOT NULL, heard REAL NOT NULL, pieces BLOB NOT NULL,
        UNIQUE (address, frame_bytes))""",
    "CREATE INDEX announcements_by_device ON announcements (device)",
    """CREATE TABLE joins (digest BLOB NOT NULL UNIQUE, address BLOB NOT NULL, code TEXT NOT NULL,
        kem TEXT NOT NULL, kdf TEXT NOT NULL, key TEXT NOT NULL, vault INTEGER, secrets BLOB,
        heard REAL NOT NULL, device INTEGER)""",
    "CREATE INDEX joins_by_address ON joins (address)",
    "CREATE INDEX joins_by_code ON joins (code)",
    "CREATE INDEX joins_by_device ON joins (device)",
    "CREATE INDEX joins_by_vault ON joins (vault) WHERE vault IS NOT NULL",
    "CREATE TABLE permit (until REAL NOT NULL)",
)

# MIGRATIONS[n] takes a database from version n to n + 1. An empty file has version 0.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST_LINK, _NODE_LINK)
VERSION = len(MIGRATIONS)
