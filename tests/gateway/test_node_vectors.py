"""The published vectors hold for the model, the C node and the gateway, byte for byte."""

import itertools
import json
import time
import types

import pytest
from gateway import vectors

from lab.node import HostNode
from models import node as model
from wattle import PrivateKey, hpke
from wattle.link import _frames
from wattle.link._node import registry, replies

PUBLISHED = json.loads(vectors.PATH.read_text())
FRAMES = PUBLISHED["frames"]
JOIN = next(place for place, row in enumerate(FRAMES) if row["type"] == "join piece")


def raw(row, name="frame"):
    return bytes.fromhex(row[name])


@pytest.mark.slow
def test_the_model_makes_them(package):
    assert vectors.text() == vectors.PATH.read_text()


def test_they_have_every_type_of_frame():
    assert {row["frame"][:2] for row in FRAMES + PUBLISHED["flags"]} == {
        *("80", "81", "82", "84", "90", "a0", "b0", "b1", "b8", "b9")
    }


@pytest.mark.parametrize(("life", "frame_bytes"), [(FRAMES[:JOIN], 51), (FRAMES[JOIN:], 222)])
def test_the_c_node_makes_and_takes_them(package, life, frame_bytes):
    key = PrivateKey.from_bytes(raw(PUBLISHED, "private_key"), "mlkem768").public_key
    node = HostNode(key, frame_bytes=frame_bytes, entropy=lambda: raw(row, "entropy"))
    for row in life:
        if row.get("reboot"):
            node.reboot()
        if "entropy" in row:
            node.renew()
        if row["type"] == "identity":
            node.provision(raw(row))
        elif row["type"] in ("reply", "confirmation"):
            assert node.open(raw(row)) == raw(row, "command")
        elif row["type"] == "status":
            assert _frames.parse(raw(row), 0) == _frames.Status(row["state"], node.id, is_node=True)
        elif row["type"] == "reading":
            assert node.seal(raw(row, "text")) == raw(row)
        else:
            assert (node.poll() if row["type"] == "poll" else node.announce()) == raw(row)
        assert "code" not in row or node.code() == row["code"]


@pytest.fixture
def fixed(field, monkeypatch):
    """A gateway whose clock and chance are those of the vectors."""
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000.0)
    monkeypatch.setattr(registry.secrets, "randbelow", lambda _: vectors.ID - registry.LOWEST_ID)
    assert field.key.to_bytes() == raw(PUBLISHED, "private_key")
    return field


def provision(field, monkeypatch):
    export = hpke.Sender.export
    with monkeypatch.context() as patch:
        patch.setattr(
            hpke.Sender,
            "export",
            lambda self, why, size: raw(FRAMES[1], "root") if why else export(self, why, size),
        )
        assert field.fleet.add_node(field.key.public_key).identity == raw(FRAMES[1])


@pytest.mark.parametrize("life", [FRAMES[3:JOIN], FRAMES[JOIN:]], ids=["provisioned", "joined"])
def test_the_gateway_takes_and_makes_them(fixed, monkeypatch, life):
    if life[0]["type"] == "reading":
        provision(fixed, monkeypatch)
    fixed.fleet.permit_joins(60)
    for row, following in itertools.pairwise([*life, {}]):
        if following.get("command"):
            fixed.fleet.send(vectors.ID, raw(following, "command"))
        if "random" not in row:
            assert fixed.hear(raw(row)) == ([raw(row, "text")] if row["type"] == "reading" else [])
        elif row.get("number") != 0:  # the node had not asked for that one
            monkeypatch.setattr(
                replies, "os", types.SimpleNamespace(urandom=lambda _, row=row: raw(row, "random"))
            )
            assert [reply.frame for reply in fixed.gateway.replies()] == [raw(row)]
    assert (fixed.gateway.replies(), fixed.gateway.refused) == ([], {})


def test_the_gateway_reaches_every_key_and_reads_the_flags(fixed, monkeypatch):
    provision(fixed, monkeypatch)
    assert fixed.hear(*map(raw, PUBLISHED["flags"])) == [b"21.5"] * 2
    assert len(fixed.gateway.replies()) == 1
    for row in PUBLISHED["keys"]:
        header = b"\x82" + model.u24(vectors.ID) + model.u24(row["stage"]) + b"\7"
        assert fixed.hear(header + model.seal(raw(row, "stage_key"), header, b"", b"x")) == [b"x"]
    (reply,) = fixed.gateway.replies()
    assert model.unseal(raw(row, "reply_key"), reply.frame[:16], reply.frame[16:]) == b""
