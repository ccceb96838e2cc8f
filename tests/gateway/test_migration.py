"""A released database becomes the current one, whole or not at all."""

import contextlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest
from link.rig import data_of

import lab
from lab.node import HostNode
from wattle import PrivateKey
from wattle.link import Fleet, Gateway, SlipDecoder, StorageError, _lines, _schema

SAMPLES = lab.ROOT / "tests" / "link" / "samples"

# Opens a database, and is killed as SQLite begins the statement of that number.
KILLED = """
import itertools, os, signal, sys
from wattle.link import Fleet, _database

def connect(path, connect=_database._connect, count=itertools.count()):
    sql = connect(path)
    sql.set_trace_callback(lambda _: next(count) == last and os.kill(os.getpid(), signal.SIGKILL))
    return sql

_database._connect, _database._CACHE_KIB = connect, 1  # so that half a transaction reaches the disk
for last in itertools.count():
    if (child := os.fork()) == 0:
        Fleet(sys.argv[1]).close()
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    if not sys.stdin.readline():
        break
"""


@pytest.fixture
def released(package, tmp_path):
    return shutil.copy(SAMPLES / "fleet.db", tmp_path)


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return db.execute("PRAGMA user_version").fetchone()[0], set(db.iterdump())


def tables(path, like=None):
    """Each table's columns and rows: all, or those that `like` has."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        names = like or [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        found = {}
        for name in names:
            columns = db.execute(f"PRAGMA table_info({name})").fetchall()[: like and len(like[name][0])]
            found[name] = columns, [row[: len(columns)] for row in db.execute(f"SELECT * FROM {name}")]
        return found


def test_every_table_and_row_stays_and_its_devices_carry_on_beside_a_node(released):
    key = PrivateKey.load(lab.ROOT / "tests" / "package" / "samples" / "mlkem768.key")
    version, before = contents(released)[0], tables(released)
    Fleet(released).close()
    assert (version, contents(released)[0]) == (1, _schema.VERSION)
    assert tables(released, before) == before
    with Fleet(released) as fleet:
        node = HostNode(key.public_key)
        node.provision(fleet.add_node(key.public_key).identity)
        frames = [node.seal(b"node"), *SlipDecoder().feed((SAMPLES / "frames.slip").read_bytes())]
        assert data_of(Gateway(fleet, key).receive(frames)) == [b"node", b"late", b"next session"]
        assert fleet.add(key.public_key)[0].id == 4


def test_killed_at_any_statement_it_leaves_the_old_version_or_the_new(released, tmp_path):
    old, whole = contents(released), shutil.copy(released, tmp_path / "whole.db")
    Fleet(whole).close()
    new, left = contents(whole), []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", KILLED, released], **pipes) as opener:
        while (status := int(opener.stdout.readline())) == -signal.SIGKILL:
            left.append([old, new].index(contents(released)))
            Fleet(released).close()
            assert contents(released) == new
            shutil.copy(SAMPLES / "fleet.db", released)
            opener.stdin.write(b"\n")
    assert (
        status == 0 and left == sorted(left) and left.count(0) > len(_schema.MIGRATIONS[1]) and left[-1] == 1
    )


def test_a_read_only_backup_of_the_old_version_is_read_and_left_alone(released, monkeypatch):
    before = contents(released)
    monkeypatch.setattr(os, "access", lambda *_: False)  # a file's mode would not stop root
    with Fleet(released, create=False) as fleet:
        assert (len(list(fleet.devices())), len(list(fleet.readings())), list(fleet.nodes())) == (3, 3, [])
        with pytest.raises(StorageError, match="readonly"):
            fleet.revoke([1])
    assert contents(released) == before


def test_the_frozen_sample_of_version_3_keeps_its_starts_its_waiting_readings_and_its_marks(
    package, tmp_path
):
    samples = lab.ROOT / "tests" / "gateway" / "samples" / "version-3"
    key = PrivateKey.load(lab.ROOT / "tests" / "package" / "samples" / "mlkem768.key")
    with Fleet(shutil.copy(samples / "fleet.db", tmp_path)) as fleet:
        assert [(each.fragments, each.fragments_needed, each.waiting) for each in fleet.health()] == [
            (5, 6, 1),
            (None, None, 0),
        ]
        gateway = Gateway(fleet, key)
        gateway.receive(SlipDecoder().feed((samples / "frames.slip").read_bytes()))
        (line,) = map(json.loads, _lines.json_lines(fleet._database, _lines.entries(fleet._database, 1)))
        assert (line["time"], line["rssi"], [*line["values"].values()]) == (
            "2026-05-28T20:26:40.000Z",
            -90,
            ["waited"],
        )
        assert (gateway.cloned, fleet._database.rows("SELECT * FROM cursors")) == (
            {2},
            [("localhost:1883/wattle", 1)],
        )
