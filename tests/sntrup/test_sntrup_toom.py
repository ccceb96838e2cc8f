"""The constants and kernels of sntrup_toom.h, and their twins, on the extremes that no product can steer to."""

import itertools
import random

import pytest

import lab
from models.sntrup import SETS

HEADER = ["wattle/sntrup/sntrup_toom.h"]
SHARED = ["lift", "centre", "remainder", "multiply_words"]
MEMBERS = ["powers", "inverse"]
POINTS = range(1, 17)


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
        self.powers, self.inverse = (self.address + offset for offset in offsets)

    def rows(self, address, count, width):
        flat = self.m.decode("i16", self.m.read(address, 2 * count * width))
        return [flat[width * i : width * (i + 1)] for i in range(count)]

    def run(self, step, *arguments):
        owner = self.name if self.m.target.name == "cortex-m4" else "sntrup"
        self.m.call(f"wattle_{owner}_{step}", *arguments, self.address)

    def congruent(self, found, expected):
        return [x % self.q for x in found] == [x % self.q for x in expected]


@pytest.fixture(params=SETS)
def toom(request, m):
    return Toom(m, request.param)


def worst_columns(rows, top, count, generator):
    """For as many rows as there is room, the column that drives it furthest; then random ones."""
    columns = [[top * sign if x > 0 else -top * sign for x in row] for sign in (1, -1) for row in rows]
    columns += [[generator.randint(-top, top) for _ in rows[0]] for _ in range(count)]
    return columns[:count]


def as_blocks(columns):
    return list(itertools.chain(*zip(*columns, strict=True)))


def test_the_matrices_are_the_powers_and_their_inverses(toom):
    q = toom.q
    powers = [[centred(c ** (2 * t + k), q) for t in range(8)] for c in POINTS for k in (0, 1)]
    assert toom.rows(toom.powers, 32, 8) == powers
    for number, row in enumerate(toom.rows(toom.inverse, 32, 16)):
        k, t = divmod(number, 16)
        assert max(map(abs, row)) <= q // 2
        sums = [sum(x * c ** (2 * u + k) for x, c in zip(row, POINTS, strict=True)) for u in range(16)]
        assert toom.congruent(sums, [-(2**79) * (u == t) for u in range(16)])


@pytest.mark.parametrize("first", [1, 9])
def test_evaluating(toom, first):
    q, points = toom.q, [sign * c for c in range(first, first + 8) for sign in (1, -1)]
    rows = [[centred(c**t, q) for t in range(16)] for c in points]
    for top in (1, q // 2):
        columns = worst_columns(rows, top, toom.size, random.Random(q))
        blocks = toom.m.array("i16", as_blocks(columns))
        toom.run("evaluate", blocks, blocks, toom.powers + 32 * (first - 1))
        sums = [sum(map(int.__mul__, row, column)) for row in rows for column in columns]
        assert toom.congruent([x << 16 for x in blocks.ints("i16")], sums)
        assert max(map(abs, blocks.ints("i16"))) <= q + top * q // 2**13 + 2


@pytest.mark.parametrize("c", [1, 16])
def test_multiplying_at_a_point_and_its_negative(toom, c):
    q, size, generator = toom.q, toom.size, random.Random(c)
    tops = q + q * q // 2**14 + 2, q + 2

    def product(a, b, point):
        row = [point * x for x in a] + a
        return [sum(row[size + k - j] * b[j] for j in range(size)) for k in range(size)]

    cases = [[[sign * top] * 2 * size for top in tops] for sign in (1, -1)]
    cases += [[[q // 2] * 2 * size, [-(q // 2)] * 2 * size], [[tops[0]] * 2 * size, [-tops[1]] * 2 * size]]
    cases += [[[generator.randint(-top, top) for _ in range(2 * size)] for top in tops]]
    for a, b in cases:
        blocks = toom.m.array("i16", a)
        toom.run("multiply_at", blocks, toom.m.array("i16", b), lab.u32(c * round(2**32 / q)))
        plus, minus = product(a[:size], b[:size], c), product(a[size:], b[size:], -c)
        expected = [x + sign * y for sign in (1, -1) for x, y in zip(plus, minus, strict=True)]
        assert toom.congruent([-x << 32 for x in blocks.ints("i16")], expected)
        assert max(map(abs, blocks.ints("i16"))) <= q


@pytest.mark.parametrize("k", [0, 1])
def test_interpolating(toom, k):
    matrix, size = toom.inverse + 512 * k, toom.size
    rows = toom.rows(matrix, 16, 16)
    columns = worst_columns(rows, toom.q, size, random.Random(k))
    blocks = toom.m.array("i16", as_blocks(columns + [[7] * 16] * size))
    toom.run("interpolate", blocks, matrix)
    found = blocks.ints("i16")
    sums = [sum(map(int.__mul__, row, column)) for row in rows for column in columns + [[0] * 16] * size]
    assert toom.congruent([(x - 7 * (i // size % 2)) << 16 for i, x in enumerate(found)], sums)
    assert max(map(abs, found)) < 2**15 // 3


def test_the_remainder(toom):
    p, q, top, generator = SETS[toom.name].p, toom.q, 2**15 // 3 - 1, random.Random(0)
    for product in ([top] * 2 * p, [-top] * 2 * p, [generator.randint(-top, top) for _ in range(2 * p)]):
        room = toom.m.array("i16", product + [0] * 6)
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
