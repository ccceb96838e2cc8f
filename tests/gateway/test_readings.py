"""A node's readings at the gateway: the replay window, loss, clones and junk."""

import random

import pytest
from gateway.field import flipped, wakes
from hypothesis import given
from hypothesis import strategies as st
from link.rig import sent

from lab.node import HostNode
from wattle import InputError, InvalidKeyError
from wattle.link import Arrival, Fleet, Gateway, StorageError
from wattle.link._frames import Cause, Uplink
from wattle.link._node import registry
from wattle.link._node.window import Window


def test_both_links_share_a_database_and_a_batch(field):
    first, node, second = field.sensor(), field.node("shed"), field.sensor()
    batch = [*sent(first, b"a"), Arrival(node.seal(b""), 1000), node.seal(bytes(4080)), *sent(second, b"b")]
    readings = field.gateway.receive(batch)
    assert [reading[2:] for reading in readings] == [
        (1, None, 1, 0, b"a"),
        (node.id, "shed", 1, 0, b""),
        (node.id, "shed", 1, 1, bytes(4080)),
        (2, None, 1, 0, b"b"),
    ]
    assert (readings[1].time, list(field.fleet.readings())) == (1000, readings)
    assert [(each.id, each.stored) for each in field.fleet.devices()] == [(1, 1), (2, 1), (node.id, 2)]
    assert (field.gateway.replies(), field.fleet.refusals()) == ([], {})


def test_a_change_to_its_row_in_devices_takes_effect_at_the_next_frame(field):
    node = field.node("shed")
    field.fleet.rename(node.id, "barn")
    assert [reading.name for reading in field.gateway.receive([node.seal(b"")])] == ["barn"]
    field.rows("UPDATE devices SET revoked = 1")
    assert (field.hear(node.seal(b"")), field.gateway.refused) == ([], {"revoked device": 1})


def test_ids_are_random_and_the_first_link_counts_around_them(field, monkeypatch):
    field.back_up()
    before = {node.id for node in field.fleet.add_nodes(field.key.public_key, [None] * 3)}
    field.restore()
    assert not before & {node.id for node in field.fleet.add_nodes(field.key.public_key, [None] * 3)}
    monkeypatch.setattr(registry, "LOWEST_ID", 2)
    draws = [2, 0, 0]
    monkeypatch.setattr(registry.secrets, "randbelow", lambda _: draws.pop())
    assert [node.id for node in field.fleet.add_nodes(field.key.public_key, [None] * 2)] == [2, 4]
    assert [device.id for device in field.fleet.add(field.key.public_key, 3)] == [1, 3, 5]


def test_a_frame_of_one_link_means_nothing_under_an_id_of_the_other(field):
    node, reading = field.node(), sent(field.sensor(), b"a")[-1]
    frame = node.seal(b"b")
    assert field.hear(reading[:1] + frame[1:4] + reading[4:], frame[:1] + reading[1:4] + frame[4:]) == []
    assert field.gateway.refused == {"unknown device": 2}


def test_every_frame_that_arrives_opens_by_itself_and_only_once(field):
    chance, node = random.Random(0), field.node()
    frames = wakes(node, 600)
    kept = [number for number in range(600) if chance.random() > 0.3 or number == 599]
    arrivals = sorted(kept * 2, key=lambda number: number + chance.uniform(0, 200))
    heard = []
    for at in range(0, len(arrivals), 100):
        heard += field.hear(*(frames[number] for number in arrivals[at : at + 100]))
        field.restart()
    assert sorted(map(int, heard)) == kept
    assert [(each.stored, each.lost) for each in field.fleet.devices()] == [(len(kept), 600 - len(kept))]


def test_however_long_it_went_unheard(field):
    node = field.node()
    assert field.hear(node.seal(b"first")) == [b"first"]
    for _ in range(257):
        for _ in range(257):  # it is now awake, and reserves 256 stages
            node.seal(b"")
        node.reboot()
    assert [(each.session, each.data) for each in field.gateway.receive(wakes(node, 1))] == [(65792, b"0")]


def test_the_window_holds_256_frames(field):
    frames = wakes(field.node(), 300)
    field.hear(*frames[:43], *frames[45:])
    assert field.hear(frames[44], frames[43]) == [b"44"]
    assert field.hear(frames[0], frames[20], frames[44], frames[-1]) == []
    assert field.gateway.refused == {"too late": 2, "replay": 3}


near = st.tuples(st.integers(1, 40), st.integers(0, 20))
anywhere = st.tuples(st.integers(1, 2**24 - 1), st.integers(0, 255))


@given(st.lists(near | anywhere, max_size=60), st.sampled_from([0, 250]))
def test_the_packed_window_acts_as_a_set_of_the_highest_counters(offers, filled):
    window, held = Window(0, False, 0, b"", b"", b"", b""), set()
    for stage, sequence in [(1 + number // 9, number % 9 * 3) for number in range(filled)] + offers * 2:
        counter = stage << 8 | sequence
        is_new = counter not in held and (len(held) < 256 or counter > min(held))
        cause = window.admit(
            Uplink(1, counter, False, False, False, bytes([counter % 251]) * 8, b"", 0, None)
        )
        assert cause in ([None] if is_new else [Cause.REPLAY, Cause.TOO_LATE])
        held = set(sorted(held | {counter})[-256:])
    assert [*window._counters()] == (sorted(held, reverse=True) or [0])
    assert len(window.jumps) == 4 * window.steps.count(0xFF)


def test_loss_counts_frames_and_not_the_stages_that_an_awake_node_reserved(field):
    node = field.node()
    awake = [node.seal(b"") for _ in range(1000)]
    field.hear(*awake[:250], *awake[260:500], *awake[800:])
    assert field.fleet.node(node.id).lost == 310
    field.hear(*wakes(node, 5)[2:], awake[799])
    assert field.fleet.node(node.id).lost == 311


def test_no_flipped_bit_or_junk_changes_anything_or_draws_a_reply(field):
    node, chance = field.node(), random.Random(0)
    field.hear(node.seal(b"before"))
    field.fleet.send(node.id, b"open")
    node.renew()
    frames, before = [node.seal(b"after"), node.poll(), node.announce()], field.dump()
    forged = [flipped(frame, bit) for frame in frames for bit in range(8 * len(frame))]
    forged += [frame[:length] for frame in frames for length in range(len(frame))]
    forged += [frame[:4] + chance.randbytes(40) for frame in frames for _ in range(100)]
    assert field.hear(*(frame for frame in forged if frame[:1] != b"\xa0")) == []
    assert (field.dump(), field.gateway.replies()) == (before, [])
    assert field.hear(*frames) == [b"after"]


@pytest.mark.parametrize("since", [0, 40, 300], ids=["at once", "40 wakes later", "beyond the window"])
def test_an_identity_that_is_used_twice_raises_an_alarm(field, since):
    node = field.node()
    twin = HostNode(field.key.public_key, node.eeprom)
    frames = wakes(node, since + 1)
    field.hear(*frames, *frames)
    assert (field.fleet.node(node.id).cloned, field.gateway.cloned) == (None, set())
    assert field.hear(Arrival(twin.seal(b"another"), 1000)) == []
    assert (field.fleet.node(node.id).cloned, field.gateway.cloned) == (1000, {node.id})


def test_so_does_a_store_that_forgets_its_writes(field):
    node = field.node()
    field.hear(*wakes(node, 20))
    kept = bytes(node.eeprom)
    field.hear(*wakes(node, 50))
    node.eeprom[:] = kept
    assert field.hear(*wakes(node, 4, start=100)) == []
    assert field.gateway.cloned == {node.id}


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_a_radio_that_pads_is_named(field, filler):
    node = field.node(frame_bytes=40)
    node.renew()
    frames = [node.seal(b"21.5"), node.poll(), node.announce()]
    assert field.hear(*(frame.ljust(64, filler) for frame in frames)) == []
    assert field.gateway.refused == {"padded": 3}


def test_two_gateways_store_a_reading_once_and_only_one_answers(field):
    node = field.node()
    field.fleet.send(node.id, b"open")
    frame = node.seal(b"a")
    with Fleet(field.database) as shared:
        other = Gateway(shared, field.key)
        assert (field.hear(frame), other.receive([frame])) == ([b"a"], [])
        assert (len(field.gateway.replies()), other.replies()) == (1, [])


def test_a_failed_commit_changes_nothing_and_draws_no_reply(field):
    node = field.node()
    field.fleet.send(node.id, b"open")
    batch = [node.seal(bytes(4000)) for _ in range(20)]
    field.rows(f"PRAGMA max_page_count = {field.rows('PRAGMA page_count')[0][0] + 2}")
    with pytest.raises(StorageError, match="disk is full"):
        field.gateway.receive(batch)
    assert field.gateway.replies() == []
    field.rows("PRAGMA max_page_count = 100000")
    assert len(field.hear(*batch)) == 20


def test_a_bad_argument_is_named_and_changes_nothing(field):
    node, fleet, key = field.node().id, field.fleet, field.key
    fleet.add(key.public_key)
    before = field.dump()
    for cause, call in [
        ("not a PrivateKey", lambda: fleet.add_node(key)),
        ("valid Unicode", lambda: fleet.add_nodes(key.public_key, ["good", "\udcff"])),
        ("that is a key", lambda: fleet.rename(node, key.to_pem())),
        ("no device has the id", lambda: fleet.rename(2**70, "x")),
        ("no node has the id 2", lambda: fleet.send(2, b"x")),
        ("uses the first link", lambda: fleet.send(1, b"x")),
        ("1 to 4,072 bytes, not 0", lambda: fleet.send(node, b"")),
        ("not 4,073", lambda: fleet.send(node, bytes(4073))),
        ("time to live", lambda: fleet.send(node, b"x", ttl=float("nan"))),
        ("a permit", lambda: fleet.permit_joins(float("inf"))),
        ("8 letters and digits", lambda: fleet.approve("1234")),
        ("no join with the code 1234-5670", lambda: fleet.approve("l234567o")),
        ("are the same", lambda: fleet.rekey(key, key)),
        ("not a PublicKey", lambda: fleet.rekey(key, key.public_key)),
    ]:
        with pytest.raises((InputError, InvalidKeyError), match=cause):
            call()
    assert field.dump() == before
