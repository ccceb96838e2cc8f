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

# A node has a row in `devices` too, without a PSK. docs/reference/database.md says what the columns hold.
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

# A new column has no name that another table has: that would make users' joins ambiguous.
_SERVICE = (
    "ALTER TABLE readings ADD COLUMN rssi REAL",
    "ALTER TABLE readings ADD COLUMN snr REAL",
    "CREATE INDEX readings_by_device ON readings (device, time)",
    "CREATE TABLE cursors (outlet TEXT PRIMARY KEY, reading INTEGER NOT NULL) WITHOUT ROWID",
    """CREATE TABLE downlinks (device INTEGER NOT NULL, time REAL NOT NULL, subject INTEGER NOT NULL,
        withheld INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX downlinks_by_device ON downlinks (device, time)",
    "CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT)",
    # Values, silence and Home Assistant. Device 0 stands for the whole fleet.
    "CREATE TABLE decoders (device INTEGER PRIMARY KEY, spec TEXT NOT NULL)",
    "CREATE TABLE silence_limits (device INTEGER PRIMARY KEY, seconds REAL NOT NULL)",
    "CREATE TABLE discovered (device INTEGER PRIMARY KEY, config TEXT NOT NULL)",
    "CREATE INDEX nodes_by_heard ON nodes (heard) WHERE copy_of_revoked IS NULL",
    "CREATE INDEX cloned_nodes ON nodes (cloned) WHERE cloned IS NOT NULL",
    # The first link
    "ALTER TABLE devices ADD COLUMN last_contact REAL",
    "ALTER TABLE devices ADD COLUMN skipped_sessions INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE devices ADD COLUMN clone_seen REAL",
    """UPDATE devices SET (last_contact, skipped_sessions) =
        (SELECT max(heard), max(session) - min(session) + 1 - count(*) FROM sessions WHERE device = id)
        WHERE id IN (SELECT device FROM sessions)""",
    "CREATE INDEX devices_by_contact ON devices (last_contact) WHERE psk IS NOT NULL",
    "CREATE INDEX cloned_devices ON devices (clone_seen) WHERE clone_seen IS NOT NULL",
    "ALTER TABLE sessions ADD COLUMN tag_marks BLOB NOT NULL DEFAULT x''",
    """CREATE TABLE starts (device INTEGER NOT NULL, session INTEGER NOT NULL, needed INTEGER NOT NULL,
        positions BLOB NOT NULL, lengths BLOB NOT NULL, data BLOB NOT NULL, UNIQUE (device, session))""",
    """CREATE TABLE waiting (id INTEGER PRIMARY KEY, device INTEGER NOT NULL, session INTEGER NOT NULL,
        time REAL NOT NULL, rssi REAL, snr REAL, counted INTEGER NOT NULL DEFAULT 0, frame BLOB NOT NULL)""",
    "CREATE INDEX waiting_by_device ON waiting (device, session)",
    "CREATE TABLE waiting_total (readings INTEGER NOT NULL, bytes INTEGER NOT NULL)",
    "INSERT INTO waiting_total VALUES (0, 0)",
    """CREATE TRIGGER waiting_grows AFTER INSERT ON waiting BEGIN
        UPDATE waiting_total SET readings = readings + 1, bytes = bytes + length(new.frame); END""",
    """CREATE TRIGGER waiting_shrinks AFTER DELETE ON waiting BEGIN
        UPDATE waiting_total SET readings = readings - 1, bytes = bytes - length(old.frame); END""",
)

# MIGRATIONS[n] takes a database from version n to n + 1. An empty file has version 0.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST_LINK, _NODE_LINK, _SERVICE)
VERSION = len(MIGRATIONS)
