"""What the gateway keeps in memory for sessions that no reading has confirmed yet."""

import contextlib
from collections import OrderedDict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from .._frames import SealedReading

MAX_SESSIONS = 4
MAX_READINGS = 256

# What Python spends beyond the bytes themselves, rounded up.
_ITEM_OVERHEAD = 96
_READING_OVERHEAD = 320
_DEVICE_OVERHEAD = 1024


def _memory_of(frame: SealedReading) -> int:
    return len(frame.sealed) + _READING_OVERHEAD


@dataclass(slots=True)
class Backlog:
    """One device's authentic fragments, and its readings that cannot be verified without them."""

    fragments: dict[int, dict[int, bytes]] = field(default_factory=dict)  # by session, then by number
    readings: list[SealedReading] = field(default_factory=list)  # oldest first
    memory: int = _DEVICE_OVERHEAD

    def copy(self) -> "Backlog":
        fragments = {session: held.copy() for session, held in self.fragments.items()}
        return Backlog(fragments, self.readings.copy(), self.memory)

    def _release(self, items: Collection[bytes]) -> None:
        self.memory -= sum(map(len, items)) + _ITEM_OVERHEAD * len(items)

    def add_fragment(self, session: int, position: int, data: bytes) -> None:
        """A later fragment replaces an earlier one, so a lucky forgery lasts only until the next pass."""
        held = self.fragments.setdefault(session, {})
        if position in held:
            self._release([held[position]])
        held[position] = data
        self.memory += len(data) + _ITEM_OVERHEAD
        if len(self.fragments) > MAX_SESSIONS:
            self.drop_fragments(range(min(self.fragments) + 1))

    def fits(self, session: int, position: int, length: int) -> bool:
        """Whether a fragment could belong to an `enc` of this length, as far as fragment 0 tells."""
        held = self.fragments.get(session, {})
        if 0 not in held:
            return True
        return len(held[position]) == min(len(held[0]), length - position * len(held[0]))

    def enc(self, session: int, length: int) -> bytes | None:
        """The session's `enc`, if every fragment of it is here."""
        held = self.fragments.get(session, {})
        if len(held.get(0, b"")) * len(held) < length:  # no fragment is longer than the first
            return None
        enc = b""
        for position in range(len(held)):
            if len(enc) >= length or position not in held:
                break
            enc += held[position]
        return enc if len(enc) == length else None

    def add_reading(self, frame: SealedReading) -> bool:
        """Returns whether one had to go: the oldest, but first of those whose session has no fragment."""
        self.readings.append(frame)
        self.memory += _memory_of(frame)
        if len(self.readings) <= MAX_READINGS:
            return False
        unannounced = (held for held in self.readings if held.session not in self.fragments)
        dropped = next(unannounced, self.readings[0])
        self.readings.remove(dropped)
        self.memory -= _memory_of(dropped)
        return True

    def take_readings(self, sessions: range) -> list[SealedReading]:
        """Remove those of these sessions, and return them in order of sequence number."""
        taken = [frame for frame in self.readings if frame.session in sessions]
        if taken:
            self.readings = [frame for frame in self.readings if frame.session not in sessions]
            self.memory -= sum(map(_memory_of, taken))
        return sorted(taken, key=lambda frame: frame.header)

    def drop_fragments(self, sessions: range) -> None:
        for session in [each for each in self.fragments if each in sessions]:
            self._release(self.fragments.pop(session).values())


class WaitingRoom:
    """Every device's backlog, within a budget of bytes, with changes that can be undone."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._memory = 0
        self._backlogs: OrderedDict[int, Backlog] = OrderedDict()  # the one heard longest ago comes first
        self._drafts: dict[int, Backlog] = {}

    def __contains__(self, device: int) -> bool:
        return device in self._backlogs

    def devices(self) -> list[int]:
        return list(self._backlogs)

    def of(self, device: int) -> Backlog:
        """The device's backlog, to be changed inside `transaction`."""
        draft = self._drafts.get(device)
        if draft is None:
            kept = self._backlogs.get(device)
            draft = self._drafts[device] = kept.copy() if kept else Backlog()
        return draft

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep the changes made inside, unless an exception ends it."""
        try:
            yield
            for device, draft in self._drafts.items():
                if (old := self._backlogs.pop(device, None)) is not None:
                    self._memory -= old.memory
                if draft.fragments or draft.readings:
                    self._backlogs[device] = draft
                    self._memory += draft.memory
        finally:
            self._drafts = {}

    def trim(self) -> int:
        """Drop backlogs until the budget holds. Returns the number of readings that went with them."""
        dropped = 0
        while self._memory > self._budget:
            _, backlog = self._backlogs.popitem(last=False)
            self._memory -= backlog.memory
            dropped += len(backlog.readings)
        return dropped
