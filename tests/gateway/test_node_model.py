"""The C node against a model that was written from the protocol page: every frame, and the stored record."""

import functools
import random

import pytest

import lab
from lab.keys import key_of
from lab.node import ChipNode, HostNode, chip_roots
from models import node as model

ROOT, ID = bytes(range(16)), 0xC0DB01
targets = pytest.mark.parametrize("target", ["host", "atmega1284", "cortex-m0"])


class Twins:
    """Makes each call on both, and gives the result that they agree on."""

    def __init__(self, target, set_name="mlkem768", frame_bytes=51):
        key = key_of(set_name).public_key
        ours, theirs = (functools.partial(random.Random(0).randbytes, 32) for _ in range(2))
        self.model = model.Node(set_name, key.to_bytes(), ours, frame_bytes)
        if target == "host":
            self.c = HostNode(key, frame_bytes=frame_bytes, entropy=theirs)
        else:
            machine = lab.machine(target, chip_roots(set_name))
            self.c = ChipNode(machine, key, frame_bytes=frame_bytes, entropy=theirs)
        self.root = ROOT
        self.chance = random.Random(1)

    def __getattr__(self, name):
        def call(*arguments):
            expected = getattr(self.model, name)(*arguments)
            assert getattr(self.c, name)(*arguments) == expected, name
            assert self.c.id == self.model.id
            if self.model.id:
                assert model.stored_record(self.c.eeprom) == self.model.record(), name
            return expected

        return call

    def reply(self, frame, number=0, command=b""):
        counter = int.from_bytes(frame[4:8], "big")
        return model.reply(self.root, counter, self.chance.randbytes(7), number, command)

    def confirm(self, piece):
        start = int.from_bytes(piece[4:7], "big") if self.model.id else 1
        self.root = self.model.announcement.root
        frame = model.reply(self.root, start - 1 << 8 | piece[7], self.chance.randbytes(7), ID, kind=0xB1)
        assert self.open(frame[:-1] + bytes([frame[-1] ^ 1])) is None
        assert self.open(frame) == self.open(frame) == b""


def provisioned(target, **options):
    twins = Twins(target, **options)
    twins.provision(model.identity(ID, ROOT))
    return twins


@targets
def test_a_whole_life(package, target):
    node = Twins(target)
    node.renew()
    piece = node.announce()
    node.code()
    node.reboot()
    node.announce()
    node.confirm(piece)
    frames = [node.seal(bytes(range(length))) for length in (0, 1, 15, 16, 17, 33)]
    assert node.open(node.reply(frames[-5], 50, b"too late")) == b""
    assert node.open(node.reply(frames[-4], 50, b"open the valve a little")) == b"open the valve a little"
    node.reboot()
    assert node.open(node.reply(frames[-1], 50, b"a repeat")) == b""
    assert node.open(node.reply(node.poll(), 2**32 - 1, b"!")) == b"!"
    node.renew()
    node.announce()
    node.seal(b"old session")
    node.confirm(node.announce())
    assert node.open(node.reply(node.seal(b"new session"))) == b""
    node.poll()


@pytest.mark.wide
@targets
def test_a_node_that_stays_awake(package, target):
    node = provisioned(target)
    assert [node.seal(b"")[0] for _ in range(258)][255:] == [0x80, 0x84, 0x84]
    node.reboot()
    assert node.seal(b"")[:8].hex() == "80c0db0100010000"


@pytest.mark.parametrize(
    ("set_name", "frame_bytes"), [("mlkem512", 32), ("mlkem768", 1120), ("mlkem1024", 255)]
)
def test_other_sets_and_sizes(package, set_name, frame_bytes):
    node = provisioned("host", set_name=set_name, frame_bytes=frame_bytes)
    for _ in range(2):
        node.renew()
        node.announce()
        node.confirm(node.announce())
    node.seal(b"renewed twice without a frame between")


@pytest.mark.wide
def test_unanswered_it_asks_then_renews_then_backs_off(package):
    node = provisioned("host", frame_bytes=32)
    node.renew()
    node.confirm(node.announce())
    asking = []
    for count in range(1, 129):
        assert node.announce() is None
        node.reboot()
        asking += [count] * (node.seal(b"")[0] & model.ASK > 0)
    assert asking == [*range(64, 129, 4)]
    assert [node.announce() is None for _ in range(134)][127:] == [
        False,
        True,
        False,
        True,
        True,
        False,
        True,
    ]


@pytest.mark.slow
def test_across_the_top_chains_first_step(package):
    node = provisioned("host")
    while node.model.ratchet.stage < 65536 - 256:  # each turn leaps 256 stages
        for _ in range(257):
            node.c.seal(b"")
        node.model.ratchet.take()
        node.model.ratchet.leap()
        node.reboot()
    node.renew()
    piece = node.announce()
    for _ in range(257):
        node.reboot()
        frame = node.seal(b"")
    assert node.open(node.reply(frame, 1, b"new top")) == b"new top"
    node.confirm(piece)
    node.seal(b"")


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.wide) for seed in (2, 3, 7))])
def test_calls_in_any_order(package, seed):
    node, chance, frames, piece = provisioned("host"), random.Random(seed), [], None
    for _ in range(120):
        action = chance.choice(["seal", "seal", "poll", "reboot", "reply", "renew", "announce", "confirm"])
        if action == "seal":
            frames.append(node.seal(chance.randbytes(chance.randrange(20))))
        elif action == "poll":
            frames.append(node.poll())
        elif action == "reply" and frames:
            number = node.model.command + chance.randrange(2)
            node.open(node.reply(chance.choice(frames[-6:]), number, chance.randbytes(3) if number else b""))
        elif action == "announce":
            piece = node.announce() or piece
        elif action == "confirm" and piece and chance.random() < 0.3:
            piece = node.confirm(piece)
        elif action in ("reboot", "renew"):
            getattr(node, action)()
