"""What a node that joins adds to a micro:bit's firmware, with its adapter and the gateway's key.

The RAM is all of the example's variables and its deepest stack under QEMU, through a join, a reading and a
renewal. No interrupt is enabled.
"""

import tempfile
from pathlib import Path

import lab
from lab import microbit, worktree
from lab.demo_microbit import SET, Site, firmware_for
from lab.keys import key_of
from wattle.link import Fleet

from . import Bench

WITHOUT_WATTLE = """
#include "serial.h"

int main(void)
{
    for (serial_start();;) {
        uint8_t byte = (uint8_t)(serial_read() + microseconds());
        serial_write(NULL, &byte, 1);
    }
}
"""


def _measure(bench: Bench, target: str, folder: Path) -> None:
    key = key_of(SET)
    program = firmware_for(key, folder, target)
    with Fleet(folder / "fleet.db") as fleet, microbit.Microbit(microbit.image(program), folder) as board:
        site = Site(fleet, key)
        device = site.admit(board)
        fleet.send(device, b"renew")
        site.run_until(board, lambda: fleet.node(device).renewed)
        untouched = board.untouched_ram()
    if len(site.printed) != 2 or untouched == 0:
        raise lab.LabError(f"the node failed, or used up its stack: it printed {site.printed}")
    prefix = f"microbit/join_{SET}/{target}"
    bench.record(f"{prefix}/flash", program.flash - microbit.firmware("", target, WITHOUT_WATTLE).flash)
    bench.record(f"{prefix}/ram", program.symbols["bss_end"].address - lab.build.CORTEX_RAM - untouched)
    bench.record(f"{prefix}/stack", program.symbols["stack_top"].address - lab.build.CORTEX_RAM - untouched)


def run(bench: Bench) -> None:
    worktree.use()
    for target in ("cortex-m0", "cortex-m0-small"):
        with tempfile.TemporaryDirectory() as folder:
            _measure(bench, target, Path(folder))
