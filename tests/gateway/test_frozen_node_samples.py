"""Every later version must read these: a database of version 2, with its nodes' frames and storage.

They are never made again. In the sample, `shed` has renewed once and is two pieces short of renewing again.
"""

import shutil

import pytest
from link.rig import data_of, store_of_image

import lab
from lab.node import HostNode
from wattle import PrivateKey
from wattle.link import Fleet, Gateway, SlipDecoder

SAMPLES = lab.ROOT / "tests" / "gateway" / "samples"


@pytest.fixture
def key(package):
    return PrivateKey.load(lab.ROOT / "tests" / "package" / "samples" / "mlkem768.key")


@pytest.fixture
def fleet(tmp_path):
    with Fleet(shutil.copy(SAMPLES / "fleet.db", tmp_path)) as fleet:
        yield fleet


def test_the_database_keeps_its_nodes_windows_pieces_joins_and_commands(key, fleet):
    assert data_of(fleet.readings()) == [b"old", b"0", b"2", b"3", b"renewed"]
    nodes = {node.name: node for node in fleet.nodes()}
    assert {name: (n.revoked is None, n.stored, n.lost, n.pieces) for name, n in nodes.items()} == {
        "shed": (True, 4, 1, 30),
        "gone": (False, 0, 0, None),
        "imaged": (True, 0, 0, None),
        "unheard": (True, 0, 0, None),
    }
    assert [(each.data, each.state) for each in fleet.commands(nodes["shed"].id)] == [
        (b"one", "done"),
        (b"two", "queued"),
    ]
    shed, gate = (
        HostNode(key.public_key, (SAMPLES / f"{name}.eeprom").read_bytes()) for name in ("shed", "gate")
    )
    gateway, gate_id = Gateway(fleet, key), fleet.approve(gate.code())
    assert data_of(gateway.receive(SlipDecoder().feed((SAMPLES / "frames.slip").read_bytes()))) == [
        b"1",
        b"next",
    ]
    assert gateway.refused == {"replay": 1}
    renewal, join, command = (reply.frame for reply in gateway.replies())
    assert (shed.open(command), shed.open(renewal), gate.open(join), gate.id) == (b"two", b"", b"", gate_id)
    assert data_of(gateway.receive([shed.seal(b"a"), gate.seal(b"b")])) == [b"a", b"b"]


def test_an_image_and_an_identity_still_make_nodes(key, fleet):
    imaged = HostNode(key.public_key, store_of_image((SAMPLES / "imaged.hex").read_text())[1])
    unheard = HostNode(key.public_key)
    unheard.provision((SAMPLES / "unheard.bin").read_bytes())
    readings = Gateway(fleet, key).receive([imaged.seal(b""), unheard.seal(b"")])
    assert [reading.name for reading in readings] == ["imaged", "unheard"]
