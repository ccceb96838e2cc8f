"""A node's replay window: the highest counters in which a frame has opened, and the loss between them.

A counter is a frame's stage and sequence number, as stage << 8 | sequence. Each has a *mark*, a byte of its
frame's tag, which tells a repeated frame from another one under the same counter.

The window is rewritten with every reading, so it is kept short: the highest counter, and a *step* of one byte
from each to the next lower. A step's high digit is the number of stages down. Its low digit is the number of
frames down within a stage, or else the lower sequence number. For _JUMP, the counter is next in `jumps`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .._frames import Cause, Uplink, number

WINDOW = 256

_FIRSTS_BYTES = 8 * 8  # eight frames: the counter, and four bytes of the tag
_JUMP = 0xFF
_RESERVED_STAGES = 256  # a node that stays awake reserves up to a multiple of this


def _step(higher: int, lower: int) -> tuple[bytes, bytes]:
    """What `steps` and `jumps` hold for the way down."""
    stages = (higher >> 8) - (lower >> 8)
    frames = lower & 0xFF if stages else higher - lower
    if stages < 15 and frames < 16:
        return bytes((stages << 4 | frames,)), b""
    return bytes((_JUMP,)), lower.to_bytes(4, "big")


def _missing(lower: int, higher: int, was_awake: bool, is_awake: bool) -> int:
    """How many frames the node must have sent between two counters. Its last in a stage leave no gap."""
    stage, next_stage = lower >> 8, higher >> 8
    unreserved = (stage // _RESERVED_STAGES + 1) * _RESERVED_STAGES if was_awake else stage + 1
    if next_stage < unreserved or (is_awake and next_stage == stage + 1):  # every stage between was full
        return higher - lower - 1
    return next_stage - unreserved + (higher & 0xFF)


@dataclass(slots=True)
class Window:
    """Its fields are columns of `nodes`."""

    highest: int  # 0 before the first frame
    awake: bool  # whether the highest had that flag
    lost: int
    steps: bytes
    jumps: bytes
    marks: bytes  # the highest counter's first
    firsts: bytes  # the node's first frames, which an identity that is used again repeats however late

    def _counters(self) -> Iterator[int]:
        """From the highest down."""
        counter, jumped = self.highest, 0
        yield counter
        for step in self.steps:
            if step == _JUMP:
                jumped += 4
                counter = number(self.jumps[jumped - 4 : jumped])
            elif step < 16:
                counter -= step
            else:
                counter = (counter >> 8) - (step >> 4) << 8 | step & 15
            yield counter

    def admit(self, frame: Uplink) -> Cause | None:
        """Record an authentic frame, or say why it is not new."""
        counter = frame.counter
        if counter > self.highest:
            self.lost += _missing(self.highest, counter, self.awake, frame.awake)
            if self.marks:
                step, jump = _step(counter, self.highest)
                self.steps, self.jumps = step + self.steps, jump + self.jumps
            self.highest, self.awake, self.marks = counter, frame.awake, frame.tag[:1] + self.marks
        elif (cause := self._compare_with_firsts(frame) or self._admit_late(frame)) is not None:
            return cause
        if len(self.marks) > WINDOW:
            if self.steps[-1] == _JUMP:
                self.jumps = self.jumps[:-4]
            self.steps, self.marks = self.steps[:-1], self.marks[:-1]
        elif len(self.firsts) < _FIRSTS_BYTES:
            self.firsts += counter.to_bytes(4, "big") + frame.tag[:4]
        return None

    def _compare_with_firsts(self, frame: Uplink) -> Cause | None:
        for at in range(0, len(self.firsts), 8):
            if number(self.firsts[at : at + 4]) == frame.counter:
                return Cause.REPLAY if self.firsts[at + 4 : at + 8] == frame.tag[:4] else Cause.CLONED
        return None

    def _admit_late(self, frame: Uplink) -> Cause | None:
        counter, higher, lower, place = frame.counter, 0, 0, 0
        for held in self._counters():
            if held == counter:
                return Cause.REPLAY if self.marks[place : place + 1] == frame.tag[:1] else Cause.CLONED
            if held < counter:
                lower = held
                break
            higher, place = held, place + 1
        if place == WINDOW:
            return Cause.TOO_LATE

        # Two steps take the place of the one from `higher` to `lower`. Below the lowest there was none.
        steps, jumps = _step(higher, counter)
        start = end = 4 * self.steps.count(_JUMP, 0, place - 1)
        if lower:
            step, jump = _step(counter, lower)
            steps, jumps, end = steps + step, jumps + jump, 4 * self.steps.count(_JUMP, 0, place)
        self.steps = self.steps[: place - 1] + steps + self.steps[place:]
        self.jumps = self.jumps[:start] + jumps + self.jumps[end:]
        self.marks = self.marks[:place] + frame.tag[:1] + self.marks[place:]

        awake = frame.awake  # its neighbours' flags are not kept, and are most likely the same
        now = _missing(lower, counter, awake, awake) + _missing(counter, higher, awake, awake)
        self.lost = max(0, self.lost + now - _missing(lower, higher, awake, awake))
        return None
