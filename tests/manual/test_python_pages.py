"""The examples of the pages on Python, the command line and the FPGA core's driver."""

import re

from manual import pages
from rtl import model
from rtl.design import Design
from wattle import fpga

PYTHON = pages.claim("docs/reference/python.md", "pycon")
COMMAND_LINE = pages.claim("docs/how-to/command-line.md", "console")
TOY = pages.claim("docs/how-it-works/lattices.md", "pycon")
DRIVER = pages.claim("docs/reference/fpga.md", "python")


def test_the_python_page(shell):
    pages.run_session(PYTHON)


def test_the_toy_scheme():
    pages.run_session(TOY)


def test_the_command_line_page(shell):
    shell.follow(COMMAND_LINE)


def test_the_readmes_way_to_encrypt_a_file(shell):
    (shell.folder / "notes.txt").write_bytes(b"21.5")
    (row,) = re.findall(r"^\| encrypt files .*", pages.prose("README.md"), re.MULTILINE)
    assert shell.run("\n".join(re.findall(r"`(wattle [^`]+)`", row))).endswith("\n21.5")


def test_the_drivers_example(package):
    with model.Model(model.build(Design("small", "ees1499ep1").parameters), "ees1499ep1") as core:
        names = {"exchange": lambda pdi, sdi, rdi: core.exchange(fpga.Request(pdi, sdi), rdi).reply}
        exec(DRIVER, names)
    assert names["message"] == b"21.5 C"
