"""The kernels of the combs and the sort, and their twins, against their contracts in plain Python.

test_sntrup_steps.py runs them inside whole steps. Here they get the extreme inputs that no step can steer to.
"""

import itertools
import random

import pytest

import lab

KERNELS = ["make_patterns", "add_rows", "fold", "reduce_lane", "tabulate3", "add_rows3", "make_list", "join"]
TARGETS = ["atmega1284", "atmega1284-small", "avr-nomul", "cortex-m0", "asan-indexing"]
PATTERNS = [digits[::-1] for digits in itertools.product((-1, 0, 1), repeat=4)]
ZERO_PATTERN = 40

every_q = pytest.mark.parametrize("q", [4591, 4621, 5167, 6343, 7177, 7879])


@pytest.fixture(params=TARGETS)
def m(request):
    kernels = ["join"] if request.param == "cortex-m4" else KERNELS  # which has no combs
    machine = lab.machine(request.param, [f"wattle_sntrup_{name}" for name in kernels])
    with machine.scope():
        yield machine


def is_8_bit(m):
    return m.target.kind == "avr"


def sum_type(m):
    return "u16" if is_8_bit(m) else "u32"


def extreme(generator, top, count):
    """Numbers from 0 to top, half of them at the ends."""
    return [
        generator.choice((0, top, generator.randint(0, top), generator.randint(0, top))) for _ in range(count)
    ]


def extreme_sums(m, generator, count):
    return extreme(generator, 2**16 - 1 if is_8_bit(m) else 2**24 - 1, count)


def modulus(m, q):
    return m.array("u16", [q, 2**28 // q, 2**16 % q])


@pytest.mark.parametrize("p", [653, 1277])
def test_patterns_ignore_the_unused_bits(m, p):
    steps, digits = p // 4 + 9, random.Random(p).choices(range(3), k=p)
    small = sum(digit << 2 * i for i, digit in enumerate([*digits, 3, 3, 3])).to_bytes(p // 4 + 1, "little")
    out = m.buffer(4 * steps)
    m.call("wattle_sntrup_make_patterns", out, lab.u16(steps), small, lab.u16(p))
    padded = [1] * 31 + digits + [1] * 31
    assert list(out.read()) == [
        sum(padded[3 + 4 * j + lane - k] * 3**k for k in range(4)) for lane in range(4) for j in range(steps)
    ]


@pytest.mark.parametrize("q", [4591, 7879])
@pytest.mark.parametrize("steps", [12, 324])
def test_adding_rows(m, q, steps):
    generator = random.Random(q + steps)
    table = [extreme(generator, q, 8) for _ in PATTERNS]
    table[0], table[ZERO_PATTERN] = [q] * 8, [0] * 8
    patterns = [ZERO_PATTERN] * 7 + [
        each if i % 40 > 12 else 0 for i, each in enumerate(extreme(generator, 80, steps - 7))
    ]
    before = extreme_sums(m, generator, steps + 8)
    sums, rows = m.array(sum_type(m), before), m.array("u16", list(itertools.chain(*table)))
    m.call("wattle_sntrup_add_rows", sums, bytes(patterns), lab.u16(steps), rows, lab.u16(2**16 % q))
    patterns += [ZERO_PATTERN] * 7
    expected = before[:8] + [
        before[j] + sum(table[patterns[j + 7 - g]][g] for g in range(8)) for j in range(steps)
    ]
    assert [each % q for each in sums.ints(sum_type(m))] == [each % q for each in expected]


@every_q
def test_folding(m, q):
    p, stride, generator = 653, 180, random.Random(q)
    places = [n % 4 * stride + 8 + n // 4 for n in range(p + 32)]
    for before in (extreme_sums(m, generator, 4 * stride), [2**16 - 1] * 4 * stride):
        sums, expected = m.array(sum_type(m), before), list(before)
        m.call("wattle_sntrup_fold", sums, lab.u16(stride), lab.u16(p), modulus(m, q))
        for n, k in itertools.product(range(32), (0, 1)):
            expected[places[n + k]] += before[places[p + n]]
        assert [each % q for each in sums.ints(sum_type(m))] == [each % q for each in expected]


@every_q
def test_reduction_at_both_ends_of_every_high_byte_and_next_to_every_wrap(m, q):
    sums = [256 * high + low for high in range(256) for low in (0, 255)]
    sums += [k * q + q // 2 + step for k in range(2**16 // q) for step in (0, 1)]
    sums += extreme_sums(m, random.Random(q), 40)
    values = m.array("u16", [9] * 4 * len(sums))
    m.call("wattle_sntrup_reduce_lane", values, m.array(sum_type(m), sums), lab.u16(len(sums)), modulus(m, q))
    assert values.ints("u16") == [x for each in sums for x in ((each + q // 2) % q, 9, 9, 9)]


class Words:
    """Lists of coefficients modulo 3, as sntrup_trits."""

    def __init__(self, m):
        self.m, self.bits = m, 8 if is_8_bit(m) else 32
        self.in_a_row = 64 // self.bits

    def random(self, generator, count):
        return [generator.choices((-1, 0, 1), k=self.bits) for _ in range(count)]

    def planes(self, words):
        tests = (lambda x: x % 3 != 0, lambda x: x % 3 == 2)
        return [sum(test(x) << i for i, x in enumerate(word)) for word in words for test in tests]

    def array(self, words):
        return self.m.array(f"u{self.bits}", self.planes(words))

    def check(self, buffer, words):
        assert buffer.ints(f"u{self.bits}") == self.planes(words)


def test_the_table_modulo_3(m):
    words, table = Words(m), m.buffer(81 * 16)
    block = words.random(random.Random(3), 4 * words.in_a_row)
    m.call("wattle_sntrup_tabulate3", table, words.array(block))
    expected = [
        [sum(pattern[k] * block[4 * g + k][i] for k in range(4)) for i in range(words.bits)]
        for pattern in PATTERNS
        for g in range(words.in_a_row)
    ]
    words.check(table, expected)


@pytest.mark.parametrize("steps", [1, 82, 248])
def test_adding_rows_modulo_3(m, steps):
    words, generator = Words(m), random.Random(steps)
    table = [words.random(generator, words.in_a_row) for _ in PATTERNS]
    table[ZERO_PATTERN] = [[0] * words.bits] * words.in_a_row
    patterns, expected = extreme(generator, 80, steps), words.random(generator, steps + words.in_a_row - 1)
    sums = words.array(expected)
    m.call(
        "wattle_sntrup_add_rows3", sums, bytes(patterns), lab.u8(steps), words.array(itertools.chain(*table))
    )
    for j, pattern in enumerate(patterns):
        for g, word in enumerate(table[pattern]):
            expected[j + g] = list(map(sum, zip(expected[j + g], word, strict=True)))
    words.check(sums, expected)


@pytest.mark.parametrize(("p", "w"), [(2, 1), (653, 288), (513, 256)])
def test_the_list(m, p, w):
    words = extreme(random.Random(p), 2**32 - 1, p)
    nodes = m.buffer(b"".join(word.to_bytes(4, "little") for word in words) + bytes(2 * p))
    m.call("wattle_sntrup_make_list", nodes, lab.u16(p), lab.u16(w))
    origin = nodes.address if is_8_bit(m) else 0
    marked = [word & ~1 if i < w else word & ~3 | 1 for i, word in enumerate(words)]
    assert nodes.read() == b"".join(
        (origin + 6 * i + 6).to_bytes(2, "little") + word.to_bytes(4, "little")
        for i, word in enumerate(marked)
    )


@pytest.mark.parametrize(("size", "bound"), [(0, 127), (1, 2047), (2, 16383)])
@pytest.mark.parametrize("pairs", [0, 1, 300])
@pytest.mark.parametrize("m", [*TARGETS, "cortex-m4"], indirect=True)
def test_joining(m, size, bound, pairs):
    before = extreme(random.Random(pairs), bound - 1, 2 * pairs + 1)
    entries, out = m.array("u16", before), m.buffer(size * pairs + 1)
    m.call("wattle_sntrup_join", entries, out, lab.u16(pairs), lab.u8(size), lab.u16(bound))
    joined = [before[2 * i] + bound * before[2 * i + 1] for i in range(pairs)]
    assert entries.ints("u16") == [each >> 8 * size for each in joined] + before[pairs:]
    assert out.read()[:-1] == b"".join(each.to_bytes(4, "little")[:size] for each in joined)
