"""The Gateway class against the C sender, on good channels and bad."""

import contextlib
import gc
import random
import sqlite3
import tracemalloc

import pytest
from link.rig import data_of, numbers, sent

from lab.keys import key_of
from lab.sensor import Sensor, Store
from models import link as model
from wattle import InputError, InvalidKeyError, PrivateKey
from wattle.link import Arrival, Fleet, Gateway, StorageError
from wattle.link._first import keyring

FRAGMENTS = 55  # of mlkem768, in 32-byte frames


def counted(count, start=0):
    return [b"%d" % number for number in range(start, start + count)]


def flipped(frame, bit):
    return (int.from_bytes(frame, "big") ^ 1 << bit).to_bytes(len(frame), "big")


@pytest.mark.parametrize("kdf", ["shake256", "hkdf-sha256"])
@pytest.mark.parametrize(
    "set_name", ["mlkem512", "mlkem1024", "xwing", "sntrup761", "ees743ep1", "ees1499ep1"]
)
def test_each_suite_delivers(rig, set_name, kdf):
    rig.restart(rig.key, key_of(set_name))
    sensor = rig.sensor(key_of(set_name), name="shed", kdf=kdf)
    readings = rig.gateway.receive(sent(sensor, b"", b"\0\xff"))
    assert [reading[2:] for reading in readings] == [(1, "shed", 1, 0, b""), (1, "shed", 1, 1, b"\0\xff")]
    assert list(rig.fleet.readings()) == readings
    assert list(rig.fleet.readings(since=readings[0].id)) == readings[1:]
    assert rig.fleet.refusals() == {}


def bad_channel(chance, frames, strangers):
    """30% loss, repeats, flipped bits, another fleet's frames, and each frame up to 60 places late."""
    arrivals = []
    for place, frame in enumerate(frames):
        copies = [frame] * (chance.random() >= 0.3) * chance.choice([1, 1, 1, 2, 3])
        if chance.random() < 0.1:
            copies.append(flipped(frame, chance.randrange(8 * len(frame))))
        if chance.random() < 0.1:
            copies.append(chance.choice(strangers))
        arrivals += [(place + chance.uniform(0, 60), copy) for copy in copies]
    return [frame for _, frame in sorted(arrivals)]


@pytest.mark.parametrize("seed", range(5))
def test_a_bad_channel_delivers_exactly_what_arrived_whole_and_a_replay_nothing(rig, tmp_path, seed):
    chance, truth, streams = random.Random(seed), {}, []
    for sensor in [rig.sensor(repeat_every=10) for _ in range(3)]:
        streams.append([])
        for session_length in (100, 5, 110, 60):  # the short one's `enc` is sent once, and never completes
            sensor.reboot()
            for _ in range(session_length):
                reading = chance.randbytes(chance.randrange(7))
                streams[-1] += sent(sensor, reading)
                truth[streams[-1][-1]] = (*numbers(streams[-1][-1]), reading)
    with Fleet(tmp_path / "other.db") as other:  # its device 1 is not ours
        stranger = Sensor(rig.key.public_key, Store(other.add(rig.key.public_key)[0].store()))
    frames = [frame for together in zip(*streams, strict=True) for frame in together]
    capture = bad_channel(chance, frames, sent(stranger, *counted(20)))

    whole = set(capture) & set(frames)
    fragments = [numbers(frame)[:2] for frame in whole if frame[0] == 0x12]
    expected = sorted(
        truth[frame] for frame in whole & truth.keys() if fragments.count(numbers(frame)[:2]) == FRAGMENTS
    )
    printed, rest = [], capture
    while rest:
        size = chance.randrange(1, 200)
        printed, rest = printed + rig.gateway.receive(rest[:size]), rest[size:]
    assert sorted((r.device, r.session, r.sequence, r.data) for r in printed) == expected
    assert 400 < len(expected) < len(whole & truth.keys())
    assert rig.fleet.refusals().keys() >= {"malformed", "unknown device", "bad MAC", "bad tag", "replay"}

    assert rig.gateway.receive(capture) == []
    rig.restart()
    assert rig.gateway.receive(capture) == rig.gateway.receive(reversed(capture)) == []
    assert list(rig.fleet.readings()) == printed


def test_a_reading_keeps_the_time_of_its_arrival_however_long_it_waits(rig):
    *enc, first, second = sent(rig.sensor(), b"a", b"b")
    assert rig.gateway.receive([Arrival(first, 1000.5), Arrival(first, 1500)]) == []
    readings = rig.gateway.receive([*enc, Arrival(second, 2000)])
    assert [each.time for each in readings] == [each.time for each in rig.fleet.readings()] == [1000.5, 2000]
    for time in (-1, 1.7e12, float("nan")):
        with pytest.raises(InputError, match="seconds since 1970"):
            rig.gateway.receive([Arrival(first, time)])


def test_no_flipped_bit_is_stored_or_spoils_the_session(rig):
    frames = sent(rig.sensor(), b"first", b"second")
    for frame in (frames[0], frames[FRAGMENTS - 1]):
        assert rig.gateway.receive([frame, *(flipped(frame, bit) for bit in range(8 * len(frame)))]) == []
    assert data_of(rig.gateway.receive(frames[1 : FRAGMENTS - 1] + frames[-2:-1])) == [b"first"]
    assert rig.gateway.receive(flipped(frames[-1], bit) for bit in range(8 * len(frames[-1]))) == []
    assert data_of(rig.gateway.receive(frames[-1:])) == [b"second"]


@pytest.mark.parametrize(("number", "size"), [(3, 20), (3, 1), (0, 1), (0, 2000), (54, 20), (200, 20)])
def test_a_forgery_with_a_right_mac_lasts_one_pass(rig, number, size):
    (identity,) = rig.fleet.add(rig.key.public_key)
    frames = sent(Sensor(rig.key.public_key, Store(identity.store())), b"first", b"second")
    forger = model.Device(identity.id, identity.psk, identity.seed)
    forger.advance()
    rig.gateway.receive([*frames[:FRAGMENTS], forger.fragment(number, bytes(size)), frames[-2]])
    assert "bad MAC" not in rig.gateway.refused
    assert b"second" in data_of(rig.gateway.receive(frames[:FRAGMENTS] + frames[-1:]))


def test_the_replay_window_has_256_places_and_survives_a_restart(rig):
    frames = sent(rig.sensor(), *counted(600))
    enc, readings = frames[:FRAGMENTS], frames[FRAGMENTS:]
    assert data_of(rig.gateway.receive([*enc, readings[0], readings[300]])) == [b"0", b"300"]
    rig.restart()
    late = [readings[number] for number in (44, 45, 45, 300, 299, 599, 343, 344)]
    assert data_of(rig.gateway.receive(late)) == [b"45", b"299", b"599", b"344"]
    assert rig.gateway.refused == rig.fleet.refusals() == {"too late": 2, "replay": 2}
    assert [(device.stored, device.lost) for device in rig.fleet.devices()] == [(6, 594)]


def test_the_two_highest_sessions_are_kept(rig):
    sensor, sessions = rig.sensor(), []
    for number in b"1234":
        sensor.reboot()
        sessions.append(sent(sensor, *(bytes([number, letter]) for letter in b"abc")))
    one, two, three, four = sessions
    assert data_of(rig.gateway.receive(one[:-3] + one[-2:-1] + three[:-2] + four[:-3])) == [b"1b", b"3a"]
    assert data_of(rig.gateway.receive([flipped(four[-1], 0), one[-1]])) == [b"1c"]  # only a tag moves them
    assert data_of(rig.gateway.receive(two[:-2] + one)) == [b"2a"]
    assert data_of(rig.gateway.receive(four[-1:] + two + three)) == [b"4c", b"3b", b"3c"]
    assert [(device.stored, device.lost) for device in rig.fleet.devices()] == [(7, 3)]


def test_256_readings_wait_for_enc_and_junk_for_other_sessions_goes_first(rig):
    frames = sent(rig.sensor(), *counted(257))
    junk = [b"\x11\0\0\1" + random.Random(number).randbytes(25) for number in range(500)]
    assert rig.gateway.receive(frames[1:] + junk) == []
    assert data_of(rig.gateway.receive(frames[:1])) == counted(256, start=1)
    assert rig.gateway.refused == {"no enc": 501}


def test_replayed_fragments_of_old_sessions_do_not_displace_the_newest(rig):
    sensor, old = rig.sensor(), []
    for _ in range(10):
        assert sensor.start() == 0
        old += sensor.take()[:5]
    sensor.reboot()
    frames = sent(sensor, b"new")
    assert data_of(rig.gateway.receive(frames[:30] + old + frames[30:])) == [b"new"]


def test_a_flood_grows_neither_memory_nor_the_database(rig):
    rig.fleet.add(rig.key.public_key, 500)
    rig.restart(waiting_bytes=1 << 18, max_joins=0)  # junk that looks like a join has a bound of its own
    chance, sensor = random.Random(0), rig.sensor()
    rig.gateway.receive(sent(sensor, b"before"))

    def flood():
        for _ in range(10):
            ids = [chance.randrange(1 << 24) for _ in range(300)] + [
                chance.randrange(502) for _ in range(300)
            ]
            junk = [chance.randbytes(chance.randrange(60)) for _ in range(300)]
            junk += [
                bytes([chance.choice(b"\x11\x12")]) + model.u24(each) + chance.randbytes(28) for each in ids
            ]
            assert rig.gateway.receive(junk) == []
        gc.collect()
        with contextlib.closing(sqlite3.connect(rig.database)) as db:
            return tracemalloc.get_traced_memory()[0], db.execute("PRAGMA page_count").fetchone()[0]

    tracemalloc.start()
    try:
        (memory, pages), _, _, (later_memory, later_pages) = (flood() for _ in range(4))
    finally:
        tracemalloc.stop()
    assert later_memory < memory + 50_000 < 1 << 19
    assert later_pages <= pages + 4
    assert data_of(rig.gateway.receive(sent(sensor, b"after"))) == [b"after"]


def test_a_failed_commit_changes_nothing_and_can_be_tried_again(rig):
    established, starting = rig.sensor(frame_bytes=1000), rig.sensor()
    frames = sent(starting, b"waited")
    rig.gateway.receive(sent(established, b"early") + frames[1:])
    batch = [frames[0], b"junk", *sent(established, *[bytes(900)] * 50)]
    pages = rig.fleet._database.value("PRAGMA page_count")
    rig.fleet._database.rows(f"PRAGMA max_page_count = {pages + 2}")  # SQLite's own way to a full disk
    with pytest.raises(StorageError, match="disk is full"):
        rig.gateway.receive(batch)
    assert data_of(rig.fleet.readings()) == [b"early"]
    rig.fleet._database.rows("PRAGMA max_page_count = 100000")
    assert data_of(rig.gateway.receive(batch)) == [b"waited", *[bytes(900)] * 50]
    assert rig.gateway.refused == rig.fleet.refusals() == {"malformed": 1}


def test_revoking_takes_effect_at_once_and_erases_the_psk(rig):
    sensor = rig.sensor()
    psk = bytes(sensor.store.data[6:38])
    rig.gateway.receive(sent(sensor, b"sound"))
    with Fleet(rig.database) as elsewhere:
        with pytest.raises(InputError, match="no device has the id 2"):
            elsewhere.revoke([1, 2])
        assert data_of(rig.gateway.receive(sent(sensor, b"still"))) == [b"still"]
        elsewhere.revoke([1])
    assert rig.gateway.receive(sent(sensor, b"stolen")) == []
    assert rig.gateway.refused == {"revoked device": 1}
    assert not any(psk in path.read_bytes() for path in rig.folder.glob("fleet.db*"))
    assert rig.fleet.add(rig.key.public_key)[0].id == 2


@pytest.mark.parametrize("set_name", ["mlkem768", "ees743ep1"])
def test_devices_move_to_a_new_key_one_by_one(rig, set_name):
    old, new = key_of(set_name), PrivateKey.generate(set_name)
    rig.restart(old, new)
    stays, moves = rig.sensor(old), rig.sensor(old)
    assert len(rig.gateway.receive(sent(stays, b"") + sent(moves, b""))) == 2
    moves = Sensor(new.public_key, moves.store)
    assert len(rig.gateway.receive(sent(stays, b"") + sent(moves, b""))) == 2
    rig.restart(new)
    assert data_of(rig.gateway.receive(sent(stays, b"old") + sent(moves, b"new"))) == [b"new"]
    assert rig.gateway.refused == {"bad tag": 1}
    rig.restart(key_of("mlkem512"))
    assert (rig.gateway.receive(sent(moves, b"")), rig.gateway.refused) == ([], {"no key": 1})


def test_a_public_key_is_refused_before_any_frame(rig):
    with pytest.raises(InvalidKeyError, match="not a PublicKey"):
        Gateway(rig.fleet, rig.key, rig.key.public_key)


def test_two_gateways_on_one_database_store_a_reading_once(rig):
    frames = sent(rig.sensor(), *counted(3))
    with Fleet(rig.database) as shared:
        other = Gateway(shared, rig.key)
        assert data_of(rig.gateway.receive(frames[:-2]) + other.receive(frames[:-1])) == counted(2)
        assert data_of(rig.gateway.receive(frames) + other.receive(frames)) == [b"2"]


def test_readings_waiting_at_one_gateway_are_stored_once_another_has_their_enc(rig):
    frames = sent(rig.sensor(), *counted(4))
    assert rig.gateway.receive(frames[1:-2]) == []
    with Fleet(rig.database) as shared:
        assert data_of(Gateway(shared, rig.key).receive([frames[0], *frames[-3:-1]])) == counted(3)
    assert (rig.gateway.finish(), rig.fleet.refusals()) == ([], {"replay": 1})


@pytest.mark.parametrize("set_name", ["mlkem512", "mlkem1024", "ees743ep1"])
def test_firmware_with_a_key_of_another_set_is_noticed(rig, set_name):
    assert rig.gateway.receive(sent(Sensor(key_of(set_name).public_key, rig.sensor().store), b"a")) == []
    assert rig.gateway.finish() == []
    assert (rig.gateway.refused.keys(), rig.gateway.refused["no enc"]) == ({"wrong set", "no enc"}, 1)


def test_sessions_that_leave_the_cache_come_back(rig, monkeypatch):
    monkeypatch.setattr(keyring, "CACHED_SESSIONS", 2)
    sensors = [rig.sensor() for _ in range(5)]
    for reading in counted(3):
        assert (
            data_of(rig.gateway.receive(frame for each in sensors for frame in sent(each, reading)))
            == [reading] * 5
        )
    assert len(rig.gateway._verifier.keyring.confirmed) == 2
