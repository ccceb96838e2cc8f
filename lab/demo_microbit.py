"""A blank micro:bit under QEMU joins, sends readings, loses power, and carries on: `make demo-microbit`."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from wattle import PrivateKey
from wattle.link import Fleet, Gateway, Reading, SlipDecoder, _slip

from . import microbit, worktree
from .build import Program
from .errors import LabError
from .keys import key_of

SET = "mlkem768"
_TEXT = re.compile(rb"(?:^|(?<=[\xc0\n]))([ -~]{6,})\r\n")


def firmware_for(key: PrivateKey, folder: Path, target: str = "cortex-m0") -> Program:
    key.public_key.save(folder / "gateway.pub")
    command = [*worktree.COMMAND, "header", "-k", "gateway.pub"]
    header = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return microbit.firmware(header, target)


class Site:
    """A gateway at the other end of the board's line. `printed` is the board's text."""

    def __init__(self, fleet: Fleet, key: PrivateKey, show: Callable[[str], None] = lambda _: None) -> None:
        self.fleet, self.gateway, self._show = fleet, Gateway(fleet, key), show
        self.readings: list[Reading] = []
        self.printed: list[str] = []
        self._heard, self._decoder = b"", SlipDecoder()

    def run_until(self, board: microbit.Microbit, done: Callable[[], object]) -> None:
        end = time.monotonic() + microbit.PATIENCE
        while not done():
            if time.monotonic() > end or not (data := board.line.recv(4096)):
                raise LabError(f"nothing came of it; the board printed {self.printed}")
            self._heard += data
            while text := _TEXT.search(self._heard):
                self._heard = self._heard[text.end() :]
                self.printed.append(text[1].decode())
                self._show(f"micro:bit: {self.printed[-1]}")
            for reading in self.gateway.receive(self._decoder.feed(data)):
                self.readings.append(reading)
                self._show(f"gateway:   node {reading.device} sent {reading.data.decode()}")
            for reply in self.gateway.replies():
                board.line.sendall(_slip.encode(reply.frame))

    def read(self, board: microbit.Microbit, count: int) -> None:
        wanted = len(self.readings) + count
        self.run_until(board, lambda: len(self.readings) >= wanted)

    def admit(self, board: microbit.Microbit) -> int:
        """Approve the join whose code the board shows, and give its id."""
        self.run_until(board, lambda: self.printed and any(join.code for join in self.fleet.joins()))
        code = self.printed[0].removeprefix("code ")
        device = self.fleet.approve(code, "micro:bit")
        self._show(f"gateway:   {code} is approved, as node {device}")
        self.run_until(board, lambda: "joined" in self.printed)
        return device


def main() -> None:
    worktree.use()
    key = key_of(SET)
    with tempfile.TemporaryDirectory() as name, Fleet(Path(name) / "fleet.db") as fleet:
        folder, site = Path(name), Site(fleet, key, lambda line: print(line, flush=True))
        print("# Compiling examples/microbit", flush=True)
        program = firmware_for(key, folder)
        print(f"# It takes {program.flash:,} bytes of flash. A blank micro:bit runs it, under QEMU.")
        print("# It draws a secret from its generator, and sends it in pieces with ML-KEM-768.")
        with microbit.Microbit(microbit.image(program), folder) as board:
            device = site.admit(board)
            site.read(board, 3)
            flash = board.cut_power()
        print("\n# The power fails, and only the flash is kept. The node carries on, with no handshake.")
        with microbit.Microbit(flash, folder, seed=2) as board:
            site.read(board, 3)
    if len(site.printed) != 2 or {reading.device for reading in site.readings} != {device}:
        raise LabError(f"the node did not carry on: it printed {site.printed}")
    print(f"\nThe gateway stored {len(site.readings)} readings, all from node {device}.")


if __name__ == "__main__":
    try:
        main()
    except LabError as error:
        sys.exit(f"demo: {error}")
