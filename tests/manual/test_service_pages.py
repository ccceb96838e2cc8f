"""The pages about values, the gateway's page, Home Assistant and the Raspberry Pi."""

import base64
import json
import os
import re
import time
import urllib.request
from pathlib import Path

import pytest
from link.rig import slip
from link.test_commands import serial_port

from lab import ROOT
from lab.broker import Broker
from lab.node import HostNode
from manual import pages
from manual.shell import assert_prints, read_lines, steps
from manual.test_gateway_page import follow
from wattle import PrivateKey
from wattle.link import Arrival, Fleet, Gateway
from wattle.link._values import decode, make_spec

VALUES = pages.claim("docs/how-to/values.md", "console")
PAGE = pages.claim("docs/how-to/page.md", "console")
HOME_ASSISTANT = pages.claim("docs/how-to/home-assistant.md", "sh")
INSTALLING = pages.claim("docs/how-to/raspberry-pi.md", "sh", "Installing")
SETTINGS = pages.claim("docs/how-to/raspberry-pi.md", "toml")
USING = pages.claim("docs/how-to/raspberry-pi.md", "sh", "Using it")


def add_node(fleet, key, name):
    node = HostNode(key.public_key)
    node.provision(fleet.add_node(key.public_key, name).identity)
    return node


def fetch(output, path):
    """From the page whose address the gateway has printed."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(re.search(r"http://\S+", output)[0] + path) as answer:
        return answer.read().decode()


def until_listening(process):
    output = ""
    while "listening on" not in output:
        output += read_lines(process, 1)
    return output


def test_the_table_of_decoders():
    rows = re.findall(
        r"^\| `(.*)` \| (hex )?`(.*)` \| `(.*)` \|$", pages.read("docs/how-to/values.md"), re.MULTILINE
    )
    assert len(rows) == 6
    for words, is_hex, reading, values in rows:
        kind, *fields = words.split()
        data = bytes.fromhex(reading) if is_hex else reading.encode()
        assert json.dumps(decode(make_spec(kind, fields), data).values) == values


@pytest.mark.wide
def test_values_and_silence(shell):
    key = PrivateKey.generate()
    with Fleet("fleet.db") as fleet:
        shed, attic = add_node(fleet, key, "shed"), add_node(fleet, key, "attic")
        frames = [shed.seal(b"\xff"), shed.seal(bytes.fromhex("6608e40c"))]
        Gateway(fleet, key).receive([*frames, Arrival(attic.seal(b""), time.time() - 3601)])
    session = VALUES.replace("--csv", "--csv | tr -d '\\r'")
    follow(shell, session, {"4711042": str(shed.id), "9283310": str(attic.id)})


@pytest.mark.wide
def test_the_page_and_its_list_of_metrics(shell):
    Fleet("fleet.db").close()
    ((command, expected),) = steps(PAGE)
    with shell.start(command.replace("8080", "0")) as process:
        line = read_lines(process, 1)
        assert_prints(expected.replace("8080", "..."), line)
        names = re.findall(r"# TYPE (\w+)", fetch(line, "metrics"))
    assert sorted(names) == sorted(re.findall(r"`(wattle_\w+)`", pages.read("docs/how-to/page.md")))


@pytest.mark.wide
def test_setting_up_home_assistant(shell):
    key = PrivateKey.generate()
    key.save("gateway.key")
    Path("broker.password").write_text("secret\n")
    with Fleet("fleet.db") as fleet:
        shed = add_node(fleet, key, "shed")
    with (
        Broker(shell.folder) as broker,
        broker.client("wattle/+/value/#") as client,
        serial_port(shell.folder / "port") as board,
    ):
        script = HOME_ASSISTANT.replace("homeassistant.local", f"127.0.0.1:{broker.port}")
        with shell.start(script.replace("/dev/ttyACM0", "port")) as process:
            until_listening(process)
            os.write(board, slip([shed.seal(b"21.5,40")]))
            assert {each.topic.split("/")[3]: each.payload for each in (client.next(), client.next())} == {
                "temperature": b"21.5",
                "humidity": b"40",
            }


@pytest.mark.wide
def test_the_raspberry_pi(shell):
    """Under a root of its own, and as one user. A local broker stands in for both that the page names."""

    def rooted(text):
        return re.sub(r"(?<![\w/])/(?=opt/|etc/|var/)", f"{shell.folder}/", text)

    for folder in ("opt/wattle/bin", "etc/systemd/system"):
        Path(folder).mkdir(parents=True)
    Path("docs").symlink_to(ROOT / "docs")
    for name in ("apt-get", "python3", "pip", "useradd", "systemctl", "journalctl"):
        shell.provide(name, "true")
    shell.provide("sudo", 'exec env "$@"')
    shell.run("cp $(command -v wattle pip) opt/wattle/bin")
    for name in ("ttn.password", "broker.password"):
        Path(name).write_text("secret\n")
    with Broker(shell.folder) as broker, broker.client("wattle/+/value/#") as client:
        settings = re.sub(r"mqtts?://(.*@)[\w.]+", rf"mqtt://\g<1>127.0.0.1:{broker.port}", SETTINGS)
        Path("gateway.toml").write_text(settings.replace("8080", "0"))
        shell.run(re.sub(" -[og] wattle", "", rooted(INSTALLING)))
        unit = dict(
            re.findall(r"^(\w+)=(.*)", rooted(Path("etc/systemd/system/wattle.service").read_text()), re.M)
        )
        with shell.start(f"{unit['Environment']} {unit['ExecStart']}", "/") as process:
            output = until_listening(process)
            shell.run(rooted(USING).replace("-u wattle ", ""))
            with Fleet("var/lib/wattle/fleet.db", create=False) as fleet:
                node = add_node(fleet, PrivateKey.load("gateway.key"), "shed")
            uplink = {"f_port": 2, "frm_payload": base64.b64encode(node.seal(b"\1\x67\0\xd7")).decode()}
            message = {"end_device_ids": {"device_id": "shed"}, "uplink_message": uplink}
            client.publish("v3/farm@ttn/devices/shed/up", json.dumps(message))
            assert client.next().payload == b"21.5"
            shown = output + "".join(fetch(output, path) for path in ("", "metrics", f"device/{node.id}"))
            assert "wattle_connected{" in shown and "secret" not in shown
    assert len(list(Path("var/lib/wattle").glob("fleet-*.db"))) == 1
