"""The fleet's database as a file, and the identities that it hands out."""

import contextlib
import dataclasses
import os
import sqlite3

import pytest
from link.rig import sent

from wattle import InputError
from wattle.link import Fleet, StorageError


def test_an_empty_file_or_a_dangling_link_becomes_a_private_database_but_only_on_request(rig):
    empty, dangling = rig.folder / "empty.db", rig.folder / "dangling.db"
    empty.touch(0o644)
    dangling.symlink_to("target.db")
    with pytest.raises(StorageError, match="not a Wattle database"):
        Fleet(empty, create=False)
    assert empty.read_bytes() == b""
    with Fleet(empty) as first, Fleet(dangling) as second:
        first.add(rig.key.public_key)
        second.add(rig.key.public_key)
        files = [*rig.folder.glob("empty.db*"), *rig.folder.glob("target.db*")]
        assert [path.stat().st_mode & 0o777 for path in files] == [0o600] * 6


def test_other_files_are_refused_and_left_as_they_were(rig):
    text, foreign, future = (rig.folder / name for name in ("notes.txt", "foreign.db", "future.db"))
    text.write_text("not a database, but long enough to look like one" * 10)
    Fleet(future).close()
    for path, change in ((foreign, "CREATE TABLE other (x)"), (future, "PRAGMA user_version = 99")):
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.execute(change)
    for path, cause in ((text, "not a database"), (foreign, "not a Wattle database"), (future, "version 99")):
        before = path.read_bytes()
        with pytest.raises(StorageError, match=cause):
            Fleet(path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"x", b"\n", b"\0", b"S", b"xy", bytes(4096), b"SQLite format 3\0"])
def test_a_short_or_blank_file_is_not_taken_for_a_new_database(tmp_path, content):
    path = tmp_path / "notes"
    path.write_bytes(content)
    path.chmod(0o644)
    with pytest.raises(StorageError, match="not a"):
        Fleet(path)
    assert (path.read_bytes(), path.stat().st_mode & 0o777, [*tmp_path.iterdir()]) == (content, 0o644, [path])


@pytest.mark.parametrize("change", ["PRAGMA user_version = 7", "PRAGMA journal_mode = WAL"])
def test_another_programs_database_is_refused_even_without_tables(tmp_path, change):
    path = tmp_path / "other.db"
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute(change)
    before = path.read_bytes()
    with pytest.raises(StorageError, match="not a Wattle database"):
        Fleet(path)
    assert path.read_bytes() == before


def test_what_is_no_regular_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe", 0o644)
    for path in (tmp_path / "pipe", tmp_path):
        with pytest.raises(StorageError, match="not a regular file"):
            Fleet(path)
    assert (tmp_path / "pipe").stat().st_mode & 0o777 == 0o644


def test_ids_of_readings_rise_even_after_old_ones_are_deleted(rig):
    sensor = rig.sensor()
    frames = sent(sensor, b"a", b"b")
    rig.gateway.receive(frames)
    rig.fleet._database.rows("DELETE FROM readings")
    assert [reading.id for reading in rig.gateway.receive(frames + sent(sensor, b"c"))] == [3]


def test_a_bad_argument_is_an_input_error(rig):
    (identity,) = rig.fleet.add(rig.key.public_key)
    for cause, call in [
        ("2 to 255 records", lambda: identity.store(256)),
        ("an id of 1 to", lambda: dataclasses.replace(identity, id=0).store()),
        ("32 bytes each", lambda: dataclasses.replace(identity, seed=b"short").store()),
        ("within 64 KB", lambda: identity.intel_hex(address=-1)),
        ("valid Unicode", lambda: rig.fleet.add(rig.key.public_key, name="\udcff")),
        ("unknown KDF", lambda: rig.fleet.add(rig.key.public_key, kdf="md5")),
        ("no device has the id 0", lambda: rig.fleet.revoke([0])),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
