"""How often the FPGA paper's fixed hash schedule runs short, and how often the core's does."""

import re
from fractions import Fraction
from math import comb, log2

import lab
from rtl.design import DEGREES

from . import Study

PAPER = (
    "Farahmand, Sharif, Briggs and Gaj,"
    " *A High-Speed Constant-Time Hardware Implementation of NTRUEncrypt SVES*"
)

METHOD = "Exact arithmetic, taking the hash's output as uniform."

# Table IV, for ees1499ep1: the indices released after each block, and the published chance of having them.
INDEX_BATCHES = [
    *((14, "0.9952"), (30, "0.9974"), (47, "0.9955"), (62, "0.9976"), (79, "0.9958")),
    *((94, "0.9984"), (110, "0.9971"), (126, "0.9969"), (142, "0.9964"), (158, "0.9929")),
]
ALL_BATCHES = "0.9794"
# Table V: blocks, the accepted bytes assumed, and the published chance.
MASK_BATCHES = [(3, 64, "1"), (5, 128, "1"), (7, 192, "1"), (9, 256, "1"), (11, 320, "0.9994")]


def core_constant(name: str, n: int) -> int:
    """A constant of the core, from its source."""
    found = re.search(
        rf"{name} = n == 1499 \? (\d+) : (\d+);", (lab.ROOT / "rtl/src/wattle_pkg.sv").read_text()
    )
    if found is None:
        raise lab.Fault(f"wattle_pkg.sv does not define {name}")
    return int(found[1 if n == 1499 else 2])


def enough_indices(n: int, needs: dict[int, int]) -> Fraction:
    """The chance that, for every entry, the first so many 13-bit candidates hold so many distinct indices."""
    ways = [1]  # by the number of indices held
    for drawn in range(1, max(needs) + 1):
        fresh = [count * (8192 // n) * (n - held) for held, count in enumerate(ways)]
        stale = [8192 * count - new for count, new in zip(ways, fresh, strict=True)]
        ways = [old + new for old, new in zip([*stale, 0], [0, *fresh], strict=True)]
        ways[: needs.get(drawn, 0)] = [0] * needs.get(drawn, 0)
    return Fraction(sum(ways), 8192 ** max(needs))


def enough_bytes(drawn: int, needed: int) -> Fraction:
    """The chance that `needed` of `drawn` bytes are below 243."""
    ways = sum(comb(drawn, kept) * 243**kept * 13 ** (drawn - kept) for kept in range(needed, drawn + 1))
    return Fraction(ways, 256**drawn)


def core_shortfalls(n: int) -> tuple[Fraction, Fraction]:
    """The chances that the core runs out of index candidates, and of mask bytes."""
    indices = enough_indices(n, {core_constant("candidates", n): 2 * core_constant("weight", n)})
    return 1 - indices, 1 - enough_bytes(core_constant("mask_bytes", n), (n + 4) // 5)


def _decimal(chance: Fraction) -> str:
    return f"{float(chance):.4f}"


def _power(chance: Fraction) -> str:
    return f"2^{log2(chance):.1f}"


def _index_table() -> Study:
    needs = {256 * blocks // 13: indices for blocks, (indices, _) in enumerate(INDEX_BATCHES, 1)}
    alone = [enough_indices(1499, {drawn: indices}) for drawn, indices in needs.items()]
    together = enough_indices(1499, needs)
    rows: list[list[str | int]] = [
        [blocks, drawn, indices, published, _decimal(chance)]
        for blocks, (drawn, (indices, published), chance) in enumerate(
            zip(needs, INDEX_BATCHES, alone, strict=True), 1
        )
    ]
    rows.append(["every batch", "", "", ALL_BATCHES, _decimal(together)])
    return Study(
        "Table IV: indices after each block, ees1499ep1",
        METHOD,
        ["Blocks", "Candidates", "Indices assumed", "Published chance", "Recomputed"],
        rows,
        f"The schedule holds for {float(together):.2%} of salts, and the last batch alone is short for"
        f" {float(1 - alone[-1]):.2%}. A sender can draw another salt. A recipient cannot, and would refuse"
        " that share of the honest ciphertexts made by other implementations.",
    )


def _mask_table() -> Study:
    chances = [enough_bytes(32 * blocks, needed) for blocks, needed, _ in MASK_BATCHES]
    return Study(
        "Table V: mask bytes after each batch",
        METHOD,
        ["Blocks", "Bytes", "Accepted bytes assumed", "Published chance", "Recomputed", "Short"],
        [
            [blocks, 32 * blocks, needed, published, _decimal(chance), _power(1 - chance)]
            for (blocks, needed, published), chance in zip(MASK_BATCHES, chances, strict=True)
        ],
        "The last batch asks for 320 bytes, where ees1499ep1 needs 300. Asking for 300 would cut its chance"
        f" of being short from {_power(1 - chances[-1])} to {_power(1 - enough_bytes(352, 300))}.",
    )


def _core_table() -> Study:
    rows: list[list[str | int]] = []
    for name, n in DEGREES.items():
        candidates, mask_bytes = core_constant("candidates", n), core_constant("mask_bytes", n)
        indices, mask = map(_power, core_shortfalls(n))
        rows.append(
            [name, -(-13 * candidates // 256), candidates, indices, -(-mask_bytes // 32), mask_bytes, mask]
        )
    worst = max(sum(core_shortfalls(n), Fraction()) for n in DEGREES.values())
    return Study(
        "The schedule of Wattle's core",
        METHOD,
        ["Set", "Index blocks", "Candidates", "Short", "Mask blocks", "Bytes", "Short"],
        rows,
        "The core has no batches: it spends a cycle on every candidate and byte, kept or not, so only the"
        f" totals matter. It runs short with probability {_power(worst)} at most,"
        " which lets it decrypt what others encrypt.",
    )


def run() -> list[Study]:
    return [_index_table(), _mask_table(), _core_table()]
