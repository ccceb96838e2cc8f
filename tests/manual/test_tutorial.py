"""The tutorial from its first line to its last, with a simulated Uno on a pseudo-terminal."""

import inspect
from pathlib import Path

import lab
from lab import arduino
from lab.board import HZ
from manual import pages
from manual.shell import assert_prints, read_lines, steps
from wattle.link import Fleet

PAGE, PORT, ID = "docs/start/tutorial.md", "/dev/ttyACM0", "4711042"
*INSTALL, MEND_THE_CORE = pages.commands(pages.claim(PAGE, "sh"))
INSTALL_FOR_PYTHON = pages.claim("docs/reference/python.md", "sh")
MAKE_KEY = pages.claim(PAGE, "console", "2. Make the gateway's key")
QUOTED = pages.claim(PAGE, "cpp")
PROVISION = pages.claim(PAGE, "console", "4. Give the board its identity")
LISTEN = pages.claim(PAGE, "console", "5. Listen")
COMMAND = pages.claim(PAGE, "console", "6. Send a command")
RENEW = pages.claim(PAGE, "console", "7. Renew its keys")


def test_the_python_page_installs_as_the_tutorial_does():
    assert pages.commands(INSTALL_FOR_PYTHON) == INSTALL[:2]


def test_the_flag_for_debians_core_is_the_one_that_the_lab_compiles_with(shell):
    shell.provide("sudo", 'echo "$3" > path && exec "$1" "$2" settings')
    shell.run(MEND_THE_CORE)
    assert Path(Path("path").read_text().strip()).with_name("platform.txt").exists()
    assert f'"-prefs={Path("settings").read_text().strip()}"' in inspect.getsource(arduino)


def test_the_tutorial(shell, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    del shell.variables["PYTHONPATH"]
    shell.compile_quickly()
    shell.run("\n".join(INSTALL).replace("~", str(home)), lab.ROOT)
    shell.provide("wattle", f'exec "{home}/wattle-env/bin/wattle" "$@"')
    shell.follow(MAKE_KEY)

    example = home / "Arduino" / "libraries" / "Wattle" / "examples" / "SerialNode"
    files = {path.name: path.read_text() for path in (*example.iterdir(), shell.folder / "gateway_key.h")}
    assert [line for line in QUOTED.splitlines() if line not in files["SerialNode.ino"]] == []
    firmware = arduino.compile_sketch(files)

    board = lab.Board(firmware)
    ((command, expected),) = steps(PROVISION)
    with board.terminal() as port, shell.start(f"{command.replace(PORT, port.path)} --timeout 60") as process:
        output = read_lines(process, 1, lambda: port.run(HZ // 20))
        assert process.wait() == 0
    device = output.split()[1].rstrip(":")
    assert_prints(expected.replace(PORT, port.path).replace(ID, device), output)
    board.run(HZ)  # its first reading, which nobody hears

    board.reset()  # opening the port resets an Uno
    board.set_analog(0, 1000)
    ((command, expected),) = steps(LISTEN)
    with (
        board.terminal() as port,
        shell.start(command.replace(PORT, port.path)) as process,
        Fleet("fleet.db") as fleet,
    ):

        def run_until(done, seconds):
            """The board waits for the gateway to store each reading, so that a slow host changes nothing."""
            end = board.cycles + seconds * HZ
            while not done():
                assert board.cycles < end
                if b"\xc0\x80" in port.run(HZ // 20):
                    port.run(HZ // 20)  # the step may have ended in the middle of that frame
                    read_lines(process, 1)

        output = read_lines(process, 1) + read_lines(process, 1, lambda: port.run(HZ // 20))
        assert_prints(expected.replace(PORT, port.path).replace(ID, device), output)

        shell.follow(COMMAND.replace(ID, device))
        run_until(lambda: board.led, 10)

        start, show = RENEW.replace(ID, device).split("$ wattle node show")
        shell.follow(start)
        run_until(lambda: fleet.node(int(device)).renewed, 100)
        shell.follow("$ wattle node show" + show)
