"""The constants and kernels of sntrup_toom.h, and their twins, on extremes that no product can steer to."""

import itertools
import random

import pytest

import lab
from models.sntrup import SETS

HEADER = ["wattle/sntrup/sntrup_toom.h"]
SHARED = ["separate", "lift", "centre", "remainder", "multiply_words"]
MEMBERS = ["fractions", "powers", "inverse"]


def centred(x, q):
    return (x + q // 2) % q - q // 2


def machine(target):
    roots = [*(f"wattle_{name}_toom" for name in SETS), *(f"wattle_sntrup_{name}" for name in SHARED)]
    if target == "cortex-m4":
        roots += [
            f"wattle_{name}_{step}" for name in SETS for step in ("evaluate", "multiply_at", "interpolate")
        ]
    else:
        roots += [f"wattle_sntrup_{step}" for step in ("evaluate", "multiply_at", "interpolate")]
    return lab.machine(target, roots)


@pytest.fixture(params=["cortex-m4", "cortex-m3"])
def m(request):
    with (found := machine(request.param)).scope():
        yield found


class Toom:
    def __init__(self, m, name):
        self.m, self.name, self.q = m, name, SETS[name].q
        self.size = -(-SETS[name].p // 96) * 6
        self.address = m.symbol(f"wattle_{name}_toom")
        offsets = m.constants(*(f"offsetof(sntrup_toom, {each})" for each in MEMBERS), include=HEADER)
        self.fractions, self.powers, self.inverse = (self.address + offset for offset in offsets)
        self.roots = [pow(g, sign, self.q) for sign in (1, -1) for g in range(2, 10)]
        self.points = [g * g % self.q for g in self.roots]

    def matrices(self, address):
        flat = self.m.decode("i16", self.m.read(address, 256))
        return [[flat[16 * i + 8 * k :][:8] for i in range(8)] for k in (0, 1)]

    def fraction(self, c):
        return (2**32 * c + self.q // 2) // self.q

    def run(self, step, *arguments):
        owner = self.name if self.m.target.name == "cortex-m4" else "sntrup"
        self.m.call(f"wattle_{owner}_{step}", *arguments, self.address)

    def congruent(self, found, expected):
        return [x % self.q for x in found] == [x % self.q for x in expected]


@pytest.fixture(params=SETS)
def toom(request, m):
    return Toom(m, request.param)


def worst_columns(matrices, top, count):
    """For each sum and difference of two rows, the column that drives it furthest; then random ones."""
    generator = random.Random(top)
    columns = [
        [[top * sign if x > 0 else -top * sign for x in row] for sign, row in zip(signs, rows, strict=True)]
        for signs in itertools.product((1, -1), repeat=2)
        for rows in zip(*matrices, strict=True)
    ]
    columns += [[[generator.randint(-top, top) for _ in range(8)] for _ in "ab"] for _ in range(count)]
    return columns[:count]


def check_both_matrices(toom, address, top, inputs, outputs, run):
    """inputs[k][t] and outputs[k][t] are block numbers; the outputs are the sums and the differences."""
    matrices, size = toom.matrices(address), toom.size
    before = [7] * size * (1 + max(inputs[1]))
    expected = [7 << 16] * len(before)
    for j, column in enumerate(worst_columns(matrices, top, size)):
        for t in range(8):
            x, y = (sum(map(int.__mul__, matrices[k][t], column[k])) for k in (0, 1))
            for k, value in enumerate((x + y, x - y)):
                before[size * inputs[k][t] + j], expected[size * outputs[k][t] + j] = column[k][t], value
    blocks = toom.m.array("i16", before)
    run(blocks)
    assert toom.congruent([x << 16 for x in blocks.ints("i16")], expected)
    assert max(map(abs, blocks.ints("i16"))) <= toom.q + top * toom.q // 2**13 + 2


def test_the_constants_follow_from_their_definitions(toom):
    q = toom.q
    assert toom.m.decode("u32", toom.m.read(toom.fractions, 64)) == [*map(toom.fraction, toom.points)]
    for half, roots in enumerate((toom.roots[:8], toom.roots[8:])):
        powers = [[[centred(pow(g, 4 * t + k - 15, q), q) for t in range(8)] for g in roots] for k in (0, 2)]
        assert toom.matrices(toom.powers + 256 * half) == powers
    for sign, matrix in zip((1, -1), toom.matrices(toom.inverse), strict=True):
        for t, u in itertools.product(range(8), repeat=2):
            column = [4 * (pow(c, 2 * u - 15, q) + sign * pow(c, 15 - 2 * u, q)) for c in toom.points[:8]]
            assert abs(matrix[t][u]) <= q // 2
            assert toom.congruent([sum(map(int.__mul__, matrix[t], column))], [-(2**80) * (t == u)])


@pytest.mark.parametrize("half", [0, 1])
def test_evaluating(toom, half):
    powers, places = toom.powers + 256 * half, (range(0, 16, 2), range(1, 16, 2))
    for top in (1, toom.q // 2):
        check_both_matrices(toom, powers, top, places, places, lambda x: toom.run("evaluate", x, x, powers))


def test_interpolating(toom):
    inputs, outputs = (range(0, 16, 2), range(16, 32, 2)), (range(0, 16, 2), range(30, 14, -2))
    check_both_matrices(
        toom, toom.inverse, 2 * toom.q, inputs, outputs, lambda x: toom.run("interpolate", x, toom.inverse)
    )


def test_multiplying_at_a_point_and_its_negative(toom):
    q, size, generator = toom.q, toom.size, random.Random(0)
    tops = q + q * q // 2**14 + 2, q + 2

    def product(a, b, point):
        row = [point * x for x in a] + a
        return [sum(row[size + k - j] * b[j] for j in range(size)) for k in range(size)]

    cases = [[[sign * tops[0]] * 2 * size, [tops[1]] * 2 * size] for sign in (1, -1)]
    cases += [[[q // 2] * 2 * size, [sign * (q // 2)] * 2 * size] for sign in (1, -1)]
    cases += [[[generator.randint(-top, top) for _ in range(2 * size)] for top in tops]]
    for (a, b), c in zip(cases, generator.sample(toom.points, 5), strict=True):
        blocks = toom.m.array("i16", a)
        toom.run("multiply_at", blocks, toom.m.array("i16", b), lab.u32(toom.fraction(c)))
        expected = product(a[:size], b[:size], c) + product(a[size:], b[size:], -c)
        assert blocks.ints("i16") == [centred(-x * pow(2, -32, q), q) for x in expected]


def test_separating(toom):
    q, size, generator, c = toom.q, toom.size, random.Random(0), toom.points[7]
    fours = [*itertools.product((q // 2, -(q // 2)), repeat=4)]
    fours += [[generator.randint(-(q // 2), q // 2) for _ in range(4)] for _ in range(size - 16)]
    before, expected = [7] * 18 * size, [7] * 18 * size
    for j, four in enumerate(fours):
        even = four[0] + four[1], four[2] + four[3]
        odd = centred((four[0] - four[1]) * pow(c, -1, q), q), centred((four[2] - four[3]) * c, q)
        after = sum(even), sum(odd), even[0] - even[1], odd[0] - odd[1]
        for block, old, new in zip((0, 1, 16, 17), four, after, strict=True):
            before[block * size + j], expected[block * size + j] = old, new
    blocks = toom.m.array("i16", before)
    toom.m.call("wattle_sntrup_separate", blocks, size, q, toom.fractions + 4 * 7)
    assert blocks.ints("i16") == expected


def test_the_remainder(toom):
    p, q, top, generator = SETS[toom.name].p, toom.q, 3 * toom.q, random.Random(0)
    for product in ([top] * 2 * p, [-top] * 2 * p, [generator.randint(-top, top) for _ in range(2 * p)]):
        room = toom.m.array("i16", product + [0] * 10)
        toom.m.call("wattle_sntrup_remainder", room, p, q, lab.u32(round(2**32 / q)))
        sums = [product[i] + product[p + i] + (i > 0) * product[p + i - 1] for i in range(p)]
        assert room.ints("i16")[:p] == [(x + q // 2) % q for x in sums]


@pytest.mark.parametrize("count", [1, 4, 5, 191, 256])
def test_lifting(m, count):
    small, out = bytes(range(256))[-count:], m.buffer(8 * count)
    m.call("wattle_sntrup_lift", out, small, count)
    assert out.ints("i16") == [(byte >> shift & 3) - 1 for byte in small for shift in (0, 2, 4, 6)]


@pytest.mark.parametrize(("scale", "bound"), [(1, 7879), (3, 2627)])
def test_centring(m, scale, bound):
    entries = [0, bound - 1, bound - 1, 0, *random.Random(scale).sample(range(bound), 28)]
    room = m.array("u16", entries)
    m.call("wattle_sntrup_centre", room, 32, scale, 3939)
    assert room.ints("i16") == [scale * each - 3939 for each in entries]


@pytest.mark.parametrize("words", [12, 48])
def test_multiplying_words(m, words):
    generator, count = random.Random(words), 4 * words
    cases = [([2] * count, [2] * count, [byte] * 2 * count) for byte in (0, 255)]
    cases += [(*(generator.choices(range(3), k=count) for _ in "ab"), list(generator.randbytes(2 * count)))]
    for a, b, expected in cases:
        sums = m.buffer(bytes(expected))
        m.call("wattle_sntrup_multiply_words", sums, m.buffer(bytes(a)), m.buffer(bytes(b)), words)
        for i, j in itertools.product(range(count), repeat=2):
            expected[i + j] += a[i] * b[j]
        assert [x % 3 for x in sums.read()] == [x % 3 for x in expected]
