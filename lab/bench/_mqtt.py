"""From a real Mosquitto with its default limits, through `wattle gateway` and its database, and back."""

import base64
import itertools
import json
import subprocess
import threading
import time
from pathlib import Path

import lab
from lab.broker import PATIENCE, Broker
from lab.keys import key_of
from wattle.link import Fleet

from . import Bench
from ._gateway_process import scratch, serving
from ._node_fleet import Crowd

_NODES, _TURNS = 2000, 5
_RECEPTIONS = [{"rssi": -90, "snr": 6.5}]
_TIME = "2026-03-01T10:00:00.123456789Z"


def _the_things_stack(data: str) -> object:
    uplink = {"f_port": 2, "f_cnt": 7, "frm_payload": data, "rx_metadata": _RECEPTIONS, "received_at": _TIME}
    return {"end_device_ids": {"device_id": "shed"}, "uplink_message": uplink}


def _chirpstack(data: str) -> object:
    return {"time": _TIME, "deviceInfo": {"devEui": "00aa"}, "fPort": 2, "data": data, "rxInfo": _RECEPTIONS}


# By network: a topic, the QoS that it is published with, and its message.
_NETWORKS = {
    "ttn": ("v3/farm@ttn/devices/shed/up", "0", _the_things_stack),
    "chirpstack": ("application/farm/device/00aa/event/up", "1", _chirpstack),
}


def _measure(bench: Bench, folder: Path, network: str) -> None:
    topic, qos, wrap = _NETWORKS[network]
    crowd, uplinks = Crowd(folder / f"{network}.db", _NODES), folder / "uplinks"
    frames = [frame for _ in range(_TURNS) for frame in crowd.frames(_NODES, reboot=True)]
    uplinks.write_text("".join(json.dumps(wrap(base64.b64encode(each).decode())) + "\n" for each in frames))
    with Broker(folder) as broker:
        client = ["-h", "127.0.0.1", "-p", str(broker.port)]
        options = ["--mqtt", broker.url, "--network", network, "--publish", broker.url, "--quiet"]
        subscribe = ["-t", "wattle/#", "-q", "1", "-V", "5", "-D", "connect", "receive-maximum", "65535"]
        with (
            serving(crowd.path, *options) as gateway,
            subprocess.Popen(["mosquitto_sub", *client, *subscribe], stdout=subprocess.PIPE) as consumer,
            uplinks.open("rb") as messages,
        ):
            deadline = threading.Timer(PATIENCE, consumer.kill)
            deadline.start()
            try:
                assert consumer.stdout is not None
                gateway.await_notice("listening")
                if consumer.stdout.readline() != b"online\n":
                    raise lab.LabError("the gateway did not come online")
                began = time.perf_counter()
                with subprocess.Popen(
                    ["mosquitto_pub", *client, "-t", topic, "-q", qos, "-l"], stdin=messages
                ):
                    lines = list(itertools.islice(consumer.stdout, len(frames)))
                    seconds = time.perf_counter() - began
            finally:
                deadline.cancel()
                consumer.kill()
    published = [(line["id"], line["device"], line["text"]) for line in map(json.loads, lines)]
    with Fleet(crowd.path) as fleet:
        stored = [(each.id, each.device, each.data.decode()) for each in fleet.readings()]
    if published != stored[: len(published)] or any(int(text) != device for _, device, text in stored):
        raise lab.LabError("the gateway did not publish the readings that were sent, in order")
    bench.record(f"gateway/mqtt_{network}/host/readings_per_second", len(published) / seconds)
    bench.record(f"gateway/mqtt_{network}/host/lost", len(frames) - len(published))


def measure(bench: Bench) -> None:
    with scratch() as folder:
        key_of("mlkem768").save(folder / "gateway.key")
        for network in _NETWORKS:
            _measure(bench, folder, network)
