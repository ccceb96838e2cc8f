"""The page as a part of the service: its socket, its threads, and the names that it answers to."""

import ipaddress
import logging
import re
import socket
from collections.abc import Iterable
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from ... import Error
from .._service.hub import Hub, Part
from .views import make_app

_MOST_HEADER_BYTES = 32 << 10  # a browser sends the cookies of every service on this host
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:]+?)\.?)(?::[0-9]{1,5})?")


class OwnNames:
    """Any web site can point a name of its own at this address, and so read the page in a visitor's browser.

    The Host header then has that name, and gives it away.
    """

    def __init__(self, address: str, names: Iterable[str]) -> None:
        self._address = ipaddress.ip_address(address)
        self._names = {"localhost", *(name.lower().rstrip(".") for name in names)}
        if not self._address.is_loopback:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}

    def __contains__(self, header: object) -> bool:
        found = _HOST.fullmatch(str(header).lower())
        if found is None:
            return False
        host = found[1] or found[2]
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host in self._names
        is_ours = self._address.is_unspecified or address == self._address or address.is_loopback
        return is_ours or host in self._names


class PageServer(Part):
    def __init__(self, host: str, port: int, names: Iterable[str] = ()) -> None:
        self._host, self._port, self._names = host, port, tuple(names)
        self._channels: dict[int, Any] = {}

    def _url(self) -> str:
        return f"http://{f'[{self._host}]' if ':' in self._host else self._host}:{self._port}/"

    def open(self, hub: Hub) -> None:
        try:
            family, *_, where = socket.getaddrinfo(self._host, self._port, type=socket.SOCK_STREAM)[0]
            listener = socket.create_server(where, family=family)
        except (OSError, UnicodeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise Error(f"the page cannot be served at {self._url()}: {cause}") from None
        address, self._port = listener.getsockname()[:2]
        logging.getLogger("waitress").setLevel(logging.CRITICAL)  # or a stranger could fill the log
        self._server = create_server(
            make_app(hub, OwnNames(address, [self._host, *self._names])),
            map=self._channels,
            sockets=[listener],
            threads=2,
            ident="wattle",
            max_request_header_size=_MOST_HEADER_BYTES,
            max_request_body_size=1024,
            channel_timeout=20,
            cleanup_interval=5,
        )
        hub.notify(f"the page is at {self._url()}")
        if not ipaddress.ip_address(address).is_loopback:
            hub.warn("the page has no password: whoever can reach this port can see every reading")

    def run(self, hub: Hub) -> None:
        while not hub.stopping.is_set():
            wasyncore.loop(0.25, use_poll=True, map=self._channels, count=1)

    def close(self) -> None:
        self._server.task_dispatcher.shutdown(timeout=1)
        wasyncore.close_all(self._channels)
