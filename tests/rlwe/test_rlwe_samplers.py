"""Each sampler's exact distribution, from the tables in the built library, and its code on chosen coins."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import chain, pairwise, product

import pytest

import lab
from models.rlwe import COLUMNS, SETS, coins, gaussian
from tools import gaussian_tables

DEGREES = (256, 512)
TARGETS = ["asan", "atmega328p", "cortex-m0"]
ROOTS = [
    "wattle_flash_read",
    "wattle_rlwe_cdt_search",
    "wattle_rlwe_coins_start",
    "wattle_rlwe_noise_by_knuth_yao",
    "wattle_rlwe_uniform_by_quota",
    "wattle_rlwe_uniform_by_rejection",
    *(f"wattle_rlwe{n}_{table}" for n in DEGREES for table in ("cdt", "walk")),
]
GOES_ON = 0x80
SECOND_AT, COLUMNS_AT = 256, 256 + 9 * 32
WALK_BYTES = COLUMNS_AT + 8 * (COLUMNS - 13)


def table(name, size):
    m = lab.machine("asan", ROOTS)
    out = m.buffer(size)
    m.call("wattle_flash_read", name, out, 0, size)
    return out


def distance_from_gaussian(n, magnitudes):
    """Signs are fair, so this is the distance between the magnitudes. Beyond 120 lies less than 2^-400."""
    assert sum(magnitudes.values()) == 1
    ideal = gaussian(SETS[f"rlwe{n}"].width, 120)
    return sum(abs(magnitudes[m] - probability) for m, probability in enumerate(ideal)) / 2


def more_than(count, trials, p):
    return sum(math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(count + 1, trials + 1))


def little_endian(halves):
    return b"".join(half.to_bytes(2, "little") for half in halves)


def leaves(n):
    """Every way in which the walk can end: (its magnitude, the bits that it takes, its bytes)."""
    data = table(f"wattle_rlwe{n}_walk", WALK_BYTES).read()
    assert lab.machine("asan", ROOTS).constants(
        "sizeof(wattle_rlwe_walk)", include=["wattle/rlwe/rlwe_sample.h"]
    )[0] == len(data)
    walking = []
    for first in range(256):
        if data[first] < GOES_ON:
            yield data[first], 8, bytes([first])
            continue
        for second in range(32):
            entry = data[SECOND_AT + 32 * (data[first] - GOES_ON) + second]
            if entry < GOES_ON:
                yield entry, 13, bytes([first, second | 0xE0])
            else:
                walking.append((entry - GOES_ON, first | second << 8))
    for step in range(COLUMNS - 13):
        column = int.from_bytes(data[COLUMNS_AT + 8 * step :][:8], "little")
        rows = [m for m in reversed(range(64)) if column >> m & 1]
        children = [(2 * d + bit, path | bit << (16 + step)) for d, path in walking for bit in (0, 1)]
        assert all(d < GOES_ON for d, _ in children)
        for d, path in children:
            if d < len(rows):
                yield rows[d], 14 + step, path.to_bytes(3 + step // 8, "little")
        walking = [(d - len(rows), path) for d, path in children if d >= len(rows)]
    assert not walking


def chosen_coins(m, block):
    """A wattle_rlwe_coins that gives these bytes, at most 64, and then the stream of the zero key."""
    state = m.buffer(128)
    m.call("wattle_rlwe_coins_start", state, 0)
    state.write(block.rjust(64) + bytes([len(block)]) + bytes(32))
    return state, chain(block, coins(bytes(32), 0))


def test_tables_are_as_generated():
    assert gaussian_tables.FILE.read_text() == gaussian_tables.source(), "run python -m tools.gaussian_tables"


@pytest.mark.parametrize("n", DEGREES)
def test_constant_time_sampler_is_within_its_distance(n):
    bounds = [0, *table(f"wattle_rlwe{n}_cdt", 4 * 31).ints("u32"), 2**31]
    assert bounds == sorted(bounds)
    exact = Counter({m: Fraction(high - low, 2**31) for m, (low, high) in enumerate(pairwise(bounds))})
    # A chunk's samples are independent unless a fifth tie uses a low half again.
    tie = Fraction(len({bound >> 16 for bound in bounds[1:] if bound < 2**31}), 2**15)
    assert distance_from_gaussian(n, exact) + more_than(4, 32, tie) / 32 <= Fraction(1, 2**28)


@pytest.mark.parametrize("n", DEGREES)
def test_quota_of_draws_seldom_falls_short(n):
    assert more_than(48 - 32, 48, Fraction(2**16 % SETS[f"rlwe{n}"].q, 2**16)) < Fraction(1, 2**28)


@pytest.mark.parametrize("n", DEGREES)
def test_knuth_yao_is_within_its_distance_and_reaches_twelve_sigma(n):
    exact = Counter()
    for magnitude, bits, _ in leaves(n):
        exact[magnitude] += Fraction(1, 2**bits)
    assert distance_from_gaussian(n, exact) < Fraction(1, 2**90)
    assert sorted(exact) == list(range(int(12 * SETS[f"rlwe{n}"].sigma) + 1))


@pytest.mark.parametrize("n", DEGREES)
@pytest.mark.parametrize("target", [*TARGETS, "asan-indexing", "avr-nomul", "big-endian", "cortex-m4"])
def test_search_on_both_sides_of_every_threshold(target, n):
    m, model = lab.machine(target, ROOTS), SETS[f"rlwe{n}"]
    rng, traces = random.Random(n), set()
    near = sorted({max(half + step, 0) % 2**15 for half in model.tying_halves for step in (-1, 0, 1)})
    for threshold in model.thresholds:
        # Four ties with this threshold, and then any mixture of ties and near misses.
        lows = [(threshold + step) % 2**16 for step in (-1, 0, -256, 256)]
        highs = [(threshold >> 16) % 2**15] * 4 + rng.choices([0, *near], k=28)
        highs = [high | rng.getrandbits(1) << 15 for high in highs]
        with m.scope():
            chunk, low_halves = m.buffer(little_endian(highs)), m.buffer(little_endian(lows))
            traces.add(m.call("wattle_rlwe_cdt_search", chunk, low_halves, f"wattle_rlwe{n}_cdt").trace)
            assert chunk.ints("i16") == model.invert_cdf(highs, lows)
    assert len(traces) == 1


@pytest.mark.parametrize("n", DEGREES)
def test_the_guided_search_in_every_range(n):
    m, model, rng = lab.machine("atmega328p", ROOTS), SETS[f"rlwe{n}"], random.Random(n)
    ends = [*range(0, 0x7F00, 256), *range(255, 0x7F00, 256), *range(0x7F00, 0x8000), 0x7FFF, 0x7FFF]
    rng.shuffle(ends)
    for at in range(0, len(ends), 32):
        highs = [high | rng.getrandbits(1) << 15 for high in ends[at : at + 32]]
        lows = [rng.getrandbits(16) for _ in range(4)]
        with m.scope():
            chunk = m.buffer(little_endian(highs))
            m.call("wattle_rlwe_cdt_search", chunk, little_endian(lows), f"wattle_rlwe{n}_cdt")
            assert chunk.ints("i16") == model.invert_cdf(highs, lows)


@pytest.mark.parametrize("n", DEGREES)
@pytest.mark.parametrize("target", ["asan", "atmega328p"])
def test_long_walks_across_the_end_of_a_block(target, n):
    m, model = lab.machine(target, ROOTS), SETS[f"rlwe{n}_vartime"]
    for left, byte in product(range(13), (0x00, 0xFF)):
        with m.scope():
            state, stream = chosen_coins(m, bytes([byte]) * left)
            out = m.buffer(2 * 128)
            for _ in range(2):
                m.call("wattle_rlwe_noise_by_knuth_yao", out, state, f"wattle_rlwe{n}_walk")
                assert out.ints("i16") == model.noise(stream, 128)


@pytest.mark.parametrize("n", DEGREES)
@pytest.mark.parametrize("target", TARGETS)
def test_walk_reaches_its_leaves(target, n):
    m, model = lab.machine(target, ROOTS), SETS[f"rlwe{n}_vartime"]
    stride = 1 if target == "asan" else 15  # long walks share their C, and the chips are slow
    for number, (magnitude, _, path) in enumerate(list(leaves(n))[::stride]):
        negative = number % 2
        with m.scope():
            # The byte after the path starts the next sample, which shows that the walk took no more.
            state, stream = chosen_coins(m, (bytes([negative]) + path + b"\x01").ljust(64, b"\0"))
            out = m.buffer(2 * 128)
            m.call("wattle_rlwe_noise_by_knuth_yao", out, state, f"wattle_rlwe{n}_walk")
            assert out.ints("i16")[0] == (-magnitude if negative else magnitude)
            if number % 16 == 0:
                assert out.ints("i16")[:8] == model.noise(stream, 8)


@pytest.mark.parametrize("n", DEGREES)
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("method", "suffix"), [("quota", ""), ("rejection", "_vartime")])
def test_uniform_at_its_limit_and_when_most_draws_fail(target, n, method, suffix):
    m, model = lab.machine(target, ROOTS), SETS[f"rlwe{n}{suffix}"]
    limit = 2**16 // model.q * model.q
    edges = [limit - 1, limit, 0xFFFF, 0, 0x7FFF, 0x8000, model.q, model.q - 1]
    for draws in (edges * 4, edges + [limit] * 24):
        with m.scope():
            state, stream = chosen_coins(m, little_endian(draws))
            out = m.buffer(64)
            m.call(f"wattle_rlwe_uniform_by_{method}", out, state, model.q)
            assert [x % model.q for x in out.ints("i16")] == model.uniform(stream, 32)
            assert -(2**15) not in out.ints("i16")
