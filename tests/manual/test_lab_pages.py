"""The examples for those who work on Wattle: the lab's page, and the commands that measure and test."""

import re
import shlex
import sys

import pytest

import lab
from lab import arduino
from lab.bench import Bench
from manual import pages

PAGE = "lab/README.md"
CALLS = pages.claim(PAGE, "python", "The lab", "Measuring")
BOARD = pages.claim(PAGE, "python", "A whole program")
TOPIC = pages.claim(PAGE, "python", "The benchmark")
COMMANDS = [
    command
    for page in (
        "README.md",
        "docs/reference/fpga.md",
        "docs/how-it-works/host.md",
        "docs/how-it-works/performance.md",
        PAGE,
    )
    for command in pages.commands(pages.claim(page, "sh"))
]


def test_calling_and_measuring(capsys):
    exec(CALLS, {})
    figures, divergence = capsys.readouterr().out.split("\n", 1)
    assert int(figures.split()[0]) > 6
    assert "wattle_wipe" in divergence


def test_a_whole_program():
    names = {"lab": lab, "elf": arduino.compile_sketch(arduino.example("BareKem")), "image": b"\1"}
    exec(BOARD, names)
    assert b"\r\n" in names["output"]


def test_a_topic():
    names, bench = {}, Bench()
    exec(TOPIC, names)
    names["run"](bench)
    assert {key.split("/")[1] for key in bench.figures} == {"encaps", "decaps", "encaps+decaps", "call"}


@pytest.mark.parametrize("command", [command for command in COMMANDS if command.startswith("make ")])
def test_make_knows_the_command(command, shell):
    """A dry run: these take minutes or rewrite the manual, and one of them is running this test."""
    shell.variables.pop("MAKEFLAGS", None)
    recipe = shell.run(f"{command} --dry-run", lab.ROOT)
    assert "tools/need.sh" in recipe
    for argument in shlex.split(command)[2:]:
        assert argument.partition("=")[2] in recipe


@pytest.mark.parametrize("command", [command for command in COMMANDS if not command.startswith("make ")])
def test_the_command_succeeds(command, shell):
    assert command.startswith(".venv/bin/python ")
    output = shell.run(command.replace(".venv/bin/python", shlex.quote(sys.executable)), lab.ROOT)
    assert re.search(r"Musts: [1-9]\d* met|\d+ passed", output), output
