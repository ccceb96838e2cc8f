"""A real Mosquitto on the loopback interface, and a client of it."""

import contextlib
import queue
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion

import lab

PATIENCE = 120  # seconds; only a failure waits this long


class Broker:
    """`settings` are lines of mosquitto.conf. It keeps its port, and its sessions if they are saved."""

    def __init__(self, folder: Path, *settings: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._settings = folder / f"mosquitto-{self.port}.conf"
        lines = ["user root", f"listener {self.port} 127.0.0.1", "allow_anonymous true", *settings]
        self._settings.write_text("".join(f"{line}\n" for line in lines))
        self.log = self._settings.with_suffix(".log")

    def start(self) -> None:
        program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
        with self.log.open("ab") as log:
            self._process = subprocess.Popen([program, "-c", self._settings], stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.01)
        self.kill()
        raise lab.LabError(f"Mosquitto did not start: {self.log.read_text()}")

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> "Broker":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @contextlib.contextmanager
    def client(self, *topics: str, session: str = "") -> Iterator["Client"]:
        """Subscribed to the topics. It reconnects, and the broker keeps a `session` while it is away."""
        client = Client(topics, session)
        client.paho.connect("127.0.0.1", self.port)
        client.paho.loop_start()
        try:
            if not client.ready.wait(PATIENCE):
                raise lab.LabError("Mosquitto did not answer")
            yield client
        finally:
            client.paho.disconnect()
            client.paho.loop_stop()
            client.paho.on_connect = client.paho.on_subscribe = client.paho.on_message = None


class Client:
    def __init__(self, topics: tuple[str, ...], session: str) -> None:
        self.messages: queue.SimpleQueue[paho.MQTTMessage] = queue.SimpleQueue()
        self.ready = threading.Event()
        self.paho = paho.Client(CallbackAPIVersion.VERSION2, session, clean_session=not session)
        self.paho.reconnect_delay_set(1, 1)
        self.paho.on_connect = lambda *_: self._subscribe(topics or ("nothing",))
        self.paho.on_subscribe = lambda *_: self.ready.set()
        self.paho.on_message = lambda _client, _data, message: self.messages.put(message)

    def _subscribe(self, topics: tuple[str, ...]) -> None:
        self.paho.subscribe([(topic, 1) for topic in topics])

    def publish(self, topic: str, payload: bytes | str, *, retain: bool = False) -> None:
        """Returns once the broker has it."""
        self.paho.publish(topic, payload, 1, retain).wait_for_publish(PATIENCE)

    def next(self) -> paho.MQTTMessage:
        return self.messages.get(timeout=PATIENCE)
