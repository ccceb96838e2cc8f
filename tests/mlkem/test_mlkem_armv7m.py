"""The kernels that only the Cortex-M4 has, against the model."""

import itertools
from random import Random

import pytest

import lab
from families.mlkem import FAMILY, modelled_case
from lab.scheme import operations_of
from models import mlkem as model
from models.mlkem import N, Q
from schemes.harness import Build, check_case, rig_for

ROOTS = [f"wattle_mlkem_{name}" for name in ("multiply_encoded", "multiply_poly", "sample_block")]
ROOTS += ["wattle_keccak_convert_lanes"]
FIELDS = (0, 1, 255, 256, Q - 1, 3840, 4095)
BLOCK_FIELDS = 112
START = Random(0).choices((-3 * 4095, -1, 0, 3 * 4095), k=N)


def factors(extremes):
    random = Random(1)
    return [
        *([x] * N for x in extremes),
        *(random.choices(extremes, k=N) for _ in range(2)),
        random.choices(range(min(extremes), max(extremes) + 1), k=N),
    ]


def multiply(m, form, a, b, cuts, odd=False):
    """Check a product that is fed in pieces, which end at `cuts`. Returns the last piece's result."""
    with m.scope():
        product, encoded = m.array("i16", [0, 0, *START]), m.buffer(model.encode(b, 12), odd=odd)
        for start, end in itertools.pairwise([0, *cuts]):
            if form == "poly":
                piece = m.array("i16", a[start:end]), end - start
            else:
                piece = m.buffer(model.encode(a[start:end], 12), odd=odd), (end - start) // 2 * 3
            name = f"wattle_mlkem_multiply_{form}"
            result = m.call(name, product, encoded + start // 2 * 3, *piece, interrupts=odd)
            assert product.ints("i16")[:2] == [end, 0]
        moves = [after - before for before, after in zip(START, product.ints("i16")[2:], strict=True)]
    assert [(x << 16) % Q for x in moves] == model.multiply(a, b)[:end] + [0] * (N - end)
    assert max(map(abs, moves)) < 4096
    return result


each_form = pytest.mark.parametrize(
    ("form", "extremes"), [("encoded", FIELDS), ("poly", (1 - 5 * Q, -1, 0, 1, Q - 1, 5 * Q - 1))]
)


@each_form
def test_products_of_extreme_factors_in_one_time(form, extremes):
    m = lab.machine("cortex-m4", ROOTS)
    results = [multiply(m, form, a, b, [N]) for a, b in itertools.product(factors(extremes), factors(FIELDS))]
    assert len({(result.cycles, result.trace) for result in results}) == 1


@each_form
def test_a_product_stops_and_resumes_at_any_group_from_unaligned_bytes(form, extremes):
    m, a, b = lab.machine("cortex-m4", ROOTS), factors(extremes)[-1], factors(FIELDS)[-1]
    for cut in range(8, N, 8):
        multiply(m, form, a, b, [cut], odd=True)
        multiply(m, form, a, b, [cut, N], odd=True)


@pytest.mark.parametrize("refusals", [0, 0.19, 0.5, 1])
def test_sampling_takes_the_fields_below_q_until_it_has_enough(refusals):
    m, random = lab.machine("cortex-m4", ROOTS), Random(2)
    for enough in range(1, BLOCK_FIELDS + 9, 3):
        ranges = [(Q, 4095) if random.random() < refusals else (0, Q - 1) for _ in range(BLOCK_FIELDS)]
        fields = [random.choice((low, high, random.randint(low, high))) for low, high in ranges]
        accepted = [x for x in fields if x < Q]
        with m.scope():
            state, out = m.buffer(model.encode(fields, 12) + bytes(32)), m.buffer(2 * BLOCK_FIELDS)
            m.call("wattle_keccak_convert_lanes", state, 25)
            end = m.call("wattle_mlkem_sample_block", out, state, out + 2 * enough, returns="ptr").value
            count = (end - out.address) // 2
            assert count >= min(enough, len(accepted))
            assert out.ints("i16")[:count] == accepted[:count]


# A block whose first accepted field is odd gives fewer than eight, so an entry takes many blocks.
THINNING = """
#include "wattle/arch/armv7m/mlkem_armv7m.h"
int16_t *__real_wattle_mlkem_sample_block(int16_t *, const wattle_keccak_state *, const int16_t *);
int16_t *__wrap_wattle_mlkem_sample_block(int16_t *, const wattle_keccak_state *, const int16_t *);
int16_t *__wrap_wattle_mlkem_sample_block(int16_t *out, const wattle_keccak_state *state, const int16_t *full)
{
    int16_t *end = __real_wattle_mlkem_sample_block(out, state, out + MLKEM_BLOCK_FIELDS);

    (void)full;
    return out[0] % 2 ? out + out[1] % 8 : end;
}
"""


def thinned_shake128(seed):
    """The stream that THINNING leaves."""
    kept = []
    for block in model.split(model.shake128(seed), 168):
        fields = [x for x in model.decode(block, 12) if x < Q]
        kept += fields[: fields[1] % 8] if fields[0] % 2 else fields
    return model.encode(kept[:N], 12)


def test_blocks_that_fill_no_group_of_eight_lose_nothing():
    build = Build("cortex-m4", ("-Wl,--wrap=wattle_mlkem_sample_block",), (lab.c_source(THINNING),))
    case = modelled_case("mlkem768", bytes(range(64)), bytes(32), thinned_shake128)
    for operation in operations_of("mlkem768"):
        check_case(rig_for(FAMILY, build), operation, case)
