"""Each back end's modular product and reduction, over its whole range."""

from pathlib import Path

import pytest

import lab
from tools.ntt_tables import RINGS

HERE = Path(__file__).parent
MACROS = [f"{name}{ring.q}" for ring in RINGS for name in ("reduce", "multiply")]
EVERY_VALUE = [list(range(start, start + 4096)) for start in range(-32768, 32768, 4096)]

pytestmark = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: str(ring.q))


def test_the_portable_product_for_every_twiddle_over_its_whole_range(ring):
    m = lab.machine("host", ["wrong_products"], extra_sources=[HERE / "products.c"])
    for w in {0, 1, ring.q - 1, *ring.twiddles(), *(ring.moduli() if ring.q == 3329 else ())}:
        assert m.call("wrong_products", ring.q, w, -(2**18), 2**18).value == 0, w


def avr_macros():
    roots = [*MACROS, *(f"wattle_ntt{ring.q}_twiddles" for ring in RINGS)]
    return lab.machine("atmega1284", roots, extra_sources=[HERE / "macros_avr.S"])


def apply(m, name, values, *arguments, kind="i16"):
    with m.scope():
        a = m.array(kind, values)
        m.call(name, a, *arguments)
        return zip(values, a.ints(kind), strict=True)


def test_the_avr_reduction_on_every_input(ring):
    m, q = avr_macros(), ring.q
    for values in EVERY_VALUE:
        assert all((x - r) % q == 0 and -q < 4 * r < 5 * q for x, r in apply(m, f"reduce{q}", values))


@pytest.mark.parametrize("count", [3, pytest.param(None, marks=pytest.mark.slow)])
def test_the_avr_product_on_every_input(ring, count):
    """The twiddles whose stored forms are largest come first."""
    m, q, twiddles = avr_macros(), ring.q, ring.twiddles()

    def size(index):
        return -256 * twiddles[index] % q + abs((q // 2 - 65536 * twiddles[index]) % q - q // 2) // 2

    for index in sorted(range(len(twiddles)), key=size, reverse=True)[:count]:
        entry = m.program.symbols[f"wattle_ntt{q}_twiddles"].address + 4 * index
        for values in EVERY_VALUE:
            for b, r in apply(m, f"multiply{q}", values, entry):
                assert (b * twiddles[index] - r) % q == 0 and abs(r) <= q + (abs(b) * q >> 17), (b, index)


def test_the_armv6m_reduction_on_every_sum_and_its_product_at_the_bounds(ring):
    q = ring.q
    m = lab.machine("cortex-m0", MACROS, extra_sources=[HERE / "macros_armv6m.S"])
    for start in range(-(2**17), 2**17, 1024):
        for x, r in apply(m, f"reduce{q}", range(start, start + 1024), kind="i32"):
            assert (x - r) % q == 0 and abs(r) <= q + abs(x) // 15, x
    values = [*range(-(2**18), 256 - 2**18), *range(-256, 256), *range(2**18 - 255, 2**18 + 1)]
    for w in ring.twiddles():
        for b, r in apply(m, f"multiply{q}", values, lab.u32(((w << 32) + q // 2) // q), kind="i32"):
            assert (b * w - r) % q == 0 and abs(r) <= q // 2 + 1, (b, w)
