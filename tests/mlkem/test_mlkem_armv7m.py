"""The kernels that only the Cortex-M4 has, against the model."""

import itertools
from random import Random

import pytest

import lab
from families import prepared
from families.mlkem import FAMILY, SETS, modelled_case
from lab.scheme import operations_of
from models import mlkem as model
from models.mlkem import N, Q
from schemes.harness import Build, check_case, rig_for

pytestmark = pytest.mark.wide

KERNELS = "multiply_encoded multiply_poly multiply_vectors start_shake read_noise add_read_noise sample_block"
ROOTS = [f"wattle_mlkem_{name}" for name in KERNELS.split()]
ROOTS += [f"wattle_keccak_{name}" for name in ("convert_lanes", "read_lanes")]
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
            piece = m.buffer(model.encode([x % 4096 for x in a[start:end]], 12), odd=odd)
            factor = m.array("i16", a[start:end]) if form == "poly" else piece
            name = f"wattle_mlkem_multiply_{form}"
            result = m.call(name, product, encoded + start // 2 * 3, factor, len(piece), interrupts=odd)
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


@pytest.mark.parametrize("k", [2, 3, 4])
def test_inner_products_of_extreme_vectors_in_one_time(k):
    m, random, paths = lab.machine("cortex-m4", ROOTS), Random(k), set()
    vectors = [[each] * k for each in factors(FIELDS)[::2]] + [random.sample(factors(FIELDS)[-4:], k)]
    for a, b in itertools.product(vectors, repeat=2):
        with m.scope():
            product = m.array("i16", [1, 2, *START])
            encoded = [b"".join(model.encode(entry, 12) for entry in each) for each in (a, b[:-1], b[-1:])]
            pointers = [m.buffer(each, odd=True) for each in encoded]
            result = m.call("wattle_mlkem_multiply_vectors", product, *pointers, k, interrupts=not paths)
            count, pending, *total = product.ints("i16")
        paths.add((result.cycles, result.trace))
        expected = [sum(terms) % Q for terms in zip(*map(model.multiply, a, b), strict=True)]
        assert (count, pending, [(x << 16) % Q for x in total]) == (1, 2, expected)
        assert max(map(abs, total)) < 2**13
    assert len(paths) == 1


@pytest.mark.parametrize(("rate", "tail_len"), [(136, 1), (168, 2)])
def test_a_started_state_is_the_padded_input(rate, tail_len):
    m = lab.machine("cortex-m4", ROOTS)
    for data in (bytes(34), b"\xff" * 34, *(Random(seed).randbytes(34) for seed in range(4))):
        seed, tail = data[:32], data[32:][:tail_len] + b"\x1f"
        with m.scope():
            state = m.buffer(b"\xa5" * 200)
            arguments = m.buffer(seed, odd=True), int.from_bytes(tail, "little"), rate
            m.call("wattle_mlkem_start_shake", state, *arguments, interrupts=True)
            m.call("wattle_keccak_read_lanes", state, 0, state, 25)
            assert state.read() == ((seed + tail).ljust(rate - 1, b"\0") + b"\x80").ljust(200, b"\0")


@pytest.mark.parametrize("adding", [False, True])
def test_noise_of_every_group_at_every_place_in_one_time(adding):
    m, paths = lab.machine("cortex-m4", ROOTS), set()
    inputs = [model.encode([(offset + i) % 16 for i in range(N)], 4) for offset in range(16)]
    for data in [*inputs, b"\x33" * 128, b"\xcc" * 128, Random(3).randbytes(128)]:
        with m.scope():
            a = m.array("i16", START) if adding else m.buffer(bytes(384) + data + bytes(72))
            state = m.buffer(data + bytes(72)) if adding else a + 384
            m.call("wattle_keccak_convert_lanes", state, 25)
            name = "wattle_mlkem_add_read_noise" if adding else "wattle_mlkem_read_noise"
            result = m.call(name, a, state, interrupts=not paths)
            paths.add((result.cycles, result.trace))
            noise = model.noise(data, 2)
            assert a.ints("i16")[:N] == [adding * x + y for x, y in zip(START, noise, strict=True)]
    assert len(paths) == 1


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
            count = m.call("wattle_mlkem_sample_block", out, state, enough, returns="size").value
            assert count >= min(enough, len(accepted))
            assert out.ints("i16")[:count] == accepted[:count]


# A block whose first accepted field is odd gives fewer than eight, so an entry takes many blocks.
THINNING = """
#include "wattle/arch/armv7m/mlkem_armv7m.h"
size_t __real_wattle_mlkem_sample_block(int16_t *, const wattle_keccak_state *, size_t);
size_t __wrap_wattle_mlkem_sample_block(int16_t *, const wattle_keccak_state *, size_t);
size_t __wrap_wattle_mlkem_sample_block(int16_t *out, const wattle_keccak_state *state, size_t enough)
{
    size_t count = __real_wattle_mlkem_sample_block(out, state, enough + 8);

    return out[0] % 2 ? (size_t)out[1] % 8 : count;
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


@pytest.mark.parametrize("name", SETS)
def test_a_key_in_memory_with_every_size_of_workspace(name):
    """Only the largest has the whole vector at hand, and takes a row at once."""
    rig, case = (
        rig_for(FAMILY, Build("cortex-m4", extra_roots=("wattle_ram_read",))),
        FAMILY.good_case(name, "stream"),
    )
    for form, kept in itertools.product((case, prepared(case)), range(model.SHAPES[name][0])):
        with rig.machine.scope():
            key = rig.machine.buffer(form.public_key, odd=True)
            source = rig.machine.struct("wattle_ram_read", key, len(key))
            check_case(rig, "stream", form, resize={"work": 384 * kept}, callbacks={"source": source})
