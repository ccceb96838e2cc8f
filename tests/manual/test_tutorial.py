"""The tutorial from its first line to its last, with a simulated Uno on a pseudo-terminal."""

import lab
from lab import arduino
from lab.board import HZ
from manual import pages
from manual.shell import assert_prints, read_lines, steps

PAGE, PORT = "docs/tutorial.md", "/dev/ttyACM0"
INSTALL = pages.claim(PAGE, "sh")
INSTALL_FOR_PYTHON = pages.claim("docs/python.md", "sh")
MAKE_KEY = pages.claim(PAGE, "console", "2. Make the gateway's key")
QUOTED = pages.claim(PAGE, "cpp")
PROVISION = pages.claim(PAGE, "console", "4. Give the board its identity")
LISTEN = pages.claim(PAGE, "console", "5. Listen")


def test_the_python_page_installs_as_the_tutorial_does():
    assert pages.commands(INSTALL_FOR_PYTHON) == pages.commands(INSTALL)[:2]


def test_the_tutorial(shell, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    del shell.variables["PYTHONPATH"]
    shell.run(INSTALL.replace("~", str(home)), lab.ROOT)
    shell.provide("wattle", f'exec "{home}/wattle-env/bin/wattle" "$@"')
    shell.follow(MAKE_KEY)

    example = home / "Arduino" / "libraries" / "Wattle" / "examples" / "SerialSensor"
    files = {path.name: path.read_text() for path in (*example.iterdir(), shell.folder / "gateway_key.h")}
    assert [line for line in QUOTED.splitlines() if line not in files["SerialSensor.ino"]] == []
    firmware = arduino.compile_sketch(files)

    board = lab.Board(firmware)
    ((command, expected),) = steps(PROVISION)
    with board.terminal() as port, shell.start(f"{command.replace(PORT, port.path)} --timeout 60") as process:
        output = read_lines(process, 1, lambda: port.run(HZ // 20))
        assert process.wait() == 0
    assert_prints(expected.replace(PORT, port.path), output)
    board.run(HZ)  # its first session, which nobody hears

    board = lab.Board(firmware, eeprom=board.eeprom)  # opening the port resets an Uno
    board.set_analog(0, 1000)
    ((command, expected),) = steps(LISTEN)
    with board.terminal() as port, shell.start(command.replace(PORT, port.path)) as process:
        output = read_lines(process, 1) + read_lines(process, 1, lambda: port.run(HZ // 20))
    assert_prints(expected.replace(PORT, port.path), output)
