"""Commands from MQTT: a message to PREFIX/ID/command is queued for that node, byte for byte."""

import re
from collections import deque

from ... import Error, InputError
from .._database import LockedError
from .._fleet import Fleet
from .._frames import MAX_COMMAND_BYTES, Cause
from .._service.hub import Hub

MAX_OPEN = 100  # for a node, so that a script in a loop does not fill the disk

_MOST_WAITING = 1000  # for the write lock


class CommandDesk:
    def __init__(self, hub: Hub, fleet: Fleet, ttl: float | None) -> None:
        self._hub, self._fleet, self._ttl = hub, fleet, ttl
        self._waiting: deque[tuple[int, bytes]] = deque()
        self._said: set[str] = set()

    def take(self, topic: str, payload: bytes, is_retained: bool) -> None:
        level = topic.split("/")[-2]
        if is_retained:
            self._refuse("it is retained, and so would be carried out at each connection")
        elif not re.fullmatch("[0-9]{1,8}", level):
            self._refuse("its topic does not name a node by its id")
        elif not 1 <= len(payload) <= MAX_COMMAND_BYTES:
            self._refuse(f"a command has 1 to {MAX_COMMAND_BYTES:,} bytes")
        elif len(self._waiting) >= _MOST_WAITING:
            self._refuse("too many wait for the database")
        else:
            self._waiting.append((int(level), payload))

    def queue(self) -> None:
        """As many as the write lock allows now."""
        while self._waiting:
            device, data = self._waiting[0]
            try:
                if self._fleet.node(device).open_commands >= MAX_OPEN:
                    self._refuse(f"its node has {MAX_OPEN} open commands already")
                else:
                    self._fleet.send(device, data, ttl=self._ttl)
            except LockedError:
                return
            except InputError:
                self._refuse("no node in use has its id")
            except Error as error:
                self._refuse(str(error))
            self._waiting.popleft()

    def close(self) -> None:
        self._hub.count(Cause.BAD_COMMAND, len(self._waiting))

    def _refuse(self, reason: str) -> None:
        self._hub.count(Cause.BAD_COMMAND)
        if reason not in self._said:
            self._said.add(reason)
            self._hub.warn(f"a command from MQTT was refused: {reason}")
