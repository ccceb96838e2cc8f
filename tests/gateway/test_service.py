"""The service under stress: nothing holds up storing or a stop, and whatever is dropped is counted."""

import base64
import fcntl
import io
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest
from gateway.running import another_program, running, stored, until
from gateway.test_node_command_line import frames_from
from link.rig import PATIENCE, data_of, next_line, next_reading, sent, slip
from link.test_commands import GATEWAY, lines, serial_port
from link.test_gateway import counted

import lab
from wattle import PrivateKey, _system
from wattle.link import Arrival, Fleet, _database
from wattle.link._service import printer, store
from wattle.link._service.splitter import Splitter
from wattle.link.service import Printer, SerialChannel, Service, StreamChannel, UdpChannel

LOCK = "BEGIN IMMEDIATE"
QUERY = ("BEGIN", "SELECT * FROM devices")
SAMPLES = lab.ROOT / "tests" / "gateway" / "samples"
TIOCGEXCL = 0x80045440


@pytest.fixture(autouse=True)
def warnings_are_errors(monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error")


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.settimeout(PATIENCE)
        yield udp


def loopback():
    return UdpChannel("127.0.0.1", 0)


def address_of(gateway):
    host, port = next_line(gateway.stderr).split()[-1].split(":")
    return host, int(port)


def readings_of(node, count):
    return [node.seal(data) for data in counted(count)]


def on_disk(field):
    """Through another process: closing the database's file here would drop this one's locks."""
    return subprocess.check_output(["cat", *field.folder.glob("fleet.db*")])


def run_on(field, data, since=None, key=None):
    """Through a stream to its end: what is printed, and the notices."""
    output, log = io.BytesIO(), []
    parts = [StreamChannel(io.BytesIO(data)), Printer(output, since)]
    Service(field.database, [key or field.key], parts, notify=log.append).run()
    return lines(output.getvalue()), log


def test_several_channels_in_one_process_each_carry_their_own_replies(field, udp):
    near, far, piped, sensor = field.node(), field.node(), field.node(), field.sensor()
    for node in (near, far, piped):
        field.fleet.send(node.id, b"for %d" % node.id)
    with serial_port(field.folder / "tty") as board:
        gateway = field.spawn(*GATEWAY, "--udp", "0", "--udp", "0", "--serial", "tty", "--stdin")
        said = sorted(next_line(gateway.stderr).split()[-1].split(":") for _ in range(3))
        first, second = ((host, int(port)) for host, port in said[:2])
        *enc, reading = sent(sensor, b"first")
        gateway.stdin.write(slip([piped.seal(b"piped"), reading]))
        gateway.stdin.close()
        os.write(board, slip([*enc[:20], near.seal(b"near")]))
        for frame in enc[20:]:
            udp.sendto(frame, first)
        udp.sendto(far.seal(b"far"), second)
        reply, sender = udp.recvfrom(999)
        assert (far.open(reply), sender) == (b"for %d" % far.id, second)
        assert near.open(next(frames_from(board))) == b"for %d" % near.id
        assert {next_reading(gateway)["text"] for _ in range(4)} == {"near", "far", "piped", "first"}
    assert field.states(piped) == ["queued"]


def test_sigterm_is_a_clean_stop_that_loses_nothing_that_had_arrived(field, udp):
    *enc, early, late = sent(field.sensor(), b"early", b"late")
    gateway = field.spawn(*GATEWAY, "--udp", "0")
    address = address_of(gateway)
    for frame in (b"junk", *enc[1:], early):
        udp.sendto(frame, address)
    gateway.terminate()
    assert (gateway.wait(PATIENCE), gateway.stderr.read()) == (0, b"")
    assert [line["text"] for line in run_on(field, slip([enc[0], late]))[0]] == ["early", "late"]
    assert field.fleet.refusals() == {"malformed": 1}


@pytest.mark.parametrize("stop", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.wide)])
def test_a_consumer_that_stops_reading_holds_up_neither_storing_nor_a_stop(field, stop):
    frames = readings_of(field.node(), 1500)
    gateway = field.spawn(*GATEWAY)
    gateway.stdin.write(slip(frames))
    assert stored(field, 1500) == counted(1500)
    gateway.send_signal(stop)
    assert gateway.wait(PATIENCE) == 0
    printed = lines(gateway.stdout.read())
    assert 0 < len(printed) < 1500
    assert f"`wattle gateway --since {printed[-1]['id']}`" in gateway.stderr.read().decode()


def test_nor_does_a_log_that_nobody_reads(field):
    full, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    gateway, node = field.spawn(*GATEWAY, stderr=writer), field.node()
    for data in counted(2):
        gateway.stdin.write(slip([b"\x1c\0\0\0\0", node.seal(data)]))
        assert next_reading(gateway)["text"] == data.decode()
    gateway.terminate()
    assert gateway.wait(PATIENCE) == 0
    os.close(full)
    os.close(writer)


def test_it_listens_before_the_backlog_and_a_slow_consumer_gets_all_of_its_own_in_order(
    field, udp, monkeypatch
):
    monkeypatch.setattr(printer, "_STALL_SECONDS", 0)
    node, (reader, writer) = field.node(), os.pipe()
    field.hear(*readings_of(node, 1200))
    with (
        open(reader, "rb") as consumer,
        open(writer, "wb", buffering=0) as output,
        running(field, loopback(), Printer(output, since=100)) as log,
    ):
        printed = [consumer.readline()]
        for count, data in enumerate((b"ours", b"another gateway's", b"deleted", b"ours again"), 1201):
            if b"another" in data:
                field.hear(node.seal(data))
            else:
                udp.sendto(node.seal(data), log.udp_address())
            stored(field, count)
        log.wait_for("nothing reads the output")
        field.rows("DELETE FROM readings WHERE id = 1203")
        printed += [consumer.readline() for _ in range(1101)]
    assert [json.loads(line)["id"] for line in printed] == [*range(101, 1202), 1204]
    assert field.fleet.refusals() == {"deleted unsent": 1}


def test_while_another_program_has_the_write_lock_frames_wait_within_a_bound(field, udp, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_WARNING_SECONDS", 0)
    frames = readings_of(field.node(), 300)
    with running(field, loopback(), queue_bytes=20_000) as log:
        with another_program(field, LOCK):
            for frame in frames:
                udp.sendto(frame, log.udp_address())
                time.sleep(0.002)
            log.wait_for("is locked: another program")
            log.wait_for("--max-queue")
            freed = time.time()
        log.wait_for("is free again")
    readings = list(field.fleet.readings())
    assert 70 < len(readings) == 300 - sum(field.fleet.refusals().values()) < 300
    assert data_of(readings)[:70] == counted(70) and readings[69].time < freed


def test_a_stop_while_it_is_locked_keeps_the_frames_for_the_next_start(field, udp):
    frames = readings_of(field.node(), 20)
    with another_program(field, LOCK):
        gateway = field.spawn(*GATEWAY, "--udp", "0")
        address = address_of(gateway)
        for frame in frames:
            udp.sendto(frame, address)
        gateway.terminate()
        assert gateway.wait(PATIENCE) == 0
    assert b"20 frames are not stored yet" in gateway.stderr.read()
    assert [line["text"].encode() for line in run_on(field, b"")[0]] == counted(20)
    assert not list(field.folder.glob("*unstored*"))


def test_the_frozen_file_of_unstored_frames_opens_and_a_damaged_one_is_left_alone(field):
    field.fleet.close()
    shutil.copy(SAMPLES / "fleet.db", field.database)
    shutil.copy(SAMPLES / "unstored.json", field.folder / "fleet.db-unstored-1")
    (field.folder / "fleet.db-unstored-2").write_text(
        '{"version": 1, "counts": {}, "frames": [["", -1, 0, 0]]}'
    )
    field.restart()
    before = field.fleet.refusals()
    key = PrivateKey.load(lab.ROOT / "tests" / "package" / "samples" / "mlkem768.key")
    (line,), log = run_on(field, b"", key=key)
    assert (line["text"], line["time"], line["rssi"], line["snr"]) == (
        "1",
        "2026-05-28T20:26:40.000Z",
        -90,
        6.5,
    )
    assert field.fleet.refusals() == before | {"socket full": 7}
    assert [path.name for path in field.folder.glob("*unstored*")] == ["fleet.db-unstored-2"]
    assert "fleet.db-unstored-2: these frames cannot be read" in log[0]


def test_any_command_that_waits_for_the_lock_heeds_a_signal(field):
    field.fleet._database.patience = float("inf")
    with another_program(field, LOCK), pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        field.fleet.permit_joins(60)


def test_so_does_one_that_cannot_even_open_the_database(field, monkeypatch):
    field.fleet.close()
    monkeypatch.setattr(_database, "_LOCK_TIMEOUT_SECONDS", 1_000_000)
    with another_program(field, "PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE"):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            Fleet(field.database)


def test_revoking_beside_an_open_query_stalls_nothing_and_the_gateway_erases_the_secret_later(field, udp):
    node, psk = field.node(), bytes(field.sensor().store.data[6:38])
    with running(field, loopback()) as log:
        with another_program(field, *QUERY):
            revoke, count = field.spawn("provision", "revoke", "1"), 0
            while revoke.poll() is None:
                udp.sendto(node.seal(b"a"), log.udp_address())
                stored(field, count := count + 1)
                time.sleep(0.1)
            assert (revoke.wait(), b"still on the disk" in revoke.stderr.read()) == (0, True)
            assert psk in on_disk(field)
        until(lambda: not field.rows("SELECT * FROM erasures"))
        assert psk not in on_disk(field)
    assert len(log) == 1


def test_rekeying_beside_an_open_query_knows_that_the_old_secrets_remain(field, monkeypatch):
    monkeypatch.setattr(_database.Database.erase_log, "__defaults__", (0,))
    field.node()
    with another_program(field, *QUERY):
        assert (field.fleet.rekey(field.key, PrivateKey.generate()), field.fleet.erase_log()) == (1, False)
    assert field.fleet.erase_log()


# Reads each database as a user who cannot write to it: a mode would not stop root.
READER = """
import os, sys
from wattle.link import Fleet
if os.getuid() == 0:
    os.setuid(65534)
for path in sys.argv[1:]:
    with Fleet(path, create=False) as fleet:
        print(len(list(fleet.health())), len(list(fleet.readings())), fleet.refusals())
"""


def test_every_kind_of_backup_is_read_in_a_read_only_folder(field):
    field.hear(b"junk", *readings_of(field.node(), 2))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        field.rows("VACUUM INTO ?", str(folder / "vacuumed ?#%20.db"))
        field.back_up()
        for copy in ("copied.db", "writable.db"):
            shutil.copy(field.folder / "backup.db", folder / copy)
        for suffix in ("", "-wal"):
            shutil.copy(f"{field.database}{suffix}", folder / f"with-its-log.db{suffix}")
        shutil.copy(lab.ROOT / "tests" / "link" / "samples" / "fleet.db", folder / "z-released.db")
        before = {path: path.read_bytes() for path in folder.iterdir()}
        for path in before:
            path.chmod(0o666 if path.stem == "writable" else 0o444)
        folder.chmod(0o555)
        output = subprocess.check_output(
            [sys.executable, "-c", READER, *sorted(folder.glob("*.db"))], text=True
        )
        assert output.splitlines()[:4] == ["1 2 {'malformed': 1}"] * 4 and output.splitlines()[4][:3] == "3 3"
        assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_datagrams_that_the_system_drops_are_counted(field, udp):
    gateway = field.spawn(*GATEWAY, "--udp", "0")
    address = address_of(gateway)
    gateway.send_signal(signal.SIGSTOP)
    for _ in range(6000):
        udp.sendto(bytes(4000), address)
    gateway.send_signal(signal.SIGCONT)
    assert "the system dropped datagrams" in next_line(gateway.stderr)
    until(lambda: sum(field.fleet.refusals().values()) >= 6000)
    refusals = field.fleet.refusals()
    assert (refusals.keys(), sum(refusals.values())) == ({"malformed", "socket full"}, 6000)


def test_junk_of_any_kind_costs_no_commit_of_its_own(field, udp, monkeypatch):
    monkeypatch.setattr(store, "_GATHER_SECONDS", float("inf"))
    node, frames = field.node(), sent(field.sensor(), b"a")
    field.hear(replay := node.seal(b"a"), *frames)
    junk = [b"x", replay, replay[:-1] + b"?!", b"\x11" + bytes(40), frames[-1], frames[0], b"\x1c\0\0\0\0"]
    with running(field, loopback()) as log:
        version = field.rows("PRAGMA data_version")
        for frame in junk:
            udp.sendto(frame, log.udp_address())
            time.sleep(0.02)
        log.wait_for("no identity yet")
        assert field.rows("PRAGMA data_version") == version
        monkeypatch.setattr(store, "_GATHER_SECONDS", 0)
        until(lambda: sum(field.fleet.refusals().values()) == 6)


def test_a_serial_port_is_closed_to_others_and_root_taking_its_bytes_is_named(field, monkeypatch):
    def is_closed():
        return fcntl.ioctl(thief, TIOCGEXCL, bytes(4)) != bytes(4)

    def select_and_steal(readers, *rest, select=_system.select.select):
        if (ready := select(readers, *rest))[0] and not stolen:
            stolen.append(os.read(thief, 99))
        return ready

    port, stolen = field.folder / "tty", []
    monkeypatch.setattr(_system.select, "select", select_and_steal)
    with serial_port(port) as board:
        thief = os.open(port, os.O_RDONLY | os.O_NOCTTY)
        with running(field, SerialChannel(str(port))) as log:
            log.wait_for("listening")
            assert is_closed()
            os.write(board, b"x")
            log.wait_for("another program is reading")
            os.write(board, slip([field.node().seal(b"after")]))
            assert (stored(field, 1), len(log)) == ([b"after"], 2)
        assert not is_closed()
        os.close(thief)


SPELLINGS = {
    "hex": lambda frame: frame.hex(),
    "spaced": lambda frame: " " + frame.hex(" ").upper(),
    "as in C": lambda frame: ", ".join(map("0x{:02x}".format, frame)),
    "base64": lambda frame: base64.b64encode(frame).decode(),
    "for URLs": lambda frame: base64.urlsafe_b64encode(frame).decode().rstrip("="),
}


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_lines_of_hex_or_base64_in_any_pieces(spelling, encoding):
    chance = random.Random(0)
    frames = [
        bytes([kind]) + chance.randbytes(size) for kind in b"\x11\x12\x80\xa0" for size in (40, 41, 42, 4095)
    ]
    text = "\r\n".join(["booting", "", *map(SPELLINGS[spelling], frames)]).encode(encoding)
    for size in (77, 1000, len(text)):
        splitter = Splitter()
        found = [frame for at in range(0, len(text), size) for frame in splitter.feed(text[at : at + size])]
        assert found + splitter.finish() == [b"booting", *frames]


def test_slip_in_any_pieces_is_never_taken_for_text():
    frames = [b"\x11\n" + bytes(range(256)), b"\x80" * 9 + b"\n" + b"80" * 20 + b"\n"]
    for size in (1, 5, 999):
        splitter, data = Splitter(), slip(frames) + b"cut sho"
        found = [frame for at in range(0, len(data), size) for frame in splitter.feed(data[at : at + size])]
        assert found + splitter.finish() == [*frames, b"cut sho"]


def test_json_and_junk_among_lines_are_named_and_stop_nothing(field):
    node = field.node()
    data = b'{"data": "AQID"}\n\xc0\xfe\n%s\n%s\n' % (node.seal(b"a").hex().encode(), b"A" * 500_000)
    printed, log = run_on(field, data + base64.b64encode(node.seal(b"b")))
    assert [line["text"] for line in printed] == ["a", "b"]
    assert (field.fleet.refusals().keys(), "--network ttn" in log[0]) == ({"JSON", "malformed"}, True)


def test_readings_are_deleted_after_the_retention_period_whatever_their_order(field, monkeypatch):
    monkeypatch.setattr("wattle.link._service.janitor._READINGS", 7)
    monkeypatch.setattr("wattle.link._service.janitor._DEVICES", 2)
    nodes, now = [field.node() for _ in range(5)], time.time()
    ages = [-1e6, 3500, 3700, 0, 1e6] * 4
    field.gateway.receive(Arrival(node.seal(b"%d" % age), now - age) for age in ages for node in nodes)
    field.gateway.receive(Arrival(frame, now - 3700) for frame in sent(field.sensor(), b"waits")[1:])
    with running(field, retention=3600):
        until(lambda: field.fleet.refusals() == {"no enc": 1})
    assert data_of(field.fleet.readings()) == [b"%d" % age for age in ages if age < 3600 for _ in nodes]
    assert [(node.stored, node.lost) for node in field.fleet.nodes()] == [(20, 0)] * 5
