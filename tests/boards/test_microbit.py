"""The nRF51's adapter on QEMU's flash controller and generator, across power cycles."""

import subprocess
import sys

import pytest

import lab
from lab import microbit
from lab.demo_microbit import SET, Site, firmware_for
from lab.keys import key_of
from lab.microbit import STORE, Microbit
from wattle.link import Fleet

pytestmark = pytest.mark.wide


def outside_the_store(flash):
    return flash[: STORE.start] + flash[STORE.stop :]


def torn(before, after):
    """A boot's new record as a cut would leave it half way, before anything was erased to follow it."""
    slots = range(STORE.start, STORE.stop, 128)
    (slot,) = (at for at in slots if before[at] == 0xFF and after[at] != 0xFF)
    return before[:slot] + after[slot : slot + 32] + before[slot + 32 :]


@pytest.mark.usefixtures("package")
def test_a_node_joins_and_outlives_power_cuts(tmp_path):
    key = key_of(SET)
    blank = microbit.image(firmware_for(key, tmp_path))
    with Fleet(tmp_path / "fleet.db") as fleet:
        site = Site(fleet, key)
        with Microbit(blank, tmp_path) as board:  # a cut in the middle of the join
            site.run_until(board, lambda: site.printed)
            flash = board.cut_power()
        code = site.printed.pop()
        with Microbit(flash, tmp_path, seed=2) as board:
            device = site.admit(board)
            site.read(board, 1)
            flash = board.cut_power()

        erased = set()
        for boot in range(20):
            before = flash
            if boot % 5 == 4:  # the gateway hears nothing of a boot whose write was torn
                with Microbit(before, tmp_path) as board:
                    board.line.recv(1)
                    flash = torn(before, board.cut_power())
            with Microbit(flash, tmp_path) as board:
                site.read(board, 1)
                flash = board.cut_power()
            erased |= {at // 1024 for at in range(STORE.start, STORE.stop) if flash[at] & ~before[at]}

        assert site.printed == [code, "joined"]
        assert [(each.device, each.data) for each in site.readings[-20:]] == [(device, b"count=0001")] * 20
        assert not site.gateway.cloned and not fleet.refusals().get("replay")
    assert len(erased) == 2
    assert outside_the_store(flash) == outside_the_store(blank)


def test_a_program_that_reaches_the_store_is_left_whole(tmp_path):
    main = """
        #include "serial.h"
        #include "wattle/boards/board.h"
        static const volatile uint8_t ballast[%d] __attribute__((section(".rodata"))) = {1};
        int main(void)
        {
            uint8_t pages = (uint8_t)(wattle_board_storage().len / 1024 * ballast[0]);
            serial_start();
            return serial_write(NULL, &pages, 1);
        }
    """
    rest = microbit.firmware("", main=main % 1024).flash - 1024
    for beyond, pages in ((-4, 2), (4, 0)):
        program = microbit.firmware("", main=main % (STORE.start - rest + beyond))
        with Microbit(microbit.image(program), tmp_path) as board:
            assert board.line.recv(1)[0] == pages


def test_the_demo():
    command = [sys.executable, "-m", "lab.demo_microbit"]
    output = subprocess.run(command, cwd=lab.ROOT, capture_output=True, text=True, check=True).stdout
    assert output.index("micro:bit: code ") < output.index("micro:bit: joined") < output.index("power fails")
    assert output.count("sent count=0001") == 2
