"""The tutorial from end to end, with a simulated Uno in place of a real one: `make demo`."""

import argparse
import contextlib
import json
import math
import random
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from wattle.link import Fleet, SlipDecoder, _slip

from . import arduino, worktree
from .board import HZ, Board, Terminal
from .errors import LabError
from .line import is_piece, is_reading

LOSS = 0.2
_STEP = HZ // 20
_MOST_SECONDS = 200  # simulated, for each part
_PATIENCE = 120  # real seconds; only a broken demo waits this long
_PROVISIONED = b"\xc0\xb8\x01"  # how a node's status begins once it has an identity


def _say(text: str) -> None:
    print(f"\n# {text}", flush=True)


@contextlib.contextmanager
def _wattle(folder: Path, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    print("$ wattle", *arguments, flush=True)
    command, pipe = [*worktree.COMMAND, *arguments], subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=pipe, bufsize=0) as process:
        try:
            yield process
        finally:
            process.terminate()


def _finish(process: "subprocess.Popen[bytes]") -> None:
    print(b"".join(process.communicate(timeout=_PATIENCE)).decode(), end="", flush=True)
    if process.returncode != 0:
        raise LabError("the command failed")


def _run(folder: Path, *arguments: str) -> None:
    with _wattle(folder, *arguments) as process:
        _finish(process)


def _next_line(pipe: IO[bytes] | None) -> str:
    if pipe is None or not select.select([pipe], [], [], _PATIENCE)[0] or not (line := pipe.readline()):
        raise LabError("the gateway has gone quiet")
    return line.decode().rstrip()


class _Wire:
    """One direction of the serial line, which loses whole frames."""

    def __init__(self, seed: int) -> None:
        self.loss = 0.0
        self.passed: list[bytes] = []
        self.lost: list[bytes] = []
        self._chance, self._decoder = random.Random(seed), SlipDecoder()

    def __call__(self, data: bytes) -> bytes:
        known = len(self.passed)
        for frame in self._decoder.feed(data):
            (self.lost if self._chance.random() < self.loss else self.passed).append(frame)
        return b"".join(map(_slip.encode, self.passed[known:]))


class _Site:
    """The board and a running gateway, in step: the board waits until each reading has been printed."""

    def __init__(self, board: Board, port: Terminal, gateway: "subprocess.Popen[bytes]") -> None:
        self.uplink, self.downlink = port.from_board, port.to_board = _Wire(1), _Wire(2)
        self.readings: list[str] = []
        self._board, self._port, self._gateway = board, port, gateway
        self._noise = random.Random(3)

    def run_until(self, done: Callable[[], object], show: Callable[[str], None] = print) -> None:
        end = self._board.cycles + _MOST_SECONDS * HZ
        while not done():
            if self._board.cycles > end:
                raise LabError(f"nothing came of it in {_MOST_SECONDS} simulated seconds")
            self._board.set_analog(0, round(2000 - 1000 * math.cos(len(self.readings) / 10)))
            for floating in (1, 2, 3):
                self._board.set_analog(floating, self._noise.randrange(5000))
            self._port.run(_STEP)
            while len(self.readings) < sum(map(is_reading, self.uplink.passed)):
                self.readings.append(_next_line(self._gateway.stdout))
                show(self.readings[-1])

    def next_reading(self) -> None:
        count, due = len(self.readings), time.monotonic() + 1
        self.run_until(lambda: len(self.readings) > count, lambda _: None)
        time.sleep(max(0, due - time.monotonic()))

    def show_progress(self, reading: str) -> None:
        if len(self.readings) % 5 == 0:
            pieces, lost = sum(map(is_piece, self.uplink.passed)), len(self.uplink.lost + self.downlink.lost)
            text = json.loads(reading)["text"]
            print(
                f"  reading {len(self.readings)}: {text}; {pieces} pieces arrived, {lost} frames lost",
                flush=True,
            )


def _provision(folder: Path, board: Board, port: Terminal) -> None:
    """The board then stands still before its first reading, until a gateway listens."""
    options = ("--name", "greenhouse", "--serial", port.path, "--timeout", str(_PATIENCE))
    with _wattle(folder, "node", "add", "-k", "gateway.pub", *options) as tool:
        line = b""
        while _PROVISIONED not in line and tool.poll() is None:
            line += port.run(_STEP)
        port.run(_STEP // 10)
        _finish(tool)


def _use(folder: Path, board: Board, site: _Site, fleet: Fleet) -> None:
    (device,) = (node.id for node in fleet.nodes())
    site.run_until(lambda: len(site.readings) == 2)

    _say("The Uno is reset, which loses its RAM. It carries on, with no handshake.")
    board.reset()
    board.set_jitter(4)
    site.run_until(lambda: len(site.readings) == 4)

    _say(f"The line now loses {LOSS:.0%} of all frames. The Uno renews its session with ML-KEM-768, on the")
    print("# simulated noise of its clocks and inputs, and sends that in pieces between its readings.")
    site.uplink.loss = site.downlink.loss = LOSS
    _run(folder, "node", "send", str(device), "renew")
    site.run_until(lambda: fleet.node(device).renewed, site.show_progress)
    print("  The gateway has opened a reading in the new session.")

    _say(f"The Uno's LED is {'on' if board.led else 'off'}.")
    _run(folder, "node", "send", str(device), "on")
    site.run_until(lambda: board.led and not fleet.node(device).open_commands)
    _say("The LED is on, and the node has acknowledged the command.")
    _run(folder, "node", "show", str(device))


def _stay(folder: Path, site: _Site, url: str) -> None:
    """The board goes on sending, no faster than a real one, until Ctrl-C."""
    site.uplink.loss = site.downlink.loss = LOSS / 4
    _run(folder, "decoder", "set", "greenhouse", "text")
    _run(folder, "silence", "limit", "greenhouse", "1m")
    _say(f"The Uno goes on sending. Watch it at {url} and stop with Ctrl-C.")
    print(f"# In another terminal, wattle finds this fleet with --db {folder / 'fleet.db'}", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            site.next_reading()


def main(http: int | None = None) -> None:
    worktree.use()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _run(folder, "keygen", "mlkem768", "-o", "gateway")
        _run(folder, "header", "-k", "gateway.pub", "--prepared", "-o", "gateway_key.h")
        header = {"gateway_key.h": (folder / "gateway_key.h").read_text()}
        _say("Compiling examples/SerialNode for an Arduino Uno")
        board = Board(arduino.compile_sketch(arduino.example("SerialNode") | header))
        _say(f"It takes {board.program.flash:,} bytes of flash. A blank Uno runs it, in simavr.")
        board.set_analog(0, 1000)
        with board.terminal() as port:
            _provision(folder, board, port)
            _say("Its first reading opens at once.")
            options = ("--serial", port.path, *(() if http is None else ("--http", str(http))))
            with (
                _wattle(folder, "gateway", "-k", "gateway.key", *options) as gateway,
                Fleet(folder / "fleet.db") as fleet,
            ):
                notices = [
                    _next_line(gateway.stderr) for _ in range(1 if http is None else 2)
                ]  # it is listening
                print(*notices, sep="\n", flush=True)
                site = _Site(board, port, gateway)
                _use(folder, board, site, fleet)
                for url in re.findall(r"http://\S+", " ".join(notices)):
                    _stay(folder, site, url)
    if not all(json.loads(reading)["text"].startswith("A0=") for reading in site.readings):
        raise LabError(f"the readings are not the sketch's: {site.readings}")
    print(f"\nAll {len(site.readings)} readings that crossed the line were stored.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m lab.demo", description=__doc__)
    parser.add_argument(
        "--http", metavar="PORT", type=int, help="stay running, with the gateway's page there"
    )
    try:
        main(parser.parse_args().http)
    except LabError as error:
        sys.exit(f"demo: {error}")
