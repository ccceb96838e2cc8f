"""A fleet with something of everything, and its page."""

import contextlib
import http.client
import threading
import time

from wattle.link import Arrival
from wattle.link._page import PageServer
from wattle.link._service.hub import Hub
from wattle.link._settings import DECODERS, FLEET, SILENCE_LIMITS
from wattle.link._values import make_spec

AWKWARD = """=<img src=x onerror=alert(1)>"'#+/\\{{7*7}}&amp;"""
HOUR = 3600


def give_decoder(field, device, kind, *fields):
    DECODERS.set(field.fleet._database, device, make_spec(kind, fields))


def limit_silence(field, seconds, device=FLEET):
    SILENCE_LIMITS.set(field.fleet._database, device, seconds)


def sent_ago(field, node, *readings):
    """Each is the seconds since it arrived, and its bytes."""
    now = time.time()
    return field.gateway.receive([Arrival(node.seal(data), now - age) for age, data in readings])


def heard_node(field, name, age=0, data=b"21.5"):
    node = field.node(name)
    sent_ago(field, node, (age, data))
    return node


def cloned_node(field, name):
    identity = field.fleet.add_node(field.key.public_key, name).identity
    for data in (b"one", b"another"):
        node = field.blank()
        node.provision(identity)
        field.hear(node.seal(data))
    return node


class Site:
    def __init__(self, hub, notices):
        self.hub, self.notices = hub, notices
        self.url = notices[0].rpartition(" ")[2]
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def ask(self, path, method="GET", **headers):
        """The status and the text."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def get(self, path):
        status, text = self.ask(path)
        assert status == 200, self.notices
        return text


@contextlib.contextmanager
def served(database, names=()):
    notices = []
    hub, server = Hub(database, notices.append), PageServer("127.0.0.1", 0, names)
    server.open(hub)
    thread = threading.Thread(target=server.run, args=(hub,))
    thread.start()
    try:
        yield Site(hub, notices)
    finally:
        hub.stopping.set()
        thread.join()
        server.close()
