"""Each NTRU kernel and its C twin against plain Python, on random and extreme inputs."""

import random

import pytest

import lab
from models.ntru import Q, digits, lift, pack

CODEC = ["unpack", "pack", "pack_mod4", "digits", "add_message", "take_message", "add_trits", "take_trits"]
SPARSE = ["repeat", "gather", "scatter", "advance", "take_digits", "pick"]


@pytest.fixture(scope="module", params=["atmega1284", "cortex-m0", "asan-indexing"])
def small(request):
    return lab.machine(request.param, [f"wattle_ntru_{name}" for name in SPARSE])


@pytest.fixture(scope="module", params=["atmega1284", "cortex-m0", "host", "host-portable"])
def m(request):
    return lab.machine(request.param, [f"wattle_ntru_{name}" for name in CODEC])


def samples(bound, count):
    """Lists of `count` numbers below `bound`: the extremes, then random ones."""
    generator = random.Random(bound + count)
    yield from ([0] * count, [bound - 1] * count)
    for _ in range(3):
        yield [generator.randrange(bound) for _ in range(count)]


def reduced(values):
    return [value % Q for value in values]


@pytest.mark.parametrize("groups", [1, 2, 3, 4, 5, 56])
def test_pack_and_unpack_work_in_place(m, groups):
    for poly in samples(65536, 8 * groups):
        with m.scope():
            room = m.array("u16", poly)
            m.call("wattle_ntru_pack", room, room, groups)
            data = pack(11, reduced(poly))
            assert room.read()[: len(data)] == data
            room.write(bytes(5 * groups) + data)
            m.call("wattle_ntru_unpack", room, room + 5 * groups, groups)
            assert room.ints("u16") == reduced(poly)


@pytest.mark.parametrize("count", [1, 47, 64])
def test_pack_mod4(m, count):
    for poly in samples(65536, 4 * count):
        with m.scope():
            out = m.buffer(count)
            m.call("wattle_ntru_pack_mod4", out, m.array("u16", poly), count)
            assert out.read() == pack(2, [x % 4 for x in poly])


@pytest.mark.parametrize("data", [bytes(range(243)), bytes(range(243)) + bytes(range(242, 0, -4)), b"\xf2"])
def test_digits_of_every_byte(m, data):
    with m.scope():
        out = m.buffer(5 * len(data))
        m.call("wattle_ntru_digits", out, data, len(data))
        assert list(out.read()) == [trit for byte in data for trit in digits(byte)]


@pytest.mark.parametrize("groups", [1, 5, 28])
def test_a_message_is_added_and_taken_back(m, groups):
    for numbers in samples(8, 8 * groups):
        for mask in samples(3, 16 * groups):
            with m.scope():
                trits, out = m.buffer(bytes(mask)), m.buffer(3 * groups)
                m.call("wattle_ntru_add_message", trits, pack(3, numbers), groups)
                plain = [trit for v in numbers for trit in divmod(v, 3)]
                assert list(trits.read()) == [(a + b) % 3 for a, b in zip(plain, mask, strict=True)]
                taken = m.call(
                    "wattle_ntru_take_message", out, trits, m.buffer(bytes(mask)), groups, returns="u8"
                )
                assert (taken.value, out.read()) == (0, pack(3, numbers))


@pytest.mark.parametrize("pair", range(16))
def test_the_pair_2_2_is_reported_wherever_it_stands(m, pair):
    masked = bytes(2 * pair) + b"\2\2" + bytes(30 - 2 * pair)
    with m.scope():
        arguments = m.buffer(6), m.buffer(masked), m.buffer(bytes(32)), 2
        assert m.call("wattle_ntru_take_message", *arguments, returns="u8").value != 0


@pytest.mark.parametrize("count", [1, 43, 80])
def test_add_trits(m, count):
    for poly in samples(65536, 80):
        for trits in samples(3, count):
            with m.scope():
                room = m.array("u16", poly)
                counts = m.call("wattle_ntru_add_trits", room, m.buffer(bytes(trits)), count, returns="u16")
                assert counts.value == trits.count(1) + 256 * trits.count(2)
                expected = [x + lift(t) for x, t in zip(poly, trits + [0] * (80 - count), strict=True)]
                assert reduced(room.ints("u16")) == reduced(expected)


def test_take_trits_on_every_residue(m):
    for e in samples(Q, Q):
        product = [x + Q * (x % 32) for x in range(Q)] if len(set(e)) == 1 else e[::-1]
        trits = [((x + 3 * y + 1024) % Q - 1024) % 3 for x, y in zip(e, product, strict=True)]
        with m.scope():
            first, second = m.array("u16", product), m.array("u16", e)
            m.call("wattle_ntru_take_trits", first, second, Q)
            assert list(first.read()[:Q]) == trits
            assert reduced(second.ints("u16")) == reduced(x - lift(t) for x, t in zip(e, trits, strict=True))


def windows_into(m, poly, starts):
    return m.struct(*(poly + 2 * start for start in starts))


@pytest.mark.parametrize("add", [0, 1])
@pytest.mark.parametrize(("pairs", "count"), [(1, 1), (9, 59), (15, 96)])
def test_gather(small, pairs, count, add):
    # Low and high halves let the extreme sums arise: all of one sign, and none of the other.
    operands = [*samples(Q, 400), [0] * 200 + [Q - 1] * 200, [Q - 1] * 200 + [0] * 200]
    starts = [200 * (i % 2) + 2 * (7 * i % 52) for i in range(2 * pairs)]
    for operand in operands:
        with small.scope():
            result = small.array("u16", [Q - 1] * 96)
            windows = windows_into(small, small.array("u16", operand), starts)
            small.call("wattle_ntru_gather", result, windows, pairs, count, add)
            sums = [sum((-1) ** i * operand[s + k] for i, s in enumerate(starts)) - add for k in range(count)]
            assert reduced(result.ints("u16")[:count]) == reduced(sums)


@pytest.mark.parametrize(("pairs", "count"), [(1, 1), (9, 11), (15, 48)])
def test_scatter(small, pairs, count):
    starts = [37 * i % 101 for i in range(2 * pairs)]
    for run, poly in zip(samples(65536, count), samples(65536, 150), strict=True):
        with small.scope():
            room = small.array("u16", poly)
            terms = small.array("u16", run + [0] * (48 - count))
            small.call("wattle_ntru_scatter", terms, windows_into(small, room, starts), pairs, count)
            for i, start in enumerate(starts):
                for k, term in enumerate(run):
                    poly[start + k] = (poly[start + k] + (-1) ** i * term) % 65536
            assert room.ints("u16") == poly


def test_advance_wraps_at_the_period(small):
    starts = [0, 1, 346, 347, 348, 442, 443, 200]
    with small.scope():
        poly = small.buffer(900)
        windows = windows_into(small, poly, starts)
        small.call("wattle_ntru_advance", windows, 4, 96, poly, 443)
        assert windows.read() == windows_into(small, poly, [(s + 96) % 443 for s in starts]).read()


@pytest.mark.parametrize("n", [401, 439, 443, 541])
def test_repeat(small, n):
    (copies,) = small.constants("WATTLE_NTRU_COPIES_")
    count = (copies - 1) * n + 96
    for poly in samples(Q, n):
        with small.scope():
            room = small.array("u16", poly + [7] * count)
            small.call("wattle_ntru_repeat", room, n, count)
            assert room.ints("u16") == (3 * poly)[: n + count]


@pytest.mark.parametrize("digit", [0x7C0, 0x3E, 1])
@pytest.mark.parametrize("count", [11, 48])
def test_take_digits(small, digit, count):
    for poly in samples(65536, count):
        with small.scope():
            run, room = small.buffer(2 * count), small.array("u16", poly)
            small.call("wattle_ntru_take_digits", run, room, count, digit)
            assert run.ints("u16") == [(x & digit) << 5 for x in poly]
            assert room.ints("u16") == [x & ~digit for x in poly]


@pytest.mark.parametrize(("n", "width"), [(443, 9), (887, 10), (401, 11), (541, 12), (743, 13)])
@pytest.mark.parametrize("factors", [(40,), (18, 16, 10)])
def test_pick_keeps_the_first_distinct_indices_of_each_factor(small, n, width, factors):
    limit, full = 2**width // n * n, sum(factors)
    stride = max((n << k for k in range(4) if n << k < limit), default=0)
    bounds = (factors[0], factors[0] + factors[1]) if len(factors) == 3 else (0x7FFF, 0x7FFF)
    generator = random.Random(n)
    edges = [0, n - 1, n, limit - 1, limit, 2**width - 1]
    repeats = [generator.choice([*edges, *range(30)]) for _ in range(150)]
    for candidates in [*samples(2**width, 120), repeats]:
        kept = []
        for index in (v % n for v in candidates if v < limit):
            if (
                len(kept) <= full
                and index not in kept[max((b for b in bounds if b <= len(kept)), default=0) :]
            ):
                kept.append(index)
        with small.scope():
            indices = small.array("u16", [0] * (full + 2))
            pointers = small.struct(indices, small.buffer(bytes(n))).read()
            fields = small.array("u16", [0, full, *bounds, n, limit, stride]).read() + bytes([width, 0])
            picker = small.buffer(pointers + fields)
            small.call("wattle_ntru_pick", picker, pack(width, candidates), len(candidates))
            assert int.from_bytes(picker.read()[len(pointers) :][:2], "little") == len(kept)
            assert indices.ints("u16")[: len(kept)] == kept
