"""The tutorial from end to end, with a simulated Uno in place of a real one: `make demo`."""

import json
import select
import subprocess
import sys
import tempfile
from pathlib import Path

from . import arduino, worktree
from .board import HZ, Board
from .errors import LabError

READINGS = 5
_MOST_SECONDS = 30  # simulated


def _wattle(folder: Path, *arguments: str) -> "subprocess.Popen[str]":
    print("$ wattle", *arguments, flush=True)
    pipe = subprocess.PIPE
    return subprocess.Popen([*worktree.COMMAND, *arguments], cwd=folder, stdout=pipe, stderr=pipe, text=True)


def _run(folder: Path, *arguments: str) -> None:
    command = _wattle(folder, *arguments)
    output, errors = command.communicate()
    print(output + errors, end="", flush=True)
    if command.returncode != 0:
        raise LabError(f"wattle {arguments[0]} failed")


def _listen(folder: Path, board: Board) -> list[str]:
    """Let a gateway read the board's serial port, and return the readings that it prints."""
    with (
        board.terminal() as port,
        _wattle(folder, "gateway", "-k", "gateway.key", "--serial", port.path) as gateway,
    ):
        assert gateway.stdout is not None and gateway.stderr is not None
        texts: list[str] = []
        try:
            print(gateway.stderr.readline(), end="", flush=True)  # it is listening
            while len(texts) < READINGS:
                if board.cycles > _MOST_SECONDS * HZ or gateway.poll() is not None:
                    raise LabError("the gateway did not print the readings")
                board.set_analog(0, 1000 + 250 * len(texts))
                port.run(HZ // 10)
                while select.select([gateway.stdout], [], [], 0.02)[0] and (
                    line := gateway.stdout.readline()
                ):
                    print(line, end="", flush=True)
                    texts.append(json.loads(line)["text"])
        finally:
            gateway.terminate()
    return texts


def main() -> None:
    worktree.use()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _run(folder, "keygen", "mlkem768", "-o", "gateway")
        _run(folder, "header", "-k", "gateway.pub", "-o", "gateway_key.h")
        _run(folder, "provision", "add", "-k", "gateway.pub", "--name", "greenhouse", "--image", "uno.hex")
        print("Compiling examples/SerialSensor for an Arduino Uno", flush=True)
        elf = arduino.compile_sketch(
            arduino.example("SerialSensor") | {"gateway_key.h": (folder / "gateway_key.h").read_text()}
        )
        board = Board(elf, eeprom=arduino.read_image(folder / "uno.hex"))
        print(f"Running it in simavr: {board.program.flash:,} bytes of flash, with a rising voltage on A0")
        texts = _listen(folder, board)
        _run(folder, "gateway", "--status")
    if not all(text.startswith("A0=") for text in texts):
        raise LabError(f"the readings are not the sketch's: {texts}")
    print(
        f"\n{len(texts)} readings arrived. {board.untouched_ram} bytes of the Uno's RAM were never touched."
    )


if __name__ == "__main__":
    try:
        main()
    except LabError as error:
        sys.exit(f"demo: {error}")
