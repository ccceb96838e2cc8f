"""What version 1 stored still works. Never change a sample: add one for a new version."""

import json

import pytest
from node.programs import HERE

from lab.bench.node import CountingNode
from models.node import Ratchet, reply, seal

SAMPLES = HERE / "samples"
FACTS = json.loads((SAMPLES / "facts-1.json").read_text())
ROOT, NEW_ROOT = bytes.fromhex(FACTS["root"]), bytes.fromhex(FACTS["pending root"])


def frame(root, stage, reading):
    """By the model that was written from the protocol's page."""
    header = b"\x80" + FACTS["id"].to_bytes(3, "big") + (stage << 8).to_bytes(4, "big")
    return header + seal(Ratchet.planted(root, stage).take(), header, b"", reading)


def node_on(name):
    node = CountingNode(16 if name.startswith("flash") else 0)
    node.eeprom[:] = (SAMPLES / name).read_bytes()
    node.reboot()
    return node


def test_the_identity_gives_the_image(package):
    node = CountingNode()
    node.provision((SAMPLES / "identity-1.bin").read_bytes())
    assert node.eeprom == (SAMPLES / "eeprom-new-1.bin").read_bytes()
    assert node_on("eeprom-new-1.bin").seal(b"first") == frame(ROOT, 1, b"first")


@pytest.mark.parametrize("name", ["eeprom-renewing-1.bin", "flash-renewing-1.bin"])
def test_a_node_carries_on_in_the_midst_of_a_renewal(name, package):
    node, stage, number = node_on(name), FACTS["stage"], FACTS["command"]
    assert node.id == FACTS["id"]
    assert node.seal(b"old") == frame(ROOT, stage, b"old")
    assert node.open(reply(ROOT, stage << 8, bytes(7), number, b"again")) == b""
    assert node.open(reply(ROOT, stage << 8, bytes(7), number + 1, b"new")) == b"new"
    assert node.announce().hex() == FACTS["next piece"]
    assert node.open(reply(NEW_ROOT, 0, bytes(7), node.id, kind=0xB1)) == b""
    assert node.seal(b"renewed") == frame(NEW_ROOT, stage + 1, b"renewed")
