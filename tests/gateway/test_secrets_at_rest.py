"""What the database holds of a node's secrets, and moving them to another key."""

import contextlib
import sqlite3

import pytest
from gateway.field import pieces, wakes

from lab.keys import key_of
from models import node as model
from wattle import Error, PrivateKey
from wattle.link import _fleet
from wattle.link._node import vaults


def keys_from(root):
    """All that follow from a root in its first stages."""
    ratchet = model.Ratchet.planted(root, 1)
    return [root, model.F(root, model.RENEWAL), ratchet.top, ratchet.middle, ratchet.take(), ratchet.take()]


def test_the_database_holds_no_key_and_opens_nothing_without_the_gateways(field):
    new, node = field.fleet.add_node(field.key.public_key), field.blank()
    node.provision(new.identity)
    assert new.identity[4:8].hex() not in repr(new) and "\\x" not in repr(new)
    field.hear(*wakes(node, 2))
    roots = [new.identity[4:20]]
    for identity in (new.identity, None):  # a renewal, and a join that waits
        twin = model.Node("mlkem768", field.key.public_key.to_bytes(), field.entropy, 1120)
        if identity:
            twin.provision(identity)
        field.hear(*pieces(twin, 1))
        roots.append(twin.announcement.root)
    assert field.fleet.node(node.id).confirming and len(field.fleet.joins()) == 1
    assert not any(key in field.on_disk() for root in roots for key in keys_from(root))

    thief = PrivateKey.generate()
    field.restart(thief)
    field.hear(node.seal(b"a"))
    field.rows("UPDATE vaults SET key = ?", thief.fingerprint)
    assert (field.hear(node.seal(b"a")), field.gateway.refused) == ([], {"no key": 1, "damaged record": 1})


def test_a_node_that_is_heard_needs_no_decapsulation_of_its_own_again(field, monkeypatch):
    monkeypatch.setattr(vaults, "CACHED_VAULTS", 2)
    nodes = [field.node() for _ in range(5)]
    assert len(field.hear(*(node.seal(b"") for node in nodes[1:]))) == 4
    assert field.rows("SELECT own FROM vaults ORDER BY own") == [(0,), (1,)]
    assert len(field.hear(*(node.seal(b"") for node in nodes))) == 5
    assert (field.rows("SELECT own FROM vaults"), len(field.gateway._verifier.vault_keys._opened)) == (
        [(1,)],
        2,
    )


def test_revoking_takes_effect_at_once_and_erases_the_secrets(field):
    heard, unheard = field.node(), field.node()
    field.hear(heard.seal(b""), *pieces(heard, 3))
    held = field.rows("SELECT secrets FROM nodes UNION ALL SELECT enc FROM vaults WHERE NOT own")
    field.fleet.revoke([heard.id, unheard.id])
    assert field.hear(heard.seal(b""), heard.announce(), unheard.seal(b"")) == []
    assert (field.gateway.refused, field.rows("SELECT * FROM announcements")) == ({"revoked device": 3}, [])
    assert [blob[-32:] in field.on_disk() for (blob,) in held] == [False] * 3


@pytest.mark.parametrize("set_name", ["mlkem768", "ees743ep1"])
def test_moving_to_a_new_key_needs_no_visit(field, set_name, monkeypatch):
    monkeypatch.setattr(_fleet, "_REWRAP_ROWS", 2)
    old, new = field.key, PrivateKey.generate(set_name)
    nodes, joining = [field.node() for _ in range(5)], field.blank()
    field.restart(old, new)
    field.hear(nodes[0].seal(b""), *pieces(joining))
    held = field.rows("SELECT enc FROM vaults")
    assert (field.fleet.rekey(old, new), field.fleet.rekey(old, new)) == (5, 0)
    assert not any(enc[:32] in field.on_disk() for (enc,) in held)
    field.announce(nodes[1])  # to the key in its firmware, at a gateway that has run all along
    assert {each.key for each in field.fleet.nodes()} == {new.fingerprint}

    field.restart(old)
    assert (field.hear(nodes[0].seal(b"")), field.gateway.refused) == ([], {"no key": 1})
    field.restart(new)
    field.fleet.approve(joining.code())
    assert field.exchange(joining, joining.announce()) == [b""]
    assert len(field.hear(*(node.seal(b"") for node in [*nodes, joining]))) == 6


@pytest.mark.parametrize("value", [b"", b"short", bytes(200), "text", 7, None])
def test_a_damaged_record_is_named_and_harms_no_other_node(field, value):
    damaged, sound = field.node(), field.node()
    with contextlib.closing(sqlite3.connect(field.database, isolation_level=None)) as db:
        db.execute("UPDATE nodes SET secrets = ? WHERE id = ?", (value, damaged.id))
    assert field.hear(damaged.seal(b"a"), sound.seal(b"b")) == [b"b"]
    assert field.gateway.refused == {"damaged record": 1}
    with pytest.raises(Error, match=f"damaged record of node {damaged.id}"):
        field.fleet.rekey(field.key, key_of("mlkem512"))
