"""MQTT in and out, with a real Mosquitto. The LoRaWAN servers are played by the tests."""

import base64
import json
import random
import signal
import subprocess
import sys
import time
import urllib.request

import pytest
from gateway.running import another_program, running, stored, until
from link.rig import PATIENCE, next_line, next_reading, sent
from link.test_commands import GATEWAY, lines
from link.test_gateway import counted

from lab.broker import Broker as Mosquitto
from wattle.link import Arrival
from wattle.link._frames import Cause
from wattle.link._mqtt import networks
from wattle.link._service import downlinks
from wattle.link.service import Broker, MqttChannel, Publisher

EUI = "00aa00bb00cc00dd"
TIME = "2026-03-01T10:00:00.123456789Z"
RECEPTIONS = [{"rssi": -110, "snr": -3}, {"rssi": -90, "snr": 6.5}]
PASSWORD = "NNSXS.correct horse/battery#staple"


class ThingsStack:
    device = "v3/farm@ttn/devices/shed"
    up, down = f"{device}/up", f"{device}/down/push"

    @staticmethod
    def wrap(frame):
        ids = {"device_id": "shed", "dev_eui": EUI.upper(), "application_ids": {"application_id": "farm"}}
        uplink = {"f_port": 2, "f_cnt": 7, "frm_payload": base64.b64encode(frame).decode()}
        uplink |= {"rx_metadata": RECEPTIONS, "received_at": TIME}
        return json.dumps({"end_device_ids": ids, "uplink_message": uplink})

    @staticmethod
    def unwrap(payload):
        (downlink,) = json.loads(payload)["downlinks"]
        frame = base64.b64decode(downlink.pop("frm_payload"))
        assert downlink == {"f_port": 2, "priority": "NORMAL", "confirmed": False}
        return frame


class ChirpStack:
    """Its makers' schema writes each uplink and reads each downlink."""

    device = f"application/17c82e96-be03-4f38-aef3-f83d48582d97/device/{EUI}"
    up, down = f"{device}/event/up", f"{device}/command/down"

    @staticmethod
    def wrap(frame):
        from chirpstack_api import integration
        from google.protobuf import json_format

        event = integration.UplinkEvent(
            device_info={"dev_eui": EUI}, f_port=2, data=frame, rx_info=RECEPTIONS
        )
        event.time.FromJsonString(TIME)
        return json_format.MessageToJson(event)

    @staticmethod
    def unwrap(payload):
        from chirpstack_api import integration
        from google.protobuf import json_format

        command = json_format.Parse(payload, integration.DownlinkCommand())
        assert (command.dev_eui, command.f_port, command.confirmed) == (EUI, 2, False)
        return command.data


class Raw:
    up, down = "wattle/bridge/up", "wattle/bridge/down"
    wrap = unwrap = bytes


SERVERS = {"ttn": ThingsStack, "chirpstack": ChirpStack, "raw": Raw}


@pytest.fixture(autouse=True)
def warnings_are_errors(monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error")


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path, "persistence true", f"persistence_location {tmp_path}/") as mosquitto:
        yield mosquitto


def channel(mosquitto, network, **options):
    return MqttChannel(Broker.from_url(mosquitto.url), network, **options)


def publisher(mosquitto, **options):
    return Publisher(Broker.from_url(mosquitto.url), **options)


def ids_until(consumer, last):
    ids = [0]
    while ids[-1] != last:
        ids.append(json.loads(consumer.next().payload)["id"])
    return ids[1:]


@pytest.mark.filterwarnings("ignore:invalid character .* in URL-safe Base64")  # protobuf, on Python 3.15
@pytest.mark.parametrize("network", SERVERS)
def test_a_node_joins_reports_and_takes_a_command_beside_a_device_of_the_first_link(
    field, mosquitto, network
):
    server, node = SERVERS[network], field.blank()
    with (
        running(field, channel(mosquitto, network), publisher(mosquitto)) as log,
        mosquitto.client(server.down) as air,
        mosquitto.client("wattle/+/reading") as consumer,
    ):
        log.wait_for("listening on mqtt://")
        node.renew()
        for _ in range(32):
            air.publish(server.up, server.wrap(node.announce()))
        log.wait_for(f"wattle node approve {node.code()}")
        device = field.fleet.approve(node.code(), "shed")
        air.publish(server.up, server.wrap(node.announce()))
        assert (node.open(server.unwrap(air.next().payload)), node.id) == (b"", device)

        field.fleet.send(device, b"open")
        air.publish(server.up, server.wrap(node.seal(b"21.5")))
        assert node.open(server.unwrap(air.next().payload)) == b"open"
        for frame in (node.poll(), *sent(field.sensor(frame_bytes=222), b"old")):
            air.publish(server.up, server.wrap(frame))
        first, second = consumer.next(), consumer.next()
    assert (field.states(node), field.fleet.refusals()) == (["done"], {})
    assert (first.topic, second.topic) == (f"wattle/{device}/reading", "wattle/1/reading")
    for message, text in ((first, "21.5"), (second, "old")):
        line = json.loads(message.payload)
        radio = line["time"] == "2026-03-01T10:00:00.123Z", line.get("rssi"), line.get("snr")
        assert (line["text"], *radio) == (
            text,
            *((False, None, None) if network == "raw" else (True, -90, 6.5)),
        )


def test_downlinks_are_spared_and_limited_through_a_restart_and_a_withheld_command_is_not_sent(
    field, mosquitto, monkeypatch
):
    node, other = field.node(), field.node()

    def answered(count):
        """Which of so many frames draw a downlink. The other node's reply marks the end."""
        places = []
        with (
            running(field, channel(mosquitto, "ttn", max_downlinks=4)) as log,
            mosquitto.client("+/+/+/+/down/#") as air,
        ):
            log.wait_for("listening")
            for _ in range(count):
                before = len(stored(field, 0))
                air.publish(ThingsStack.up, ThingsStack.wrap(frame := node.seal(b"")))
                places.append(frame[4:8])
                stored(field, before + 1)
            field.fleet.cancel(other.id)
            field.fleet.send(other.id, b"end")
            air.publish("v3/a/devices/other/up", ThingsStack.wrap(other.seal(b"")))
            found = []
            while (message := air.next()).topic == ThingsStack.down:
                found.append(places.index(ThingsStack.unwrap(message.payload)[1:5]))
            return found

    field.fleet.send(node.id, b"never heard")
    assert answered(26) == [0, 4, 11, 24]
    field.fleet.cancel(node.id)
    field.fleet.send(node.id, b"next")
    assert (answered(2), field.states(node)[1], field.fleet.refusals()) == (
        [],
        "queued",
        {"downlink limit": 2},
    )
    monkeypatch.setattr(downlinks, "_DAY", 0.001)
    assert answered(1) == [0]


def nested(depth):
    return b'{"uplink_message": {}, "deviceInfo": {}, "a": %s%s}' % (b"[" * (depth - 1), b"]" * (depth - 1))


@pytest.mark.parametrize("network", ["ttn", "chirpstack"])
@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (nested(32), Cause.NO_PAYLOAD),
        (nested(33), Cause.TOO_DEEP),
        (b"[" * 65536, Cause.TOO_DEEP),
        (nested(2)[:-1] + b', "b": "\\"%s"}' % (b"[" * 99), Cause.NO_PAYLOAD),
        (nested(2).ljust(65536), Cause.NO_PAYLOAD),
        (nested(2).ljust(65537), Cause.OVERSIZED),
        (b"[" * 40 + b'"\\' * 32000, Cause.TOO_DEEP),
        *((each, Cause.BAD_MESSAGE) for each in (b"", b"\xff", b"null", b"[]", b"{}", b"9" * 60000)),
        (b'{"uplink_message": {"frm_payload": "*"}, "data": "*"}', Cause.BAD_MESSAGE),
        (b'{"uplink_message": {"frm_payload": 7}, "data": [7]}', Cause.BAD_MESSAGE),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_message_that_is_no_uplink_has_its_cause(package, network, payload, cause):
    assert networks.NETWORKS[network].read("a/b", payload) is cause


@pytest.mark.parametrize(
    "odd", ["null", "true", '"x"', "NaN", "1e999", "9" * 400, "[[]]", '{"rssi": {}}', "-1"]
)
def test_odd_radio_data_or_times_cost_no_frame(package, odd):
    for receptions in (odd, f"[{odd}]", f'[{{"rssi": {odd}, "snr": {odd}}}]'):
        message = f'{{"data": "AQID", "time": {odd}, "fPort": {odd}, "rxInfo": {receptions}}}'
        uplink = networks.NETWORKS["chirpstack"].read("a/b", message.encode())
        assert (uplink.frame, uplink.time, {uplink.rssi, uplink.snr} - {-1}) in (
            (b"\1\2\3", None, {None}),
            (b"\1\2\3", None, set()),
        )
        assert json.loads(uplink.wrap_reply(b"")[1])["fPort"] == 1


def test_such_messages_are_counted_and_stop_nothing(field, mosquitto):
    future = ThingsStack.wrap(field.node().seal(b"after")).replace("2026", "9026")
    with running(field, channel(mosquitto, "ttn", topics=["v3/#"])) as log, mosquitto.client() as air:
        log.wait_for("listening")
        for payload in (bytes(3 << 20), nested(33), nested(2), b"hello", ThingsStack.wrap(b"x"), future):
            air.publish(ThingsStack.up, payload)
        stored(field, 1)
    causes = ("oversized", "nested too deeply", "no payload", "bad message", "malformed")
    assert field.fleet.refusals() == dict.fromkeys(causes, 1)
    assert next(field.fleet.readings()).time <= time.time()
    assert all(
        limit in " ".join(log)
        for limit in (f"{networks.MAX_MESSAGE_BYTES >> 10} KiB", f"{networks.MAX_DEPTH} deep")
    )


def test_the_broker_keeps_frames_while_the_gateway_is_away_or_has_no_room(field, mosquitto):
    node = field.node()
    with mosquitto.client() as air:
        with running(field, channel(mosquitto, "raw")) as log:
            log.wait_for("listening")
        air.publish(Raw.up, node.seal(b"0"))
        with running(field, channel(mosquitto, "raw"), queue_bytes=1000) as log:
            assert stored(field, 1) == [b"0"]
            with another_program(field, "BEGIN IMMEDIATE"):
                for data in counted(40, 1):
                    air.publish(Raw.up, node.seal(data))
                    time.sleep(0.01)
                log.wait_for("too many frames wait")
            assert stored(field, 41) == counted(41)
    assert field.fleet.refusals().keys() <= {"replay"}


def test_publishing_catches_up_in_order_after_an_outage_of_the_broker_or_the_gateway(field, mosquitto):
    node = field.node()

    def store(count, age=0):
        field.gateway.receive(Arrival(node.seal(b""), time.time() - age) for _ in range(count))

    store(5)
    with mosquitto.client("wattle/+/reading", session="consumer") as consumer:
        with running(field, publisher(mosquitto, since=2)) as log:
            assert ids_until(consumer, 5) == [3, 4, 5]
        mosquitto.stop()
        store(600, age=9999)
        field.rows("DELETE FROM readings WHERE id IN (6, 300)")
        with running(field, publisher(mosquitto), retention=5000) as log:
            log.wait_for("Connection refused; trying again")
            mosquitto.start()
            ids = [each for each in ids_until(consumer, 605) if each > 5]
    assert ids == [each for each in range(7, 606) if each != 300]
    assert (field.rows("SELECT reading FROM cursors"), field.fleet.refusals()) == (
        [(605,)],
        {"deleted unsent": 2},
    )
    assert sum("trying again" in line for line in log) == 1


def test_what_a_broker_acknowledged_just_before_it_crashed_is_published_again(field, tmp_path, monkeypatch):
    monkeypatch.setattr("wattle.link._mqtt.publisher._DOUBT_SECONDS", PATIENCE)
    field.hear(field.node().seal(b""), field.node().seal(b""))
    with Mosquitto(tmp_path) as mosquitto, running(field, publisher(mosquitto)):
        monkeypatch.setattr("wattle.link._service.store._GATHER_SECONDS", 0)
        until(lambda: field.rows("SELECT reading FROM cursors") == [(2,)])
        mosquitto.kill()
        until(lambda: field.rows("SELECT reading FROM cursors") == [(0,)])


@pytest.mark.parametrize("stop", [signal.SIGKILL, pytest.param(signal.SIGTERM, marks=pytest.mark.wide)])
def test_the_line_is_that_of_standard_output_and_the_status_follows_the_gateway(field, mosquitto, stop):
    node = field.node('a/b#+"')
    with mosquitto.client("farm/a/#") as consumer:
        gateway = field.spawn(*GATEWAY, "--publish", mosquitto.url, "--prefix", "farm/a")
        gateway.stdin.write(node.seal(b"\xff#").hex().encode() + b"\n")
        messages, printed = [consumer.next(), consumer.next()], next_line(gateway.stdout).strip().encode()
        gateway.send_signal(stop)
        assert [(each.topic, each.payload) for each in (*messages, consumer.next())] == [
            ("farm/a/status", b"online"),
            (f"farm/a/{node.id}/reading", printed),
            ("farm/a/status", b"offline"),
        ]
    with mosquitto.client("farm/#") as late:
        assert late.next().payload == b"offline"


@pytest.mark.parametrize("allowed", [False, True])
def test_commands_are_off_unless_turned_on(field, mosquitto, allowed):
    node, gone = field.node(), field.node()
    field.fleet.revoke([gone.id])
    with mosquitto.client("wattle/+/reading") as user:
        user.publish(f"wattle/{node.id}/command", b"stale", retain=True)
        with running(field, publisher(mosquitto, allow_commands=allowed, command_ttl=60)) as log:
            log.wait_for("publishing")
            for device, data in (("shed", b"a"), (gone.id, b"a"), (node.id, b""), (node.id, bytes(4073))):
                user.publish(f"wattle/{device}/command", data)
            user.publish(f"wattle/{node.id}/command", b"open\0")
            field.hear(node.seal(b""))
            user.next()
            until(lambda: not allowed or field.states(node))
    commands = [(each.data, round(each.expires - each.queued)) for each in field.fleet.commands(node.id)]
    assert (commands, field.fleet.refusals()) == (
        ([(b"open\0", 60)], {"bad command": 5}) if allowed else ([], {})
    )


def test_what_the_broker_refuses_to_publish_is_not_taken_for_published(field, tmp_path):
    (tmp_path / "acl").write_text("topic write wattle/status\n")
    field.hear(field.node().seal(b""))
    with (
        Mosquitto(tmp_path, f"acl_file {tmp_path}/acl") as mosquitto,
        running(field, publisher(mosquitto)) as log,
    ):
        log.wait_for("refuses what is published: Not authorized")
    assert field.rows("SELECT reading FROM cursors") == [(0,)]
    assert "has yet to get 1 reading" in log[-1]


@pytest.fixture
def guarded(tmp_path):
    """A broker that wants TLS, a client's certificate, and a password."""
    for name in ("server", "client"):
        request = f"req -x509 -newkey ed25519 -nodes -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", f"{name}.pem", "-out", f"{name}.crt"]
        subprocess.run(["openssl", *request.split(), *files], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "client.pem").write_text(
        (tmp_path / "client.pem").read_text() + (tmp_path / "client.crt").read_text()
    )
    subprocess.run(["mosquitto_passwd", "-c", "-b", tmp_path / "users", "farm@ttn", PASSWORD], check=True)
    files = {
        "password_file": "users",
        "certfile": "server.crt",
        "keyfile": "server.pem",
        "cafile": "client.crt",
    }
    settings = [f"{name} {tmp_path / file}" for name, file in files.items()]
    with Mosquitto(tmp_path, "allow_anonymous false", "require_certificate true", *settings) as mosquitto:
        yield mosquitto


@pytest.mark.wide
def test_tls_with_passwords_from_a_file_and_the_environment_which_nothing_shows(field, guarded, monkeypatch):
    url, node = f"mqtts://farm@ttn@127.0.0.1:{guarded.port}", field.node()
    (field.folder / "password").write_text(PASSWORD + "\r\n", "utf-8-sig")
    (field.folder / "gateway.toml").write_text(
        'key = "gateway.key"\nnetwork = "ttn"\nmqtt-password-file = "password"\nhttp = 0\n'
        + "".join(
            f'{role} = "{url}"\n{role}-ca-file = "server.crt"\n{role}-cert-file = "client.pem"\n'
            for role in ("mqtt", "publish")
        )
    )
    monkeypatch.setenv("WATTLE_PUBLISH_PASSWORD", PASSWORD)
    gateway = field.spawn("gateway", "--config", "gateway.toml")
    page, *said = (next_line(gateway.stderr) for _ in range(3))
    assert sorted(line.split()[1] for line in said) == ["listening", "publishing"]
    login = ["-h", "127.0.0.1", "-p", str(guarded.port), "-u", "farm@ttn", "-P", PASSWORD]
    login += ["--cafile", "server.crt", "--cert", "client.crt", "--key", "client.pem"]
    message = ["-t", ThingsStack.up, "-m", ThingsStack.wrap(node.seal(b"21.5"))]
    subprocess.run(["mosquitto_pub", *login, *message], cwd=field.folder, check=True)
    assert next_reading(gateway)["text"] == "21.5"
    for path in ("", "metrics"):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            page.split()[-1] + path
        ) as response:
            said.append(response.read().decode())
    gateway.terminate()
    assert (gateway.wait(PATIENCE), field.rows("SELECT reading FROM cursors")) == (0, [(1,)])
    assert "horse" not in "".join(said) + gateway.stderr.read().decode() and b"horse" not in field.on_disk()


@pytest.mark.parametrize(
    ("scheme", "host", "authority", "password", "cause"),
    [
        ("mqtts", "127.0.0.1", "server.crt", "wrong horse", "refuses the login"),
        ("mqtts", "127.0.0.1", "client.crt", PASSWORD, "its certificate is not trusted"),
        ("mqtts", "localhost", "server.crt", PASSWORD, "Hostname mismatch"),
        ("mqtt", "127.0.0.1", None, PASSWORD, "does it want mqtts://?"),
    ],
    ids=["password", "authority", "name", "no TLS"],
)
def test_a_connection_that_fails_says_why(field, guarded, scheme, host, authority, password, cause):
    broker = Broker.from_url(f"{scheme}://farm%40ttn@{host}:{guarded.port}")
    broker.set_password(password)
    if authority:
        broker.use_certificates(field.folder / authority, field.folder / "client.pem")
    with running(field, MqttChannel(broker, "raw")) as log:
        assert cause in log.wait_for("trying again")
    assert "horse" not in f"{log}{broker!r}"


# It writes each message down before it acknowledges it.
CONSUMER = """
import sys
from paho.mqtt import client as paho
client = paho.Client(paho.CallbackAPIVersion.VERSION2, "consumer", clean_session=False)
client.on_message = lambda _client, _data, message: sys.stdout.write(message.payload.decode() + "\\n")
client.reconnect_delay_set(1, 1)
client.connect_async("127.0.0.1", int(sys.argv[1]))
client.loop_forever(retry_first_connection=True)
"""


def consume(field, mosquitto):
    with (field.folder / "consumed").open("ab") as file:
        command = [sys.executable, "-u", "-c", CONSUMER, str(mosquitto.port)]
        field._processes.append(subprocess.Popen(command, stdout=file))
    return field._processes[-1]


def consumed(field):
    return [line["id"] for line in lines((field.folder / "consumed").read_bytes().rpartition(b"\n")[0])]


@pytest.mark.wide
def test_killed_at_random_all_that_arrived_is_stored_once_and_published_in_order(field, tmp_path):
    """This broker saves its sessions often, but a kill makes it forget the messages that are under way."""
    saving = [
        "persistence true",
        f"persistence_location {tmp_path}/",
        "autosave_on_changes true",
        "autosave_interval 1",
    ]
    chance, nodes, frames = random.Random(0), [field.node() for _ in range(3)], 0

    def transmit(burst):
        with mosquitto.client() as air:
            for frame in burst:
                air.publish(Raw.up, frame)

    with Mosquitto(tmp_path, *saving) as mosquitto:
        command = (
            *GATEWAY,
            "--quiet",
            "--mqtt",
            mosquitto.url,
            "--network",
            "raw",
            "--publish",
            mosquitto.url,
        )
        with mosquitto.client("wattle/+/reading", session="consumer"):
            pass
        start = {"gateway": lambda: field.spawn(*command), "consumer": lambda: consume(field, mosquitto)}
        processes = {name: each() for name, each in start.items()}
        while "listening" not in next_line(processes["gateway"].stderr):
            pass
        victims = ["gateway", "broker", "consumer"] * 3
        for victim in chance.sample(victims, len(victims)):
            burst = [chance.choice(nodes).seal(data) for data in counted(20, frames)]
            frames += len(burst)
            transmit(burst)
            stored(field, frames - chance.randrange(20))
            if victim == "broker":
                mosquitto.kill()
                mosquitto.start()
                transmit(burst)
            else:
                processes[victim].kill()
                processes[victim].wait()
                processes[victim] = start[victim]()
        assert stored(field, frames) == counted(frames)
        until(lambda: len(set(consumed(field))) == frames)
    assert list(dict.fromkeys(consumed(field))) == list(range(1, frames + 1))
    assert field.fleet.refusals().keys() <= {"replay"}
