"""The hybrid product at each width, and the table of trits, of the NTRUEncrypt AVR paper."""

from . import Study
from ._ntru import Replaced, per_try

PAPER = "Cheng et al., *A Lightweight Implementation of NTRUEncrypt for 8-bit AVR Microcontrollers*"

SETS = ["ees443ep1", "ees587ep1", "ees743ep1"]
WIDTHS = list(range(1, 11))
BY_TABLE = 11
FUNCTIONS = ["wattle_ntru_factor_product", "wattle_ntru_digits"]


def run() -> list[Study]:
    build = Replaced("atmega1284", SETS, FUNCTIONS, ["ntru_avr.c", "ntru_avr_kernels.S"])
    runs = [build.profiles(name, [*WIDTHS, BY_TABLE]) for name in SETS]
    product = [[per_try(run[width], f"__wrap_{FUNCTIONS[0]}") for run in runs] for width in [0, *WIDTHS]]
    labels = {width: str(width) for width in WIDTHS} | {0: "Wattle: 12, wrapped once in 96"}
    widths = Study(
        "The hybrid product by width",
        "Cycles of r * h inside one encryption, without unpacking h, on a simulated ATmega1284. The width "
        "is how many sums stay in registers while the windows pass; each window wraps by a mask after "
        "every block. The paper uses 8, and gives 210,827 for ees443ep1 and 542,187 for ees743ep1.",
        ["Width", *SETS],
        [[label, *product[width]] for width, label in labels.items()],
        f"On ees443ep1, width 8 is {product[1][0] / product[8][0]:.1f} times as fast as width 1. Width 10 "
        f"saves {1 - product[10][0] / product[8][0]:.0%} more, and there the wrap's constants have taken "
        "the last registers. Moving the wrap out of the loop frees them and saves "
        f"{1 - product[0][0] / product[8][0]:.0%} on width 8, for 176 more bytes in each operand.",
    )
    by_table = [per_try(run[BY_TABLE], "digits_by_table") for run in runs]
    by_mul = [per_try(run[0], FUNCTIONS[1]) for run in runs]
    trits = Study(
        "Bytes to trits",
        "Cycles to turn the mask's bytes into one byte a trit. The paper finds the top trit by subtraction "
        "and looks the other four up in 81 bytes of flash.",
        ["Method", *SETS],
        [["Table", *by_table], ["Wattle: division by MUL", *by_mul]],
        f"The table takes {by_table[0] / by_mul[0]:.2f} times the cycles of the multiplier, and indexes "
        "flash with a secret. Its merit is that it needs no MUL.",
    )
    return [widths, trits]
