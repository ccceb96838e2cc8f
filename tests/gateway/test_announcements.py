"""Renewals and joins at the gateway."""

import random
import time

import pytest
from gateway.field import PIECES, flipped, pieces, wakes

from lab.keys import key_of
from lab.node import HostNode
from models import node as model
from wattle import InputError, PrivateKey
from wattle.link import Fleet, Gateway

both_kinds = pytest.mark.parametrize("kind", ["renewal", "join"])


def announcer(field, kind, **options):
    field.fleet.permit_joins(600)
    return field.node(**options) if kind == "renewal" else field.blank(**options)


@both_kinds
@pytest.mark.parametrize(
    ("set_name", "kdf", "frame_bytes"),
    [
        ("mlkem512", "hkdf-sha256", 32),
        ("mlkem1024", "shake256", 4096),
        ("xwing", "shake256", 51),
        ("sntrup761", "shake256", 222),
        ("ees743ep1", "hkdf-sha256", 51),
    ],
)
def test_the_gateway_finds_the_key_and_the_kdf(field, kind, set_name, kdf, frame_bytes):
    key = key_of(set_name)
    field.restart(field.key, PrivateKey.generate(set_name), key)
    node = announcer(field, kind, key=key, kdf=kdf, frame_bytes=frame_bytes)
    field.announce(node)
    assert field.hear(node.seal(b"a")) == [b"a"]
    (known,) = field.fleet.nodes()
    assert (known.kem, known.kdf, known.firmware_key) == (set_name, kdf, key.fingerprint)
    assert (known.renewed is not None, known.lost, field.fleet.refusals()) == (kind == "renewal", 0, {})


@both_kinds
def test_any_k_pieces_do_across_reboots_and_gateways(field, kind):
    node = announcer(field, kind)
    made = [node.reboot() or pieces(node, 1)[0] for _ in range(100)]
    *others, last = random.Random(0).sample(made, PIECES)
    for piece in others:
        with Fleet(field.database) as shared:
            assert Gateway(shared, field.key).receive([piece, piece]) == []
    (progress,) = field.fleet.joins() or field.fleet.nodes()
    assert (progress.pieces, progress.pieces_needed, progress.heard is not None) == (31, 32, True)
    assert field.exchange(node, last) == [b""]
    assert (field.hear(node.seal(b"a")), node.announce()) == ([b"a"], None)
    assert field.rows("SELECT * FROM announcements") == []


@both_kinds
def test_only_a_higher_piece_is_confirmed_again_and_only_until_the_session_is_used(field, kind):
    node = announcer(field, kind)
    made = pieces(node, 40)
    field.hear(*made[3 : 3 + PIECES])
    assert len(field.gateway.replies()) == 1  # and lost
    assert field.exchange(node, *made[:35], flipped(made[36], 0)) == []
    assert field.exchange(node, made[36]) == [b""]
    assert field.exchange(node, made[36]) == field.exchange(node, node.seal(b""), made[39]) == []


@both_kinds
@pytest.mark.parametrize("since", ["nothing", "renewals", "revocation"])
def test_a_recording_creates_nothing_and_resets_nothing(field, kind, since):
    node = announcer(field, kind)
    recording = [*field.announce(node), node.seal(b"a")]
    field.hear(recording[-1])
    if since == "renewals":
        field.announce(node)
        field.exchange(node, *wakes(node, 300))
    elif since == "revocation":
        field.fleet.revoke([node.id])
    before = field.dump()
    assert field.exchange(node, *recording[:20]) == []
    assert field.dump() == before
    assert field.exchange(node, *recording) == []
    assert field.dump() == before


def test_a_node_that_is_revoked_meanwhile_gets_no_confirmation(field):
    node = field.node()
    field.hear(*pieces(node))
    field.fleet.revoke([node.id])
    assert field.gateway.replies() == []


def test_a_recorded_join_with_its_tags_spoilt_creates_nothing(field):
    node = announcer(field, "join")
    recording, before = field.announce(node), field.dump()
    assert field.exchange(node, *(flipped(piece, 0) for piece in recording)) == []
    assert field.dump() == before


def test_an_abandoned_renewal_does_not_disturb_the_next(field):
    node, other_key = field.node(), key_of("mlkem512")
    field.restart(field.key, other_key)
    old = pieces(node, 20)
    node = HostNode(other_key.public_key, node.eeprom)
    assert node.announce() is None  # the firmware's key has changed, so it starts again
    new = pieces(node, 23)
    field.hear(*old[:10], *new[:10], *old[10:])
    assert field.rows("SELECT count FROM announcements") == [(10,)]
    assert field.exchange(node, *new[10:]) == [b""]
    assert field.rows("SELECT * FROM announcements") == []


def test_renewals_that_the_node_never_hears_confirmed_leave_it_its_session(field):
    keys, node = [field.key, key_of("mlkem512")], field.node()
    field.restart(*keys)
    for turn in range(7):  # each change of the firmware's key starts another
        node = HostNode(keys[turn % 2].public_key, node.eeprom, frame_bytes=1120, entropy=field.entropy)
        field.hear(*filter(None, pieces(node, 2)))
        assert len(field.gateway.replies()) == 1
    assert field.hear(node.seal(b"a")) == [b"a"]
    assert field.rows("SELECT length(secrets) FROM nodes") == [(48 + 5 * 49,)]


def test_no_reading_is_lost_to_a_renewal_and_the_old_session_lapses(field):
    node = field.node()
    late, too_late = wakes(node, 2)
    field.hear(*pieces(node))
    (confirmation,) = field.gateway.replies()
    assert field.hear(node.seal(b"still the old one")) == [b"still the old one"]
    assert field.fleet.node(node.id).confirming
    node.open(confirmation.frame)
    assert len(field.hear(*wakes(node, 254))) == 254
    assert (field.hear(late), field.fleet.node(node.id).confirming) == ([b"0"], False)
    field.hear(*wakes(node, 2))
    assert (field.hear(too_late), field.gateway.refused) == ([], {"old session": 1})


def test_a_renewal_shuts_the_old_store_out(field):
    node = field.node()
    stolen = HostNode(field.key.public_key, node.eeprom)
    field.announce(node)
    field.fleet.send(node.id, b"secret")
    field.hear(*wakes(node, 1))
    (reply,) = field.gateway.replies()
    assert (stolen.open(reply.frame), node.open(reply.frame)) == (None, b"secret")
    assert field.exchange(stolen, *wakes(stolen, 5)) == []
    assert [reading.data for reading in field.fleet.readings()] == [b"0"]


def test_after_a_restore_from_before_its_renewal_a_node_finds_its_way_back(field):
    node = field.node()
    field.back_up()
    field.announce(node)
    assert [field.exchange(node, *wakes(node, 1)) for _ in range(64)] == [[]] * 63 + [[b""]]
    field.restore()
    assert field.hear(*wakes(node, 128)) == []
    assert field.exchange(node, *(node.announce() for _ in range(PIECES))) == [b""]
    assert field.hear(node.seal(b"back")) == [b"back"]


@both_kinds
def test_a_key_that_the_gateway_lacks_is_named_and_costs_no_reading(field, kind):
    node = announcer(field, kind, key=PrivateKey.generate())
    assert field.exchange(node, *pieces(node)) == []
    assert (field.gateway.refused, field.rows("SELECT * FROM announcements")) == ({"bad announcement": 1}, [])
    assert kind == "join" or field.hear(node.seal(b"a")) == [b"a"]


def test_a_join_waits_for_its_code(field):
    node, stranger = field.blank(), field.blank()
    assert field.exchange(node, *pieces(node, 40), *pieces(stranger)) == []
    assert {join.code for join in field.fleet.joins()} == {node.code(), stranger.code()}
    assert list(field.fleet.devices()) == []
    field.restart()
    code = node.code()
    device = field.fleet.approve(f" {code.lower().replace('-', ' ')}\n", "shed")
    assert field.exchange(node, node.announce(), stranger.announce()) == [b""]
    assert [(each.device, each.name) for each in field.gateway.receive([node.seal(b"")])] == [
        (device, "shed")
    ]
    with pytest.raises(InputError, match=f"already, as node {device}"):
        field.fleet.approve(code)


def test_a_permit_admits_nodes_that_ask_in_its_time_and_no_recording(field, monkeypatch):
    early, late = field.blank(), field.blank()
    recording = pieces(early, 40)
    field.hear(*recording)
    field.fleet.permit_joins(60)
    assert (field.exchange(early, *recording), list(field.fleet.nodes())) == ([], [])
    assert field.exchange(early, early.announce()) == [b""]
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert field.exchange(late, *pieces(late, 40)) == []
    assert [each.id for each in field.fleet.nodes()] == [early.id]


def test_after_junk_under_its_handle_a_join_starts_again(field):
    node = announcer(field, "join")
    made = pieces(node, 2 * PIECES)
    assert field.exchange(node, flipped(made[0], 200), *made[1:PIECES]) == []
    assert field.exchange(node, *made[PIECES:]) == [b""]


@pytest.mark.wide
def test_a_strangers_join_under_the_same_handle_blocks_nothing(field):
    node = field.blank()
    made = pieces(node, PIECES + 1)
    for number in range(6):
        stranger = model.Node("mlkem768", field.key.public_key.to_bytes(), None, 1120)
        stranger.announcement = model.Announcement(bytes([number]) * 16, made[0][1:7])
        field.hear(stranger.announce())
    field.hear(*made[:PIECES])
    assert len(field.fleet.joins()) == 4
    field.fleet.approve(node.code())
    assert field.exchange(node, made[-1]) == [b""]


def test_junk_joins_fill_no_table_and_push_out_neither_a_real_one_nor_a_renewal(field):
    field.restart(max_joins=64)
    chance, joining, renewing = random.Random(0), announcer(field, "join"), field.node()
    field.hear(*pieces(joining, 2), *pieces(renewing, 1))
    for _ in range(PIECES - 2):
        field.hear(*(b"\xa0" + chance.randbytes(50) for _ in range(100)))
        assert len(field.fleet.joins()) <= 64
        field.exchange(joining, joining.announce())
    assert joining.id != 0
    assert field.exchange(renewing, *pieces(renewing, PIECES - 1)) == [b""]
    assert field.gateway.refused["too many joins"] > 2900


def test_a_limit_of_0_turns_joining_off(field):
    field.restart(max_joins=0)
    node = announcer(field, "join")
    assert (field.exchange(node, *pieces(node)), field.gateway.refused) == ([], {"too many joins": PIECES})


@pytest.mark.wide
def test_a_crowd_beyond_the_limit_joins_in_waves(field):
    field.restart(max_joins=8)
    crowd = [announcer(field, "join", frame_bytes=300) for _ in range(40)]
    for _ in range(60):
        for node in crowd:
            if not node.id:
                field.exchange(node, *pieces(node, 1))
    assert len({node.id for node in crowd} - {0}) == 40
