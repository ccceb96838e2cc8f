"""Commands to a node: in order, at most once, and with a state that tells the truth."""

import random
import time

import pytest
from gateway.field import wakes

from lab.node import DUE_POLL
from wattle import Error, InputError
from wattle.link import Arrival


@pytest.fixture
def clock(monkeypatch):
    now = [1_800_000_000.0]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


def test_one_is_outstanding_and_is_repeated_until_it_is_acknowledged(field):
    node = field.node()
    for data in (b"!", bytes(4072)):
        assert field.fleet.send(node.id, data).state == "queued"
    frame = node.seal(b"")
    field.gateway.receive([Arrival(frame, origin="north mast")])
    assert field.states(node) == ["queued", "queued"]  # until a channel has asked for it
    (lost,) = field.gateway.replies()
    assert (len(lost.frame), lost.device, lost.answers, lost.origin) == (25, node.id, frame, "north mast")
    assert (field.states(node), field.gateway.replies()) == (["sent", "queued"], [])
    assert field.exchange(node, *wakes(node, 1)) == [b"!"]
    assert field.exchange(node, *wakes(node, 1)) == [b""]
    assert field.exchange(node, node.poll()) == [bytes(4072)]
    assert (field.states(node), field.fleet.node(node.id).open_commands) == (["done", "sent"], 1)
    assert field.exchange(node, node.poll()) == field.exchange(node, node.seal(b"")) == []
    assert field.states(node) == ["done", "done"]


def test_only_a_frame_that_is_new_and_the_latest_is_answered(field):
    node = field.node()
    late, frame = wakes(node, 2)
    field.hear(frame)
    field.fleet.send(node.id, b"open")
    assert field.exchange(node, frame) == field.exchange(node, late) == []
    assert field.states(node) == ["queued"]


def test_a_time_to_live_ends_in_expired_or_unconfirmed(field, clock):
    node = field.node()
    for data, ttl in ((b"sent", 60), (b"never sent", 60), (b"patient", None)):
        field.fleet.send(node.id, data, ttl=ttl)
    assert field.exchange(node, node.seal(b"")) == [b"sent"]
    clock[0] += 60
    assert field.states(node) == ["unconfirmed", "expired", "queued"]
    assert field.exchange(node, node.poll()) == [b"patient"]
    assert field.states(node) == ["done", "expired", "sent"]  # the acknowledgement counts, however late


def test_cancelling_or_revoking_ends_the_queue_even_with_a_reply_due(field):
    node = field.node()
    field.fleet.send(node.id, b"too long for its buffer")
    field.fleet.send(node.id, b"behind it")
    field.hear(node.seal(b""))
    field.gateway.replies()
    assert field.fleet.cancel(node.id) == 2
    field.fleet.send(node.id, b"last")
    field.hear(node.seal(b""))
    field.fleet.revoke([node.id])
    assert (field.gateway.replies(), field.states(node)) == ([], ["unconfirmed", "expired", "expired"])
    with pytest.raises(InputError, match="is revoked"):
        field.fleet.send(node.id, b"more")


def test_numbers_follow_the_clock_and_never_fall(field, clock):
    node, numbers = field.node(), []
    for step in (0, 0, 100, -5000):
        clock[0] += step
        numbers.append(field.fleet.send(node.id, b"x").number - 1_800_000_000)
    assert numbers == [0, 1, 100, 101]
    clock[0] = 2**32
    with pytest.raises(Error, match="clock"):
        field.fleet.send(node.id, b"x")


def test_a_restored_database_repeats_neither_a_nonce_nor_a_command(field, clock):
    node = field.node()
    field.fleet.send(node.id, b"first")
    field.back_up()
    frame = node.seal(b"")
    field.hear(frame)
    (before,) = field.gateway.replies()
    assert node.open(before.frame) == b"first"
    clock[0] += 100
    field.fleet.send(node.id, b"second")
    assert field.exchange(node, node.poll()) == [b"second"]

    field.restore()
    field.hear(frame)
    (after,) = field.gateway.replies()
    assert after.frame[:16] != before.frame[:16]
    assert node.open(after.frame) == b""
    assert field.exchange(node, node.poll()) == []
    clock[0] -= 50  # the node's own number, which the poll has told, outranks the clock
    field.fleet.send(node.id, b"third")
    assert field.exchange(node, node.seal(b"")) == [b"third"]
    assert field.states(node) == ["unconfirmed", "sent"]


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.wide) for seed in range(2, 12))]
)
def test_in_order_and_once_under_loss_lateness_reboots_replays_and_renewals(field, seed):
    chance, node = random.Random(seed), field.node()
    commands = [b"command %d" % number for number in range(25)]
    waiting, handed, under_way, uplinks, replies = commands.copy(), [], [], [], []

    def transmit(frame):
        uplinks.append(frame)
        due, under_way[:] = under_way[:], []  # these come one frame late
        field.gateway.receive([frame] * (chance.random() > 0.3) + [chance.choice(uplinks)])
        for reply in field.gateway.replies():
            replies.append(reply.frame)
            chance.choice([[], due, under_way]).append(reply.frame)
        for reply in due + chance.sample(replies, min(2, len(replies))) * (chance.random() < 0.3):
            if chance.random() < 0.2:
                node.reboot()
            handed.extend(filter(None, [node.open(reply)]))

    while field.states(node) != ["done"] * len(commands):
        assert len(uplinks) < 2000
        if waiting and chance.random() < 0.3:
            field.fleet.send(node.id, waiting.pop(0))
        for event, odds in ((node.reboot, 0.5), (field.restart, 0.05), (node.renew, 0.03)):
            if chance.random() < odds:
                event()
        transmit(node.poll() if node.due & DUE_POLL and chance.random() < 0.8 else node.seal(b"21.5"))
        if piece := node.announce():
            transmit(piece)
        assert handed == commands[: len(handed)]
        assert field.states(node).count("done") <= len(handed)
    assert handed == commands
    assert not any(node.reboot() or node.open(reply) for reply in replies)
    assert len({reply[:16] for reply in replies}) == len(replies)
