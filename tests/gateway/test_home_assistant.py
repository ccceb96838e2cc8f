"""Home Assistant's discovery: its messages, and what a real Home Assistant makes of them."""

import contextlib
import json
import re
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from gateway.viewing import AWKWARD, HOUR, give_decoder, heard_node, limit_silence, sent_ago
from link.rig import PATIENCE, next_line, slip

from lab import ROOT
from lab.broker import Broker
from wattle.link import _lines
from wattle.link._home_assistant import Discovery, discovery
from wattle.link._home_assistant.entities import CLASSES


class Retained(dict):
    """What a broker would hold."""

    def __init__(self, field):
        self._database, self._cursor = field.fleet._database, 0
        self.restart()

    def take(self, messages):
        for topic, payload in messages:
            assert re.fullmatch(r"[a-z0-9_-]+(/[a-z0-9_-]+)+", topic)
            self[topic] = payload.decode()
            if not payload:
                del self[topic]
        return messages

    def restart(self):
        self._discovery = Discovery(self._database)
        self.take(self._discovery.announce())

    def catch_up(self):
        entries = _lines.entries(self._database, self._cursor)
        self._cursor = _lines.last_id(self._database)
        return self.take(self._discovery.messages(entries) + self._discovery.tick())

    def config(self, node):
        return json.loads(self[f"homeassistant/device/wattle_{node.id}/config"])

    def values(self, node):
        components = self.config(node)["components"].values()
        return {
            each["name"]: self.get(each["state_topic"])
            for each in components
            if "entity_category" not in each
        }


@pytest.fixture
def broker(field, monkeypatch):
    monkeypatch.setattr(discovery, "_LEAST_PAUSE", 0)
    monkeypatch.setattr(discovery, "_PAUSE_OVER_WORK", 0)
    return Retained(field)


def test_a_device_follows_its_decoder_its_name_its_silence_and_its_end(field, broker):
    node = heard_node(field, "shed", HOUR, b"21.5")
    broker.catch_up()
    assert broker.values(node) == {"Reading": "21.5"} and broker[f"wattle/{node.id}/availability"] == "online"
    assert broker.catch_up() == []
    give_decoder(field, node.id, "text", "t:°C")
    field.fleet.rename(node.id, "barn")
    limit_silence(field, 60)
    broker.catch_up()
    assert (broker.values(node), broker.config(node)["device"]["name"]) == ({"T": "21.5"}, "barn")
    assert (
        broker[f"wattle/{node.id}/availability"] == "offline"
        and f"wattle/{node.id}/text/reading" not in broker
    )
    field.hear(node.seal(b"broken"))
    broker.catch_up()
    assert [broker[f"wattle/{node.id}/{level}"] for level in ("availability", "undecoded")] == [
        "online",
        "ON",
    ]
    field.fleet.revoke([node.id])
    broker.restart()
    assert broker == {}


def test_a_reading_that_was_overtaken_changes_nothing(field, broker):
    node = field.node()
    give_decoder(field, node.id, "text")
    for frame in reversed([node.seal(b"a=1 b=1"), node.seal(b"a=2")]):
        field.hear(frame)
        broker.catch_up()
    assert broker.values(node) == {"A": "2", "B": "1"}


def test_a_value_that_is_seldom_sent_keeps_its_entity(field, broker):
    node = field.node()
    give_decoder(field, node.id, "text")
    sent_ago(field, node, (99, b"battery=90"), *((50 - age, b"t=%d" % age) for age in range(30)))
    broker.catch_up()
    broker.restart()
    assert broker.values(node) == {"Battery": "90", "T": "29"}
    broker.clear()
    broker.restart()
    assert broker.values(node) == {"Battery": None, "T": "29"}


def test_a_locked_database_holds_nothing_up(field, broker):
    node = heard_node(field, "shed")
    field.fleet._database.patience = 0
    with contextlib.closing(sqlite3.connect(field.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        broker.catch_up()
    assert broker.values(node) == {"Reading": "21.5"} and not field.rows("SELECT * FROM discovered")
    assert broker.catch_up() == [] and field.rows("SELECT device FROM discovered") == [(node.id,)]


def test_a_stored_record_of_version_1(field, broker):
    node = heard_node(field, "shed", data=b"t=1")
    give_decoder(field, node.id, "text")
    record = r'{"version": 1, "decoder": "[\"text\"]", "entities": [["battery", "number", "%"]]}'
    field.rows("INSERT INTO discovered (device, config) VALUES (?, ?)", node.id, record)
    broker.restart()
    assert broker.config(node)["components"]["value_battery"]["device_class"] == "battery"


def test_any_names_make_topics_of_their_own_up_to_a_limit(field, broker):
    names = [AWKWARD, "#", "+", "/", "a b", "a_b", "A_b", "é", *(f"n{number}" for number in range(60))]
    node = field.node(AWKWARD)
    give_decoder(field, node.id, "json")
    for number, name in enumerate(names):
        field.hear(node.seal(json.dumps({name: number}).encode()))
        broker.catch_up()
    assert len({payload for topic, payload in broker.items() if "/value/" in topic}) == 64
    assert broker.config(node)["device"]["name"] == AWKWARD and broker[f"wattle/{node.id}/undecoded"] == "ON"


@contextlib.contextmanager
def home_assistant(from_conda, folder, port):
    """Gives a function that waits until entities have some states, and returns all. None: it is gone."""
    python = from_conda("python=3.14") / "bin" / "python"
    packages = ROOT / "build" / "home-assistant"
    if not (packages / "bin" / "hass").exists():
        subprocess.run([python, "-m", "venv", "--clear", packages], check=True)
        wanted = ROOT / "requirements" / "home-assistant.txt"
        subprocess.run([packages / "bin" / "pip", "install", "-qr", wanted], check=True)
    command = [
        packages / "bin" / "python",
        "-I",
        Path(__file__).with_name("home_assistant.py"),
        folder,
        str(port),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:

        def until(**states):
            deadline = time.monotonic() + PATIENCE
            while True:
                process.stdin.write(b"\n")
                answer = json.loads(next_line(process.stdout))
                assert answer["complaints"] == []
                entities = {name.partition(".")[2]: each or {} for name, each in answer["states"].items()}
                if all(entities.get(name, {}).get("state") == state for name, state in states.items()):
                    return entities
                assert time.monotonic() < deadline, str(entities)
                time.sleep(0.2)

        try:
            yield until
        finally:
            process.kill()


@pytest.mark.slow
def test_a_real_home_assistant(field, from_conda):
    shed, every = field.node("shed"), field.node(AWKWARD)
    give_decoder(field, shed.id, "lpp")
    classes = {
        f"{pattern.partition('|')[0] or 'x'}{number}{place}": (device_class, unit)
        for number, (device_class, units, pattern) in enumerate(CLASSES)
        for place, unit in enumerate(units)
    }
    give_decoder(field, every.id, "json", *(f"{name}:{unit}" for name, (_, unit) in classes.items()))
    with Broker(field.folder) as broker:
        gateway = field.spawn(
            "gateway", "-k", "gateway.key", "--publish", broker.url, "--home-assistant", "--quiet"
        )

        def send(node, data):
            gateway.stdin.write(slip([node.seal(data)]))

        send(shed, bytes.fromhex("016700d7"))
        with home_assistant(from_conda, field.folder, broker.port) as until:
            entity = until(shed_temperature_1="21.5")["shed_temperature_1"]
            assert (entity["device_class"], entity["unit_of_measurement"]) == ("temperature", "°C")

            limit_silence(field, 5, shed.id)
            send(shed, bytes.fromhex("016700dc"))
            until(shed_temperature_1="22.0")
            assert until(shed_temperature_1="unavailable")["shed_last_seen"]["state"].startswith("20")
            limit_silence(field, HOUR, shed.id)
            give_decoder(field, shed.id, "json")
            send(shed, json.dumps({"door": True, "note": AWKWARD, "level": 3}).encode())
            until(shed_door="on", shed_note=AWKWARD, shed_level="3", shed_temperature_1=None)
            send(shed, b'{"note": 5, "level": null, "door": null}')
            until(shed_door="unknown", shed_note="unknown", shed_note_2="5", shed_level="unknown")

            send(every, json.dumps(dict.fromkeys(classes, 1)).encode())
            device = "img_src_x_onerror_alert_1_7_7"
            entities = until(**{f"{device}_decoding": "off", f"{device}_x160": "1"})
            assert entities[f"{device}_decoding"]["friendly_name"] == f"{AWKWARD} Decoding"
            assert {name: entities[f"{device}_{name}"]["device_class"] for name in classes} == {
                name: device_class for name, (device_class, _) in classes.items()
            }

            field.fleet.revoke([every.id])
            until(**{f"{device}_decoding": None})
            gateway.kill()
            until(shed_door="unavailable", shed_last_seen="unavailable")
