"""`wattle provision`, `gateway` and `header`, as a user runs them."""

import contextlib
import json
import os
import random
import resource
import signal
import socket
import stat
import threading
import time

import pytest
from link.rig import next_line, next_reading, sent, slip, store_of_image

import lab
from lab.keys import key_of
from lab.sensor import Sensor, Store
from wattle import PrivateKey

GATEWAY = ("gateway", "-k", "gateway.key")
ADD = ("provision", "add", "-k", "gateway.pub")


@pytest.fixture(autouse=True)
def warnings_are_errors(monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error")


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def sensor_of_image(rig, name):
    return Sensor(rig.key.public_key, Store(store_of_image((rig.folder / name).read_text())[1]))


@contextlib.contextmanager
def serial_port(path):
    """A pseudo-terminal under the name `path`. Gives the board's end."""
    board, host = os.openpty()
    path.symlink_to(os.ttyname(host))
    try:
        yield board
    finally:
        path.unlink()
        os.close(board)
        os.close(host)


def test_from_an_image_to_printed_readings(rig):
    added = rig.run(*ADD, "--db", "new.db", "--name", "shed\x1b[2J", "--image", "shed.hex")
    assert (added.returncode, added.stdout) == (0, b"device 1: shed.hex\n")
    assert b"delete it" in added.stderr
    assert {stat.S_IMODE((rig.folder / name).stat().st_mode) for name in ("shed.hex", "new.db")} == {0o600}
    sensor = sensor_of_image(rig, "shed.hex")
    seed = bytes(sensor.store.data[45:77])
    frames = sent(sensor, b"21.5", b"lost", b'"\n\x1b\x7f', b"\xff", "\u202e\x9b".encode())
    del frames[-4]

    done = rig.run(*GATEWAY, "--db", "new.db", input=b"booting\r\n" + slip(frames))
    printed = lines(done.stdout)
    assert (done.returncode, done.stderr) == (0, b"")
    assert all(32 <= byte < 127 for byte in done.stdout.replace(b"\n", b""))
    assert printed[0] | {"time": 0} == {
        "id": 1,
        "time": 0,
        "device": 1,
        "name": "shed\x1b[2J",
        "session": 1,
        "sequence": 0,
        "data": "32312e35",
        "text": "21.5",
    }
    assert [(line["data"], line["text"]) for line in printed[1:]] == [
        ("220a1b7f", '"\n\x1b\x7f'),
        ("ff", None),
        ("e280aec29b", "\u202e\x9b"),
    ]
    assert lines(rig.run("gateway", "--db", "new.db", "--since", "2").stdout) == printed[2:]
    resumed = rig.run(*GATEWAY, "--db", "new.db", "--since", "3", input=slip(frames + sent(sensor, b"more")))
    assert [line["id"] for line in lines(resumed.stdout)] == [4, 5]

    status = rig.run("gateway", "--db", "new.db", "--status").stdout.decode().splitlines()
    assert status[1].split()[:3] + status[1].split()[4:] == [
        "1",
        "mlkem768/shake256",
        "active",
        "5",
        "1",
        "16.7%",
        r"shed\x1b[2J",
    ]
    assert status[1].split()[3][:19] == lines(resumed.stdout)[-1]["time"][:19]
    assert [line.split() for line in status[-2:]] == [["1", "malformed"], ["4", "replay"]]
    assert not any(seed in path.read_bytes() for path in rig.folder.glob("new.db*"))


def test_a_batch_that_cannot_be_delivered_whole_revokes_the_rest(rig):
    (rig.folder / "images").mkdir()
    (rig.folder / "images" / "device-3.hex").write_text("another fleet's")
    done = rig.run(*ADD, "--images", "images", "--count", "4", "--records", "3", "--address", "0x200")
    assert (done.returncode, done.stderr) == (
        1,
        b"wattle: warning: revoked devices 3 to 4, as the delivery did not finish\n"
        b"wattle: images/device-3.hex: the file exists already\n",
    )
    assert (rig.folder / "images" / "device-3.hex").read_text() == "another fleet's"
    address, store = store_of_image((rig.folder / "images" / "device-2.hex").read_text())
    assert (address, len(store), store[3:6]) == (512, 159, b"\0\0\2")
    listed = lines(rig.run("provision", "list", "--json").stdout)
    assert [(device["id"], device["revoked"] is None) for device in listed] == [
        (1, True),
        (2, True),
        (3, False),
        (4, False),
    ]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_huge_batch_needs_little_memory_and_leaves_an_image_for_each_active_device_alone(rig, stop):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

    command = rig.spawn(*ADD, "--images", "all", "--count", "5000000", preexec_fn=limit_memory)
    printed = "".join(next_line(command.stdout) for _ in range(20))
    command.send_signal(stop)
    rest, errors = command.communicate()
    assert (command.returncode, b"Traceback" in errors) == (128 + stop, False)
    active = {f"device-{device.id}.hex" for device in rig.fleet.devices() if device.revoked is None}
    assert {path.name for path in (rig.folder / "all").iterdir()} == active
    assert {line.rpartition("/")[2] for line in (printed + rest.decode()).splitlines()} == active


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        (
            [*ADD, "--serial", "absent", "--records", "1", "--address", "16"],
            "--records and --address have no effect with --serial",
        ),
        ([*ADD, "--image", "a", "--baud", "9600", "--timeout", "10"], "--baud and --timeout have no effect"),
        ([*GATEWAY, "--baud", "9600"], "--baud has no effect without --serial"),
        (["gateway", "--status", "--allow-legacy"], "--allow-legacy has no effect without -k"),
    ],
    ids=["serial", "image", "pipe", "status"],
)
def test_an_option_without_effect_gets_a_warning(rig, arguments, warning):
    assert f"wattle: warning: {warning}" in rig.run(*arguments).stderr.decode()


def test_provisioning_and_revoking_while_it_listens_on_udp(rig):
    gateway = rig.spawn(*GATEWAY, "--udp", "0")
    host, port = next_line(gateway.stderr).split()[-1].split(":")
    assert host == "127.0.0.1"
    assert rig.run(*ADD, "--images", ".", "--count", "2").returncode == 0
    first, second = (sensor_of_image(rig, f"device-{number}.hex") for number in (1, 2))
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.connect((host, int(port)))
        for frame in [b"", bytes(9000), *sent(first, b"one")]:
            udp.send(frame)
        assert next_reading(gateway)["text"] == "one"
        assert rig.run("provision", "revoke", "1").stdout == b"device 1: revoked\n"
        for frame in sent(first, b"gone") + sent(second, b"two"):
            udp.send(frame)
        assert next_reading(gateway)["text"] == "two"
    assert rig.fleet.refusals() == {"malformed": 2, "revoked device": 1}
    busy = rig.run(*GATEWAY, "--udp", port)
    assert (busy.returncode, b"in use" in busy.stderr) == (1, True)
    gateway.send_signal(signal.SIGINT)
    assert gateway.wait() == 0
    assert [b"a revoked device" in line for line in gateway.stderr] == [True]


def test_a_serial_port_is_waited_for_after_an_unplug(rig):
    sensor, port = rig.sensor(), rig.folder / "tty"
    with serial_port(port) as board:
        gateway = rig.spawn(*GATEWAY, "--serial", "tty")
        assert next_line(gateway.stderr) == "wattle: listening on tty\n"
        os.write(board, slip(sent(sensor, b"before")) + b"\xc0\x11half a frame")
        assert next_reading(gateway)["text"] == "before"
        assert b"another program" in rig.run(*ADD, "--serial", "tty").stderr
    assert next_line(gateway.stderr) == "wattle: tty is gone; waiting for it\n"
    with serial_port(port) as board:
        assert next_line(gateway.stderr) == "wattle: listening on tty\n"
        os.write(board, slip([b"\x1c\0\0\0\0", *sent(sensor, b"after")]))
        assert next_reading(gateway)["text"] == "after"
        assert "no identity yet" in next_line(gateway.stderr)


@pytest.mark.parametrize(
    ("says", "cause", "devices"),
    [
        (b"hello\r\n", "no answer", []),
        (b"\xc0\x1c\2\0\0\0\xc0", "damaged store", []),
        (b"\xc0\x1c\1\0\0\x09\xc0", "already device 9", []),
        (b"\xc0\x1c\0\0\0\0\xc0", "did not confirm", [True]),
    ],
)
def test_secrets_go_only_to_a_blank_board_and_are_revoked_unless_it_confirms(rig, says, cause, devices):
    with serial_port(rig.folder / "tty") as board:
        command = rig.spawn(*ADD, "--serial", "tty", "--timeout", "1")
        heard = b""
        os.set_blocking(board, False)
        while command.poll() is None:
            os.write(board, says)
            time.sleep(0.05)
            with contextlib.suppress(BlockingIOError):
                heard += os.read(board, 4096)
    assert (command.returncode, cause in (errors := command.stderr.read().decode())) == (1, True)
    assert ("revoked device 1" in errors) == bool(devices)
    assert (b"\xc0\x1d" in heard) == bool(devices)
    assert [device.revoked is not None for device in rig.fleet.devices()] == devices


def stored(rig):
    rig.restart()
    return {reading.id: reading.data.hex() for reading in rig.fleet.readings()}


def traffic(rig, rounds):
    sensors = [rig.sensor(frame_bytes=64) for _ in range(10)]
    readings = [b"%d.%d" % (number, turn) for turn in range(rounds) for number in range(10)]
    return slip(
        frame for place, each in enumerate(readings) for frame in sent(sensors[place % 10], each)
    ), readings


def test_killed_at_random_moments_it_loses_nothing_printed_and_repeats_nothing(rig):
    capture, readings = traffic(rig, 1500)
    chance, printed = random.Random(0), []

    def trickle(pipe, end):  # in small pieces, so that there are many commits to be killed in
        with contextlib.suppress(OSError, ValueError):
            for start in range(0, end, 1500):
                pipe.write(capture[start : start + 1500])
                time.sleep(0.001)

    for sixths in range(1, 6):  # each run gets the capture from its start, and further than the last
        gateway = rig.spawn(*GATEWAY)
        feeder = threading.Thread(target=trickle, args=(gateway.stdin, len(capture) * sixths // 6))
        feeder.start()
        printed.append(next_reading(gateway))
        time.sleep(chance.uniform(0, 0.02))
        gateway.kill()
        printed += lines(gateway.stdout.read().rpartition(b"\n")[0])
        feeder.join()
        assert {line["id"]: line["data"] for line in printed}.items() <= stored(rig).items()
    printed += lines(rig.run(*GATEWAY, input=capture).stdout)
    assert sorted(stored(rig).values()) == sorted(reading.hex() for reading in readings)
    assert len({line["data"] for line in printed}) == len(printed)


def test_revoking_gets_its_turn_while_a_flood_keeps_the_gateway_busy(rig):
    sensor, done = rig.sensor(), threading.Event()
    gateway = rig.spawn(*GATEWAY)
    gateway.stdin.write(slip(sent(sensor, b"before")))
    assert next_reading(gateway)["text"] == "before"

    def flood():
        junk = slip(b"\x11" + random.Random(number).randbytes(31) for number in range(2000))
        while not done.is_set():
            gateway.stdin.write(junk)

    feeder = threading.Thread(target=flood)
    feeder.start()
    try:
        assert rig.run("provision", "revoke", "1").returncode == 0
    finally:
        done.set()
        feeder.join()
    assert gateway.communicate(slip(sent(sensor, b"after")))[0] == b""
    assert rig.fleet.refusals()["revoked device"] == 1


def test_with_no_room_on_disk_it_stops_and_loses_nothing_printed(rig):
    capture, readings = traffic(rig, 1500)
    rig.restart()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    done = rig.run(*GATEWAY, input=capture, preexec_fn=limit_files)
    assert done.returncode == 1
    assert done.stderr.startswith(b"wattle: fleet.db: ")
    assert done.stderr.count(b"\n") == 1
    printed = {line["id"]: line["data"] for line in lines(done.stdout)}
    assert printed == stored(rig)
    assert 0 < len(printed) < len(readings)
    assert rig.run(*GATEWAY, input=capture).returncode == 0
    assert sorted(stored(rig).values()) == sorted(reading.hex() for reading in readings)


def test_a_new_database_and_readings_left_waiting_are_mentioned(rig):
    assert b"new.db, which has no devices" in rig.run(*GATEWAY, "--db", "new.db").stderr
    done = rig.run(*GATEWAY, input=slip(sent(rig.sensor(), b"a", b"b")[1:]))
    assert (done.returncode, done.stderr.count(b"never arrived whole")) == (0, 1)
    assert rig.fleet.refusals() == {"no enc": 2}


def test_the_wrong_key_is_named_as_a_cause(rig):
    PrivateKey.generate().save(rig.folder / "other.key")
    done = rig.run("gateway", "-k", "other.key", input=slip(sent(rig.sensor(), b"a", b"b")))
    assert (done.stdout, done.stderr.count(b"another key")) == (b"", 1)


@pytest.mark.parametrize(("set_name", "kdf"), [("mlkem768", "shake256"), ("ees743ep1", "hkdf-sha256")])
def test_the_header_compiles_to_the_key(rig, set_name, kdf):
    key = key_of(set_name).public_key
    key.save(rig.folder / "some.pub")
    assert rig.run("header", "-k", "some.pub", "--kdf", kdf, "--name", "hub", "-o", "hub.h").returncode == 0
    source = (
        rig.folder / "hub.h"
    ).read_text() * 2 + "const wattle_link_gateway *get(void) { return HUB_WORK ? &hub : 0; }"
    m = lab.machine("cortex-m0", ["get"], extra_sources=[lab.c_source(source)])
    kem, chosen, read, data, size = m.decode("ptr", m.read(m.call("get", returns="ptr").value, 20))
    names = (f"wattle_hpke_{set_name}_sender", f"wattle_hpke_{kdf.replace('-', '_')}", "wattle_flash_read")
    assert ([kem, chosen, read], m.read(data, size)) == (list(map(m.symbol, names)), key.to_bytes())


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["gateway"], 2, "give -k"),
        (["gateway", "-k", "gateway.pub"], 1, "public key"),
        (["gateway", "--status", "--db", "typo.db"], 1, "no such database"),
        ([*GATEWAY, "--db", "gateway.pub"], 1, "not a database"),
        ([*GATEWAY, "--db", "."], 1, "unable to open"),
        ([*GATEWAY, "--udp", "70000"], 2, "not PORT"),
        ([*GATEWAY, "--udp", "0", "--serial", "absent"], 1, "No such file"),
        ([*GATEWAY, "--serial", "absent"], 1, "No such file"),
        ([*GATEWAY, "--serial", "gateway.pub"], 1, "not a serial port"),
        ([*ADD], 2, "give one of"),
        ([*ADD, "--image", "-"], 2, "not to standard output"),
        ([*ADD, "--image", "a.hex", "--address", "0xg"], 2, "not a number"),
        ([*ADD, "--image", "gateway.key"], 1, "exists"),
        ([*ADD, "--image", "a.hex", "--count", "2"], 2, "needs --images"),
        ([*ADD, "--image", "a.hex", "--records", "1"], 2, "2 to 255"),
        ([*ADD, "--image", "a.hex", "--address", "65500"], 2, "64 KB"),
        ([*ADD, "--image", "a.hex", "--name", b"\xff"], 1, "Unicode"),
        ([*ADD, "--images", "all", "--count", "16777216"], 1, "ids are left"),
        (["provision", "revoke", str(2**70)], 1, "no device"),
        (["header", "-k", "gateway.pub", "--name", "a b"], 2, "C identifier"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_changes_nothing(rig, arguments, status, cause):
    done = rig.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (status, b"", 1)
    assert cause in done.stderr.decode()
    assert list(rig.fleet.devices()) == []
    assert not (rig.folder / "typo.db").exists()
