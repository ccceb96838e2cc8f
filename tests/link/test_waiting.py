"""The first link's sessions before they are confirmed, and what the operator sees of them."""

import json
import random

import pytest
from link.rig import data_of, sent, slip
from link.test_gateway import FRAGMENTS, counted

from lab.sensor import Sensor, Store
from wattle.link import Arrival, Fleet, Gateway


def health(rig):
    return next(rig.fleet.health())


def forged(device, session, number, size=16):
    return b"\x11" + (device << 48 | session << 24 | number).to_bytes(9, "big") + bytes(size)


def test_a_reboot_for_each_reading_shows_as_skipped_sessions_with_their_cause(rig):
    sensor, chance, frames, whole, heard = rig.sensor(frame_bytes=51), random.Random(1), [], 0, 0
    for number in range(100):
        sensor.reboot()
        session = sent(sensor, b"%d" % number)
        arrived = [frame for frame in session if number > 97 or chance.random() >= 0.05]
        frames, whole, heard = (
            frames + arrived,
            whole + (arrived == session),
            heard + (session[-1] in arrived),
        )
    done = rig.run("gateway", "-k", "gateway.key", input=slip(frames))
    assert (len(done.stdout.splitlines()), done.stderr.count(b"never arrived whole")) == (whole, 1)
    device, refused = map(json.loads, rig.run("gateway", "--status", "--json").stdout.splitlines())
    assert (device["stored"], device["skipped_sessions"], device["waiting"]) == (whole, 100 - whole, 0)
    assert refused == {"refused": {"no enc": heard - whole}}
    row = rig.run("provision", "list").stdout.decode().splitlines()[1]
    assert whole < 40 and f"{100 - whole} sessions skipped" in row and f" {100 - whole}.0%" in row


def test_a_session_that_opens_late_is_no_longer_skipped(rig):
    sensor = rig.sensor()
    one, _, three, four = (sensor.reboot() or sent(sensor, b"a") for _ in range(4))
    for frames, skipped in ((one[1:], 0), (three, 2), (one[:1], 1), (four[:1], 1), (four, 1)):
        rig.gateway.receive(frames)
        assert health(rig).skipped_sessions == skipped


def test_a_device_that_is_starting_shows_how_far_it_is(rig):
    frames = sent(rig.sensor(frame_bytes=51, repeat_every=100), *counted(15))
    rig.gateway.receive(Arrival(frame, 1e9) for frame in reversed(frames[1:]))
    row = " ".join(rig.run("gateway", "--status").stdout.decode().split())
    assert "starting: 27 of 28, 15 waiting 2001-09-09T01:46:40Z" in row
    assert data_of(rig.gateway.receive(frames[:1])) == counted(15)
    assert (health(rig).fragments, health(rig).waiting) == (None, 0)


@pytest.mark.parametrize("finish", [False, True])
@pytest.mark.parametrize("first", [slice(FRAGMENTS), slice(1, None), slice(FRAGMENTS, None), slice(30)])
def test_a_restart_at_any_point_of_a_start_loses_nothing(rig, first, finish):
    frames = sent(rig.sensor(), *counted(3))
    assert rig.gateway.receive(Arrival(frame, 1000, rssi=-90, snr=2.5) for frame in frames[first]) == []
    if finish:
        rig.gateway.finish()
    rig.restart()
    readings = rig.gateway.receive(frame for frame in frames if frame not in frames[first])
    assert (data_of(readings), rig.fleet.refusals()) == (counted(3), {})
    waited = rig.fleet._database.rows("SELECT time, rssi, snr FROM readings WHERE time < 2000")
    assert waited == [(1000, -90, 2.5)] * 3 * (first.stop is None)


def test_two_gateways_may_each_hear_any_part(rig):
    chance, sensors = random.Random(0), [rig.sensor(frame_bytes=200) for _ in range(20)]
    frames = [frame for sensor in sensors for frame in sent(sensor, *counted(5))]
    chance.shuffle(frames)
    with Fleet(rig.database) as shared:
        gateways = [rig.gateway, Gateway(shared, rig.key)]
        for start in range(0, len(frames), 10):
            chance.choice(gateways).receive(frames[start : start + 10])
    assert (sorted(data_of(rig.fleet.readings())), rig.fleet.refusals()) == (sorted(counted(5) * 20), {})


@pytest.mark.parametrize("heard_of_the_dead", [0, 30])
@pytest.mark.parametrize("heard_of_the_live", [0, 30])
def test_a_dead_sessions_readings_push_out_no_live_one(rig, heard_of_the_dead, heard_of_the_live):
    sensor = rig.sensor(repeat_every=1000)
    dead, live = (sensor.reboot() or sent(sensor, *counted(256)) for _ in range(2))
    rig.gateway.receive(dead[:heard_of_the_dead] + dead[FRAGMENTS:] + live[:heard_of_the_live])
    rig.gateway.receive(live[FRAGMENTS:] + [forged(1, 1000 + number, 0) for number in range(300)])
    assert data_of(rig.gateway.receive(live[:FRAGMENTS])) == counted(256)


def test_a_device_has_at_most_512_waiting_and_its_live_session_stays(rig):
    frames = sent(rig.sensor(), *counted(10))
    rig.gateway.receive(frames[1:] + [forged(1, 2 + number % 7, number) for number in range(1000)])
    assert (health(rig).waiting, rig.gateway.refused) == (512, {"no enc": 498})
    assert data_of(rig.gateway.receive(frames[:1])) == counted(10)


@pytest.mark.parametrize("session", [1, 9999])
def test_forgeries_for_other_ids_push_out_neither_fragments_nor_live_readings(rig, session):
    rig.restart(waiting_bytes=100_000)
    announced, unannounced, *_ = (sent(rig.sensor(), b"a", b"b") for _ in range(12))
    rig.gateway.receive(announced[1:] + unannounced[FRAGMENTS:])
    for turn in range(5):
        rig.gateway.receive(
            forged(3 + number % 10, session, 99 * turn + number, 2000) for number in range(99)
        )
        assert rig.fleet._database.value("SELECT bytes + 320 * readings FROM waiting_total") <= 100_000
    assert sum(each.waiting for each in rig.fleet.health()) + rig.gateway.refused["no room to wait"] == 499
    assert data_of(rig.gateway.receive(announced[:1] + unannounced[:FRAGMENTS])) == [b"a", b"b"] * 2


@pytest.mark.parametrize(
    "devices", [pytest.param(200), pytest.param(20_000, marks=pytest.mark.slow)], ids=str
)
def test_any_number_of_devices_start_at_once(rig, devices):
    rig.restart(waiting_bytes=1000)
    identities = rig.fleet.add(rig.key.public_key, devices)
    sensor, starts = Sensor(rig.key.public_key, Store(identities[0].store(2))), []
    for identity in identities:
        sensor.store.data[:] = identity.store(2)
        sensor.reboot()
        starts.append(sent(sensor, b"a"))
    assert sum(len(rig.gateway.receive(step)) for step in zip(*starts, strict=True)) == devices


@pytest.mark.parametrize("behind", [3, 300])
def test_two_boards_with_one_image_raise_an_alarm(rig, behind):
    sensor = rig.sensor()
    twin = Sensor(rig.key.public_key, Store(bytes(sensor.store.data)))
    frames = sent(sensor, *counted(behind))
    damaged = [frame[:-1] + bytes([frame[-1] ^ 0x55]) for frame in frames]
    rig.gateway.receive(frames + frames + damaged)
    assert (rig.gateway.cloned, health(rig).cloned) == (set(), None)
    done = rig.run("gateway", "-k", "gateway.key", input=slip(sent(twin, b"x", b"y", b"z")))
    assert (done.stdout, done.stderr.count(b"\n")) == (b"", 1)
    assert b"device 1 has sent two" in done.stderr and b"`wattle provision revoke 1`" in done.stderr
    assert b" CLONED " in rig.run("provision", "list").stdout


def test_so_does_a_clone_far_into_a_session(rig):
    sensor = rig.sensor()
    twin = Sensor(rig.key.public_key, Store(bytes(sensor.store.data)))
    rig.gateway.receive(sent(sensor, *counted(600)))
    rig.gateway.receive(sent(twin, *counted(590)))
    assert rig.gateway.cloned == set()
    rig.gateway.receive(sent(twin, b"x", b"y", b"z"))
    assert rig.gateway.cloned == {1}


@pytest.mark.parametrize("heard", [10, None])
def test_so_does_a_store_that_forgets_its_writes_although_its_sessions_have_entropy(rig, heard):
    sensor = rig.sensor(entropy=lambda: chance.randbytes(32))
    chance, before = random.Random(0), bytes(sensor.store.data)
    rig.gateway.receive(sent(sensor, b"21.5")[:heard])
    sensor.store.data[:] = before
    sensor.reboot()
    rig.gateway.receive(sent(sensor, b"21.5"))
    assert rig.gateway.cloned == {1}


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_a_radio_that_pads_is_named(rig, filler):
    frames = sent(rig.sensor(), b"a", b"b")
    for kind in (frames[:FRAGMENTS], [b"\x1c\0\0\0\0"], [b"\xb8\1\0\0\7"]):
        rig.gateway.receive(frame.ljust(32, filler) for frame in kind)
    assert data_of(rig.gateway.receive([*frames[:-1], frames[-1].ljust(32, filler)])) == [b"a"]
    assert rig.gateway.refused == {"padded": 4}


def test_revoking_clears_what_waits(rig):
    rig.gateway.receive(sent(rig.sensor(), b"a", b"b")[1:])
    rig.fleet.revoke([1])
    assert (health(rig).fragments, health(rig).waiting, rig.fleet.refusals()) == (
        None,
        0,
        {"revoked device": 2},
    )
