"""The examples with a broker. A local Mosquitto stands in for each host that they name."""

import json
import socket
from pathlib import Path

import pytest
from gateway.test_mqtt import ThingsStack

from lab.broker import Broker
from lab.node import HostNode
from manual import pages
from manual.shell import read_lines
from wattle import PrivateKey
from wattle.link import Fleet

TTN = pages.claim("docs/how-to/mqtt.md", "sh", "From The Things Network")
PUBLISHING = pages.claim("docs/how-to/mqtt.md", "sh", "Readings out")
CONFIG = pages.claim("docs/how-to/gateway.md", "toml")


@pytest.fixture
def node(shell):
    key = PrivateKey.generate()
    key.save("gateway.key")
    with Fleet("fleet.db") as fleet:
        node = HostNode(key.public_key)
        node.provision(fleet.add_node(key.public_key).identity)
    return node


def local(text, remote, url):
    assert text.count(remote) == 1
    return text.replace(remote, url)


def test_the_things_network(shell, node):
    Path("ttn.password").write_text("NNSXS.KEY\n")
    with Broker(shell.folder) as broker, broker.client() as network:
        url = f"mqtt://farm@ttn@127.0.0.1:{broker.port}"
        with shell.start(local(TTN, "mqtts://farm@ttn@eu1.cloud.thethings.network", url)) as gateway:
            assert "listening" in read_lines(gateway, 1)
            network.publish(ThingsStack.up, ThingsStack.wrap(node.seal(b"21.5")))
            assert json.loads(read_lines(gateway, 1))["text"] == "21.5"
    assert "(p2, c0, k30, u'farm@ttn')" in broker.log.read_text()  # p2 is MQTT 3.1.1


@pytest.mark.parametrize(("in_a_file", "notices"), [(False, 2), (True, 3)])
def test_publishing(shell, node, in_a_file, notices):
    with Broker(shell.folder) as broker, broker.client("wattle/+/reading") as consumer:
        text = local(CONFIG if in_a_file else PUBLISHING, "mqtt://localhost", broker.url)
        text = text.replace("5683", "0").replace("5684", "0")
        Path("gateway.toml").write_text(text)
        with (
            shell.start("wattle gateway --config gateway.toml" if in_a_file else text) as gateway,
            socket.socket(type=socket.SOCK_DGRAM) as udp,
        ):
            host, port = min(read_lines(gateway, notices).splitlines()).split()[-1].split(":")
            udp.sendto(node.seal(b"21.5"), (host, int(port)))
            assert json.loads(consumer.next().payload)["text"] == "21.5"
