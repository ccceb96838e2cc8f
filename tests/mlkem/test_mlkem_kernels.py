"""Each of ML-KEM's kernels, on every back end, against the model: over its whole input range if it can be."""

import functools
import itertools
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from models import mlkem as model
from models.mlkem import N, Q

KERNELS = (
    "multiply noise2 noise3 encode compress decompress add_scaled add_noise add_message subtract is_reduced"
)
WIDTHS = [4, 5, 10, 11]
ANY_FIELD = 4096
EVERY_COEFFICIENT = [range(start, start + N) for start in range(-32768, 32768, N)]

# The sanitized build has the AVX2 kernels, and buffers of their exact sizes.
pytestmark = pytest.mark.parametrize(
    "target", ["asan", "host-portable", "atmega2560", "cortex-m0", "cortex-m4", "rv32imc"]
)


class Kernels:
    """Calls kernels, and notes the paths that they take."""

    def __init__(self, target):
        self.m = lab.machine(target, [f"wattle_mlkem_{name}" for name in KERNELS.split()])
        self.paths = set()

    def call(self, name, *arguments):
        interrupts = self.m.target.simulated and not self.paths
        result = self.m.call(f"wattle_mlkem_{name}", *arguments, interrupts=interrupts)
        self.paths.add((result.cycles, result.trace))
        return result.value

    def pack(self, name, values, size, *more, in_place):
        with self.m.scope():
            a = self.m.array("i16", values)
            out = a if in_place else self.m.buffer(size, odd=True)
            self.call(name, out, a, *more)
            return out.read()[:size]

    def update(self, name, a, b):
        with self.m.scope():
            out = self.m.array("i16", a)
            self.call(name, out, b if isinstance(b, lab.Buffer) else self.m.array("i16", b))
            return out.ints("i16")

    def multiply(self, start, b, pieces, limit):
        """The count and the sum, after feeding the pieces for as long as the product takes them."""
        with self.m.scope():
            product, b = self.m.array("i16", [0, 0, *start]), self.m.buffer(b, odd=True)
            for piece in pieces:
                if (count := product.ints("i16")[0]) < N:
                    self.call(
                        "multiply",
                        product,
                        b + count // 2 * 3,
                        self.m.buffer(piece, odd=True),
                        len(piece),
                        limit,
                    )
            count, _, *total = product.ints("i16")
            return count, total


@functools.cache
def expected_fields(bits):
    if bits == 12:
        return [model.encode([x % Q for x in values], 12) for values in EVERY_COEFFICIENT]
    return [model.compress(values, bits) for values in EVERY_COEFFICIENT]


@pytest.mark.parametrize("bits", [1, *WIDTHS, 12])
def test_encode_and_compress_every_coefficient_in_one_time(target, bits):
    name, more = ("encode", []) if bits == 12 else ("compress", [bits])
    kernels = [Kernels(target), Kernels(target)]
    for number, (values, expected) in enumerate(zip(EVERY_COEFFICIENT, expected_fields(bits), strict=True)):
        assert kernels[number % 2].pack(name, values, 32 * bits, *more, in_place=number % 2) == expected
    assert [len(each.paths) for each in kernels] == [1, 1]


@pytest.mark.parametrize("bits", WIDTHS)
def test_decompress_every_field_at_every_bit_offset_in_one_time(target, bits):
    kernels = Kernels(target)
    for offset, start in itertools.product(range(8), range(0, 1 << bits, N)):
        data = model.encode([(start + offset + i) % (1 << bits) for i in range(N)], bits)
        with kernels.m.scope():
            a = kernels.m.buffer(2 * N)
            kernels.call("decompress", a, kernels.m.buffer(data, odd=True), bits)
            assert a.ints("i16") == model.decompress(data, bits)
    assert len(kernels.paths) == 1


@pytest.mark.parametrize("eta", [2, 3])
@pytest.mark.parametrize("in_place", [False, True])
def test_noise_of_every_group_at_every_bit_offset_in_one_time(target, eta, in_place):
    kernels, groups = Kernels(target), 1 << 2 * eta
    inputs = [model.encode([(offset + i) % groups for i in range(N)], 2 * eta) for offset in range(16)]
    for data in [*inputs, bytes(64 * eta), b"\xff" * 64 * eta, Random(eta).randbytes(64 * eta)]:
        with kernels.m.scope():
            a = kernels.m.buffer(data.ljust(2 * N))
            kernels.call(f"noise{eta}", a, a if in_place else kernels.m.buffer(data))
            assert a.ints("i16") == model.noise(data, eta)
    assert len(kernels.paths) == 1


def test_add_scaled_on_every_coefficient_in_one_time(target):
    kernels, a = Kernels(target), Random(1).choices((-8 * Q, 0, 8 * Q), k=N)
    for b in EVERY_COEFFICIENT:
        for before, x, after in zip(a, b, kernels.update("add_scaled", a, b), strict=True):
            assert (after - before - (x << 16)) % Q == 0 and abs(after - before) <= 5 * Q // 4
    assert len(kernels.paths) == 1


CARRYING = Random(4).choices((-16383, -257, -256, -1, 0, 1, 255, 256, 16383), k=N)


@pytest.mark.parametrize(
    ("name", "size", "expand"),
    [
        ("add_noise", 128, lambda data: model.noise(data, 2)),
        ("add_message", 32, lambda data: model.decompress(data, 1)),
    ],
)
def test_adding_every_byte_in_one_time(target, name, size, expand):
    kernels = Kernels(target)
    for data in [*model.split(bytes(range(256)), size), bytes(size), b"\xff" * size]:
        with kernels.m.scope():
            total = kernels.update(name, CARRYING, kernels.m.buffer(data))
        assert total == [x + y for x, y in zip(CARRYING, expand(data), strict=True)]
    assert len(kernels.paths) == 1


def test_subtract(target):
    b = CARRYING[::-1]
    assert Kernels(target).update("subtract", CARRYING, b) == [
        x - y for x, y in zip(CARRYING, b, strict=True)
    ]


def test_the_modulus_check_at_every_place_and_for_every_high_nibble(target):
    kernels = Kernels(target)
    cases = [(place, Q) for place in range(32)]
    cases += itertools.product((6, 31), (*range(0, 4096, 256), *range(255, 4096, 256), Q - 1))
    for place, field in cases:
        data = model.encode([field if i == place else Q - 1 for i in range(32)], 12)
        assert kernels.call("is_reduced", data, len(data)) == (field < Q)


def check_product(kernels, a, b, pieces, limit):
    start = Random(0).choices((-3 * 4095, 0, 3 * 4095), k=N)
    accepted = [x for x in a if x < limit][:N]
    count, total = kernels.multiply(start, model.encode(b, 12), pieces, limit)
    moves = [after - before for before, after in zip(start, total, strict=True)]
    assert count == len(accepted)
    assert [(x << 16) % Q for x in moves] == model.multiply(accepted, b) + [0] * (N - count // 2 * 2)
    assert max(map(abs, moves)) < 4096


def test_products_of_extreme_fields_in_one_time(target):
    kernels, random = Kernels(target), Random(2)
    extremes = (0, 1, 255, 256, Q - 1, 3840, 4095)
    factors = [[x] * N for x in extremes] + [random.choices(extremes, k=N) for _ in range(3)]
    for a, b in itertools.product(factors, repeat=2):
        check_product(kernels, a, b, [model.encode(a, 12)], ANY_FIELD)
    assert len(kernels.paths) == 1


def test_sampling_in_whole_streams_of_every_pattern_of_refusals(target):
    """Eight fields share an entry of the AVX2 kernel's table."""
    kernels, random = Kernels(target), Random(3)
    b = random.choices(range(4096), k=N)
    for first in range(0, 256, 8):
        a = [
            random.randrange(Q) if mask >> i & 1 else Q for mask in range(first, first + 8) for i in range(8)
        ]
        a += random.choices(range(Q), k=272)
        check_product(kernels, a, b, [model.encode(a, 12)], Q)


@settings(max_examples=40)
@given(
    seed=st.integers(),
    refusals=st.sampled_from([0, 0.19, 0.5, 0.9, 1]),
    lengths=st.lists(st.integers(0, 200), min_size=1, max_size=12),
)
def test_sampling_stops_and_resumes_anywhere(target, seed, refusals, lengths):
    random = Random(seed)

    def field():
        low, high = (Q, 4095) if random.random() < refusals else (0, Q - 1)
        return random.choice((low, high, random.randint(low, high)))

    pieces = [[field() for _ in range(2 * triples)] for triples in lengths]
    a, b = list(itertools.chain(*pieces)), random.choices(range(4096), k=N)
    check_product(Kernels(target), a, b, [model.encode(piece, 12) for piece in pieces], Q)
