"""The manual's way to outlast a watchdog, on a simulated chip with a real one."""

import pytest

import lab
from lab.board import HZ
from lab.cache import run_tool
from manual import pages

EXAMPLE = pages.claim("docs/how-to/watchdog.md", "c")
PROGRAM = """
#include <avr/sleep.h>

static int hang(void *ctx, uint8_t *out, size_t len)
{
    for (;;) {
    }
}

int main(void)
{
    static uint8_t pk[WATTLE_SNTRUP653_PUBLIC_KEY_BYTES], sk[WATTLE_SNTRUP653_PRIVATE_KEY_BYTES];
    static wattle_drbg drbg;
    const wattle_rng working = {wattle_drbg_fill, &drbg}, hanging = {hang, NULL};

    wdt_enable(WDTO_500MS);
    sei();
    if (%s) {
        cli();
        sleep_mode();
    }
    return hang(NULL, NULL, 0);
}
"""


def board_for(folder, condition):
    """It halts once the condition holds, and hangs if it does not."""
    target, elf = lab.TARGETS["atmega1284"], folder / "program.elf"
    inputs = [lab.c_source(EXAMPLE + PROGRAM % condition), *lab.build.compile_library(target)]
    run_tool([target.compiler, *target.flags, "-O2", "-Isrc", "-Wl,--gc-sections", *inputs, "-o", elf])
    return lab.Board(elf, target.name)


@pytest.mark.wide
def test_key_generation_outlasts_the_watchdog(tmp_path):
    board = board_for(tmp_path, "make_keys(pk, sk, &working) == WATTLE_OK")
    board.run(20 * HZ)
    assert board.halted
    assert board.cycles > 4 * HZ


@pytest.mark.wide
@pytest.mark.parametrize(
    ("condition", "seconds"),
    [("make_keys(pk, sk, &hanging)", 12.5), ("allow_timeouts(24), allow_timeouts(0), 0", 0.5)],
    ids=["during the call", "after it"],
)
def test_a_hang_still_resets_the_chip(tmp_path, condition, seconds):
    board = board_for(tmp_path, condition)
    with pytest.raises(lab.Fault, match="watchdog"):
        board.run(20 * HZ)
    assert board.cycles / HZ == pytest.approx(seconds, rel=0.04)
