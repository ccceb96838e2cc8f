"""The three transforms against their definition, and their modular arithmetic over its whole range."""

import functools
from random import Random

import pytest

import lab
from models import mlkem as model
from tools import ntt_tables
from tools.ntt_tables import RINGS

WAYS = ("forward", "inverse")
ROOTS = [f"wattle_ntt{ring.q}_{way}" for ring in RINGS for way in WAYS]
TARGETS = ["host", "host-portable", "asan", "atmega328p", "atmega2560", "cortex-m0"]
each_ring = pytest.mark.parametrize("ring", RINGS, ids=lambda ring: str(ring.q))


def test_the_committed_tables_are_the_generated_ones():
    for path, text in ntt_tables.files().items():
        assert path.read_text() == text, f"run python -m tools.ntt_tables to renew {path.name}"


@each_ring
def test_the_definition_turns_ring_products_into_pointwise_ones(ring):
    a, b = (Random(seed).choices(range(ring.q), k=ring.n) for seed in "ab")
    product = [0] * ring.n
    for shift, factor in enumerate(b):
        shifted = [-x for x in a[ring.n - shift :]] + a[: ring.n - shift]
        product = [total + factor * x for total, x in zip(product, shifted, strict=True)]
    left, right = model.ntt(a, ring), model.ntt(b, ring)
    pointwise = [x * y % ring.q for x, y in zip(left, right, strict=True)]
    assert model.ntt(product, ring) == (model.multiply(left, right) if ring.q == 3329 else pointwise)
    assert model.inverse_ntt(left, ring) == a


@functools.cache
def samples(ring, way):
    """Inputs with their results. Signs that follow one bit of the index drive one layer to its extremes."""
    bound, random = ring.q if way == "forward" else 2**14 - 1, Random(ring.q)
    inputs = [[bound] * ring.n, [-bound] * ring.n]
    inputs += [[bound if i >> bit & 1 else -bound for i in range(ring.n)] for bit in range(ring.layers)]
    inputs += [random.choices((-bound, bound), k=ring.n) for _ in range(4)]
    inputs += [random.choices(range(-bound, bound + 1), k=ring.n) for _ in range(4)]
    if way == "forward":
        return [(a, model.ntt(a, ring)) for a in inputs]
    return [(a, [(x << 16) % ring.q for x in model.inverse_ntt(a, ring)]) for a in inputs]


@each_ring
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("target", TARGETS)
def test_transforms_on_extreme_and_random_inputs_in_one_time(target, way, ring):
    m, times = lab.machine(target, ROOTS), set()
    for values, expected in samples(ring, way):
        with m.scope():
            a = m.array("i16", values)
            result = m.call(f"wattle_ntt{ring.q}_{way}", a, interrupts=m.target.simulated and not times)
            output = a.ints("i16")
        assert [x % ring.q for x in output] == expected
        assert way == "forward" or max(map(abs, output)) <= 5 * ring.q // 4
        times.add((result.cycles, result.trace))
    assert len(times) == 1


@pytest.mark.parametrize("target", TARGETS)
def test_small_inputs_stay_within_8q_modulo_3329(target):
    m, random = lab.machine(target, ROOTS), Random(8)
    for _ in range(20):
        with m.scope():
            a = m.array("i16", random.choices((-832, 832), k=256))
            m.call("wattle_ntt3329_forward", a)
            assert max(map(abs, a.ints("i16"))) <= 8 * 3329


C_PRODUCTS = """
#include "wattle/core/ntt.h"
unsigned wrong_products(unsigned q, unsigned w, int first, int last);
unsigned wrong_products(unsigned q, unsigned w, int first, int last)
{
    uint32_t fraction = WATTLE_NTT_FRACTION(w, q);
    int wrong = 0, modulus = (int)q, expected = (int)((long long)first * w % modulus + modulus) % modulus;
    for (int b = first; b <= last; b++) {
        int r = wattle_ntt_multiply(b, fraction, (uint16_t)q);
        wrong += (r != expected && r != expected - modulus) || r > modulus / 2 + 1 || r < -modulus / 2 - 1;
        expected += (int)w;
        expected -= expected >= modulus ? modulus : 0;
    }
    return (unsigned)wrong;
}
"""


@each_ring
def test_the_portable_product_for_every_twiddle_over_its_whole_range(ring):
    m = lab.machine("host", ["wrong_products"], extra_sources=[lab.c_source(C_PRODUCTS)])
    for w in {0, 1, ring.q - 1, *ring.twiddles(), *(ring.moduli() if ring.q == 3329 else ())}:
        assert m.call("wrong_products", ring.q, w, -(2**18), 2**18).value == 0, w


# Each routine applies one macro to 4,096 values in place. The products take a table's entry.
AVR_MACROS = r"""
#include "wattle/arch/kernel.inc"
#define t0 2
#define t1 3
#define t2 4
#define zero 5
#define qh 6
#include "wattle/arch/avr/ntt_avr.inc"
.macro over_array name, q, reducing
    routine \name\q
    save    2, 3, 4, 5, 6
    movw    r26, r24
    clr     zero
    ldi     r18, \q >> 8
    mov     qh, r18
    .if \reducing
    ldi     r22, RECIPROCAL(\q)
    .else
    movw    r30, r22
    load_twiddle 20, 22
    .endif
    movw    r30, r26
    ldi     r24, 0
    ldi     r25, 16
1:  ld      r18, X+
    ld      r19, X+
    .if \reducing
    reduce  18, 22, 23
    .else
    multiply 18, 20, 22
    movw    r18, r0
    .endif
    st      Z+, r18
    st      Z+, r19
    sbiw    r24, 1
    brne    1b
    clr     r1
    restore 2, 3, 4, 5, 6
    ret
    end_routine \name\q
.endm
    .irp q, 3329, 7681, 12289
    over_array reduce, \q, 1
    over_array multiply, \q, 0
    .endr
"""
EVERY_VALUE = [list(range(start, start + 4096)) for start in range(-32768, 32768, 4096)]


def avr_macros():
    roots = [f"{name}{ring.q}" for ring in RINGS for name in ("reduce", "multiply")]
    roots += [f"wattle_ntt{ring.q}_twiddles" for ring in RINGS]
    return lab.machine("atmega1284", roots, extra_sources=[lab.asm_source(AVR_MACROS)])


def apply(m, name, values, *arguments, kind="i16"):
    with m.scope():
        a = m.array(kind, values)
        m.call(name, a, *arguments)
        return zip(values, a.ints(kind), strict=True)


@each_ring
def test_the_avr_reduction_on_every_input(ring):
    m, q = avr_macros(), ring.q
    for values in EVERY_VALUE:
        assert all((x - r) % q == 0 and -q < 4 * r < 5 * q for x, r in apply(m, f"reduce{q}", values))


@each_ring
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


# The same for 1,024 words.
ARMV6M_MACROS = r"""
#include "wattle/arch/kernel.inc"
#include "wattle/arch/armv6m/ntt_armv6m.inc"
.macro over_array name, q, reducing
    routine \name\q
    push    {r4, lr}
    ldr     r2, =\q
    ldr     r3, =4096
    adds    r3, r0
1:  ldr     r4, [r0]
    .if \reducing
    reduce  r4, \q, r2, r1
    .else
    multiply r4, r1, r2
    .endif
    stm     r0!, {r4}
    cmp     r0, r3
    bne     1b
    pop     {r4, pc}
    end_routine \name\q
.endm
    .irp q, 3329, 7681, 12289
    over_array reduce, \q, 1
    over_array multiply, \q, 0
    .endr
"""


@each_ring
def test_the_armv6m_reduction_on_every_sum_and_its_product_at_the_bounds(ring):
    q, roots = ring.q, [f"{name}{each.q}" for each in RINGS for name in ("reduce", "multiply")]
    m = lab.machine("cortex-m0", roots, extra_sources=[lab.asm_source(ARMV6M_MACROS)])
    for start in range(-(2**17), 2**17, 1024):
        for x, r in apply(m, f"reduce{q}", range(start, start + 1024), kind="i32"):
            assert (x - r) % q == 0 and abs(r) <= q + abs(x) // 15, x
    values = [*range(-(2**18), 256 - 2**18), *range(-256, 256), *range(2**18 - 255, 2**18 + 1)]
    for w in ring.twiddles():
        for b, r in apply(m, f"multiply{q}", values, lab.u32(((w << 32) + q // 2) // q), kind="i32"):
            assert (b * w - r) % q == 0 and abs(r) <= q // 2 + 1, (b, w)
