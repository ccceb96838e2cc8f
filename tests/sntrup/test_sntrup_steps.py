"""Each step of Streamlined NTRU Prime, with every back end's kernels and their C twins, against the model."""

import io
import itertools
import random
import re
from pathlib import Path

import pytest

import lab
from lab.scheme import OK
from lab.sntrup_ring import Ring
from models import sntrup as model

NAMES = list(model.SETS)
STEPS = ["encode", "decode", "multiply", "multiply3", "invert", "invert3", "sample_small", "sample_short"]
HOSTS = ["host", "host-portable", "asan", "asan-indexing"]

# The least q, and the greatest q and p. avr-nomul runs the C twins with AVR's word sizes.
CHIPS = [(chip, name) for chip in ("atmega1284", "cortex-m0") for name in ("sntrup761", "sntrup1277")]
SMALL = pytest.param(("atmega1284-small", "sntrup1277"), marks=pytest.mark.wide)
# Toom's product: each set has kernels of its own, and the Cortex-M3 runs the twins.
TOOM = [
    *(("cortex-m4", name) for name in NAMES),
    ("cortex-m4-indexing", "sntrup761"),
    *(("cortex-m3", name) for name in ("sntrup761", "sntrup1277")),
]
ON_HOSTS = [(host, name) for host in HOSTS for name in NAMES]


def open_ring(target, name):
    ram = 32 * 1024 if lab.TARGETS[target].simulated else None
    machine = lab.machine(target, Ring.roots(NAMES, STEPS), ram=ram)
    with machine.scope():
        yield Ring(machine, name), model.SETS[name]


@pytest.fixture(params=[*ON_HOSTS, *CHIPS, *TOOM, ("avr-nomul", "sntrup653"), SMALL], ids="-".join)
def anywhere(request):
    yield from open_ring(*request.param)


def bound_of(s, code):
    return s.q if code == "key" else (s.q + 2) // 3


def levels(s, code):
    """Rows of count, bound, last bound, bytes, last bytes and offset."""
    count, bound, last, offset = s.p, bound_of(s, code), bound_of(s, code), 0
    while count > 1:
        k, next_bound = model.shrink(bound * bound, 16384)
        last_k, next_last = model.shrink(bound * last, 16384) if count % 2 == 0 else (0, last)
        yield count, bound, last, k if count > 2 else 0, last_k, offset
        offset += k * ((count - 1) // 2) + last_k
        count, bound, last = (count + 1) // 2, next_bound, next_last
    yield 2, last, 1, 0, model.shrink(last, 2)[0], offset


def smalls(p):
    generator = random.Random(p)
    return [[1] * p, [-1] * p, [0] * (p - 1) + [1], [generator.randint(-1, 1) for _ in range(p)]]


def decode(ring, code, data):
    m = ring.machine
    with m.scope():
        entries, depth = m.array("u16", [0] * ring.p), lab.u8((ring.p - 1).bit_length() + 1)
        arguments = ring.source(data), entries, depth, lab.u8(0), lab.u16(0), m.buffer(ring.p)
        assert m.call("wattle_sntrup_decode", ring.codes[code], *arguments).value == OK
        return entries.ints("u16")


@pytest.mark.parametrize("code", ["key", "body"])
def test_codes(anywhere, code):
    ring, s = anywhere
    m, bound, generator = ring.machine, bound_of(s, code), random.Random(s.p)
    for entries in ([0] * s.p, [bound - 1] * s.p, [generator.randrange(bound) for _ in range(s.p)]):
        expected = model.pack(entries, bound)
        with m.scope():
            out = m.buffer(len(expected))
            m.call("wattle_sntrup_encode", ring.codes[code], out, m.array("u16", entries))
            assert out.read() == expected
        assert decode(ring, code, expected) == entries
    for data in (b"\xff" * len(expected), generator.randbytes(len(expected))):
        assert decode(ring, code, data) == model.unpack(io.BytesIO(data), [bound] * s.p)


@pytest.mark.parametrize("target", ["host", "host-portable", "atmega1284", "cortex-m0", "cortex-m4"])
def test_division_by_every_bound_next_to_its_multiples(target):
    m, generator = lab.machine(target, ["wattle_sntrup_split"]), random.Random(0)
    for bound, k in {
        (row[1], row[3]) for s in model.SETS.values() for c in ("key", "body") for row in levels(s, c)
    }:
        top = 256**k * -(-bound * bound // 256**k) - 1
        if top >= min(2 * bound * bound, 16384 * 256**k):
            continue  # a level with no pair of two such entries
        multiples = [bound * generator.randrange(1, bound) for _ in range(31)]
        joined = [0, top, *multiples, *(each - 1 for each in multiples)]
        with m.scope():
            level = m.struct(
                lab.u32(2**32 // bound), *map(lab.u16, (0, bound, bound, 0)), lab.u8(k), lab.u8(0)
            )
            entries = m.array("u16", [each >> 8 * k for each in joined] * 2)
            low = b"".join((each % 256**k).to_bytes(k, "little") for each in joined)
            m.call("wattle_sntrup_split", entries, low, lab.u16(len(joined)), level)
            assert entries.ints("u16") == [
                x for each in joined for x in (each % bound, each // bound % bound)
            ]


def test_the_committed_level_tables_follow_from_the_parameters():
    source = (Path(__file__).parents[2] / "src/wattle/sntrup/sntrup_sets.c").read_text()
    committed = [tuple(map(int, row.split(","))) for row in re.findall(r"LEVEL\(([\d, ]+)\)", source)]
    assert committed == [
        row for s in model.SETS.values() for code in ("key", "body") for row in levels(s, code)
    ]


def check_product(ring, s, code, entries, small):
    scale = 1 if code == "key" else 3
    expected = model.multiply([scale * each - s.q // 2 for each in entries], small, s.q)
    with ring.machine.scope():
        source = ring.source(model.pack(entries, bound_of(s, code)))
        assert ring.multiply(code, source, model.small_bytes(small)).value == OK
    assert ring.values() == [each + s.q // 2 for each in expected]


def test_product_modulo_q(anywhere):
    ring, s = anywhere
    generator = random.Random(s.q)
    # The ends of the centred range and of the unsigned one, and a spread that gives table entries of q - 1.
    larges = [[0] * s.p, [s.q - 1] * s.p, [s.q // 2 - 1] * s.p, [s.q // 2 - (i % 4 == 0) for i in range(s.p)]]
    larges += [[(s.q - 1) * (i // 48 % 2) for i in range(s.p)]]
    for entries in larges:
        for small in smalls(s.p)[:2]:
            check_product(ring, s, "key", entries, small)
    for code, small in zip(("key", "body"), smalls(s.p)[2:], strict=True):
        check_product(ring, s, code, [generator.randrange(bound_of(s, code)) for _ in range(s.p)], small)


def test_product_modulo_3(anywhere):
    ring, s = anywhere
    for a, b in zip(smalls(s.p) * 2, smalls(s.p) + smalls(s.p)[::-1], strict=True):
        with ring.machine.scope():
            product = ring.machine.buffer(model.small_bytes(a))
            ring.run("multiply3", product, model.small_bytes(b))
            assert product.read() == model.small_bytes(model.multiply(a, b, 3))


@pytest.mark.parametrize(("target", "name"), ON_HOSTS)
def test_inverses(target, name):
    for ring, s in open_ring(target, name):
        one, out = [1] + [0] * (s.p - 1), ring.machine.buffer((s.p + 3) // 4)
        for small in [one, *smalls(s.p)]:
            ring.run("invert", model.small_bytes(small))
            inverse = [each - s.q // 2 for each in ring.values()]
            assert model.multiply(inverse, [3 * each for each in small], s.q) == one
            if ring.run("invert3", out, model.small_bytes(small), returns="u8").value:
                assert model.multiply(model.read_small(out.read(), s.p), small, 3) == one
            else:
                assert model.invert(small, 3) is None
        assert ring.run("invert3", out, model.small_bytes([0] * s.p), returns="u8").value == 0


def check_samplers(ring, s, words):
    stream = b"".join(word.to_bytes(4, "little") for word in words)
    timings = []
    for step, sampler in (("sample_small", model.sample_small), ("sample_short", model.sample_short)):
        with ring.machine.scope():
            out = ring.machine.buffer((s.p + 3) // 4)
            result = ring.run(step, out, ring.machine.rng(stream))
            assert result.value == OK
            assert out.read() == model.small_bytes(sampler(s, io.BytesIO(stream).read))
            timings.append((result.cycles, result.trace))
    return timings


def test_samplers_on_extreme_words_in_the_same_time(anywhere):
    ring, s = anywhere
    generator = random.Random(s.w)
    rising = [i * (2**32 // s.p) for i in range(s.p)]
    thirds = [generator.choice((2**30 // 3, 2**31 // 3)) + generator.randrange(2) for _ in range(s.p)]
    lists = [[0] * s.p, [2**32 - 1] * s.p, rising, rising[::-1], thirds]
    lists += [
        [generator.getrandbits(32) & mask for _ in range(s.p)] for mask in (0xFF, 0x80808083, 2**32 - 1)
    ]
    timings = [check_samplers(ring, s, words) for words in lists]
    assert all(timing == timings[0] for timing in timings)


@pytest.mark.parametrize("q", [4591, 7879])
@pytest.mark.parametrize(
    "target", ["host", "host-portable", "host-indexing", "atmega2560", "avr-nomul", "cortex-m0", "cortex-m4"]
)
def test_a_division_step_at_the_ends_of_its_ranges(target, q):
    m, generator = lab.machine(target, ["wattle_sntrup_eliminate"]), random.Random(q)
    x, y = (
        [generator.choice((0, 3 * q - 1, 255, generator.randrange(3 * q))) for _ in range(64)]
        for _ in range(2)
    )
    unit = pow(2, -8 if target == "atmega2560" else -16, q)
    timings = set()
    for x_factor, swap, x_shifts in itertools.product((0, 1, q - 1, q // 3), (0, 0xFFFF), (False, True)):
        y_factor = generator.choice((q - 1, q // 5)) if target.startswith(("host", "cortex-m4")) else 1
        with m.scope():
            a, b = m.array("u16", [0, *x]), m.array("u16", [0, *y])
            step = m.array("u16", [swap, x_factor, y_factor, q, -pow(q, -1, 2**16)])
            outputs = (a, b + 2) if x_shifts else (a + 2, b)
            result = m.call("wattle_sntrup_eliminate", *outputs, a + 2, b + 2, lab.u16(64), step)
            timings.add((x_shifts, result.cycles, result.trace))
            kept, made = a.ints("u16")[not x_shifts :][:64], b.ints("u16")[x_shifts:][:64]
        assert kept == (y if swap else x)
        assert max(made) < 3 * q
        assert [each % q for each in made] == [
            (x_factor * i + y_factor * j) * unit % q for i, j in zip(x, y, strict=True)
        ]
    assert len(timings) == 2
