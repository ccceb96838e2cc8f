"""The three transforms against their definition."""

import functools
from random import Random

import pytest

import lab
from models import mlkem as model
from tools import ntt_tables
from tools.ntt_tables import RINGS

WAYS = ("forward", "inverse")
ROOTS = [f"wattle_ntt{ring.q}_{way}" for ring in RINGS for way in WAYS]
TARGETS = [
    "host",
    "host-portable",
    "asan",
    "atmega328p",
    "atmega1284",
    "atmega2560",
    "cortex-m0",
    "cortex-m0-small",
    "cortex-m4",
    "rv32imc",
]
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
        assert way == "forward" or max(map(abs, output)) <= (
            3 * ring.q if ring.q == 3329 else 5 * ring.q // 4
        )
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
