"""The places where X25519's AVR kernels could lose a carry, which random numbers all but never reach.

They multiply by halves and quarters, and estimate from the top bytes how many times to take p off.
"""

import functools
import itertools
import random

import pytest

import lab
from families.xwing import P

KERNELS = ["add", "subtract", "multiply", "square", "add_scaled", "reduce", "divide"]
ONES = 2**64 - 1

pytestmark = pytest.mark.parametrize("target", ["atmega1284", "atmega328p"])
EFFORT = pytest.mark.parametrize("effort", [1, pytest.param(10, marks=pytest.mark.slow)])


@functools.cache
def machine(target):
    m = lab.machine(target, [f"wattle_x25519_{name}" for name in KERNELS])
    return m, m.buffer(7 * 32)


def load(target, *numbers):
    m, state = machine(target)
    state.write(b"".join(number.to_bytes(32, "little") for number in numbers).ljust(7 * 32, b"\xff"))
    return m, state


def first(state):
    return int.from_bytes(state.read()[:32], "little")


def check(target, name, pairs, expected):
    """Every pair gives the right residue in the place of its first number, by one path."""
    paths = set()
    for a, b in pairs:
        m, state = load(target, a, b)
        operands = [state + 32] if name in ("square", "add_scaled") else [state, state + 32]
        result = m.call(f"wattle_x25519_{name}", state, *operands)
        assert first(state) % P == expected(a, b) % P, (hex(a), hex(b))
        paths.add((result.cycles, result.trace))
    assert len(paths) == 1


def from_quarters(quarters):
    return sum(quarter << 64 * i for i, quarter in enumerate(quarters))


def ragged(rng):
    """Halves and quarters that are extreme, equal, or one apart."""
    near, bit = rng.getrandbits(64), 1 << rng.randrange(64)
    runs = int.from_bytes(bytes(rng.choices([0, 1, 0x7F, 0x80, 0xFE, 0xFF, 0xFF], k=8)), "little")
    return from_quarters(
        rng.choices([0, 1, ONES, ONES, ONES - 1, near, near ^ 1, bit, ONES ^ bit, runs], k=4)
    )


def with_top_byte(top):
    return [top << 248, (top + 1 << 248) - 1]


@EFFORT
def test_products(target, effort):
    rng = random.Random(effort)
    corners = [from_quarters(quarters) for quarters in itertools.product([0, ONES], repeat=4)]
    pairs = [*itertools.product(corners, corners), *((ragged(rng), ragged(rng)) for _ in range(600 * effort))]
    for top in range(0, 256, 64):  # products on either side of where a carry changes the top byte
        for residue, _ in itertools.product(with_top_byte(top) + with_top_byte(top + 63), range(8 * effort)):
            a = rng.randrange(1, P)
            pairs.append((a, residue * pow(a, -1, P) % P))
    check(target, "multiply", pairs, lambda a, b: a * b)
    check(target, "square", pairs, lambda _, b: b * b)


def test_sums(target):
    tops = [0, 1, 2, 0x7E, 0x7F, 0x80, 0x81, 0xFE, 0xFF]
    numbers = [number for top in tops for number in with_top_byte(top)]
    pairs = [*itertools.product(numbers, numbers)]
    for bit in range(0, 256, 8):  # a carry, or a borrow, that starts or stops at each byte
        pairs += [(2**256 - 2**bit, 2**bit), (2**bit - 1, 1), (2**bit, 1), (0, 2**bit), (2**bit - 1, 2**255)]
    check(target, "add", pairs, lambda a, b: a + b)
    check(target, "subtract", pairs, lambda a, b: a - b)
    check(target, "add_scaled", pairs, lambda a, b: a + 121666 * b)


def test_reduction_around_each_multiple_of_p(target):
    for number in [*range(40), *range(P - 40, P + 60), *range(2 * P - 40, 2**256)]:
        m, state = load(target, number)
        m.call("wattle_x25519_reduce", state)
        assert first(state) == number % P


@EFFORT
def test_quotients(target, effort):
    rng, paths = random.Random(effort), set()
    pairs = [(P - 13, 13)]  # the steps end at -p - 1, which folding alone would leave negative
    for _, quotient in itertools.product(range(4 * effort), [0, 1, P - 1, 2**248 - 1, None]):
        z = rng.choice([ragged(rng) % P or 1, rng.randrange(1, P), 1 << rng.randrange(256)])
        x = ragged(rng) if quotient is None else quotient * z % P + rng.choice([0, P])
        pairs.append((x, z))
    for x, z in pairs:
        m, state = load(target, x, z)
        stages = [m.call("wattle_x25519_divide", state, lab.u8(stage), returns="u8") for stage in range(4)]
        assert [stage.value for stage in stages] == [1, 1, 1, 0]
        assert first(state) * z % P == x % P, (hex(x), hex(z))
        paths.add(tuple((stage.cycles, stage.trace) for stage in stages))
    assert len(paths) == 1
