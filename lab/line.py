"""A simulated board's serial line to a gateway in this process."""

from collections.abc import Callable

from wattle.link import Gateway, Reading, SlipDecoder, _slip

from .board import HZ, Board
from .errors import Fault

_STEP = HZ // 50


def is_reading(frame: bytes) -> bool:
    """Whether a node's frame has a reading, unlike a poll."""
    return frame[0] & 0xF9 == 0x80


def is_piece(frame: bytes) -> bool:
    return 0x90 <= frame[0] <= 0xAF


class Line:
    """`lose` is asked about each frame, in both directions."""

    def __init__(
        self, board: Board, gateway: Gateway, lose: Callable[[bytes], bool] = lambda _: False
    ) -> None:
        self.board, self.gateway, self.lose = board, gateway, lose
        self.frames: list[bytes] = []  # all that the board sent, lost or not; text counts as a frame
        self.readings: list[Reading] = []
        self._decoder = SlipDecoder()

    def run(self, seconds: float) -> None:
        end = self.board.cycles + seconds * HZ
        self.run_until(lambda: self.board.cycles >= end, seconds + 1)

    def run_until(self, done: Callable[[], object], seconds: float = 20) -> None:
        """For at most that many simulated seconds."""
        end = self.board.cycles + seconds * HZ
        while not done():
            if self.board.halted or self.board.cycles >= end:
                raise Fault(f"it did not happen in {seconds} s; the last frames were {self.frames[-3:]}")
            if frames := self._decoder.feed(self.board.run(_STEP)):
                self.frames += frames
                self.readings += self.gateway.receive([frame for frame in frames if not self.lose(frame)])
                for reply in self.gateway.replies():
                    if not self.lose(reply.frame):
                        self.board.send(_slip.encode(reply.frame))
