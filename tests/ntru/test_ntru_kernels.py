"""Each NTRU kernel and its C twin against plain Python, on random and extreme inputs."""

import random

import pytest

import lab
from models.ntru import Q, digits, lift, multiply, pack

CODEC = ["unpack", "pack", "pack_mod4", "mismatch", "digits", "add_message", "take_trits", "take_message"]
SPARSE = ["repeat", "gather", "scatter", "advance", "take_digits", "indices_offer"]
CHIPS = ["atmega1284", "atmega1284-small", "cortex-m0", "cortex-m0-small"]


@pytest.fixture(scope="module", params=[*CHIPS, "cortex-m4-indexing", "asan-indexing"])
def indexing(request):
    return lab.machine(request.param, [f"wattle_ntru_{name}" for name in SPARSE])


@pytest.fixture(scope="module", params=[*CHIPS, "host", "host-portable"])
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


def unpacked(m, poly):
    """Only an 8-bit processor may leave other bits above a coefficient."""
    return reduced(poly.ints("u16")) if m.target.kind == "avr" else poly.ints("u16")


def as_unpacked(m, values):
    return m.array("u16", values if m.target.kind == "avr" else reduced(values))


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
            assert unpacked(m, room) == reduced(poly)


@pytest.mark.parametrize("offset", range(4))
@pytest.mark.parametrize("groups", [4, 7, 8, 11])
def test_pack_and_unpack_take_bytes_at_any_alignment(m, groups, offset):
    for poly in samples(65536, 8 * groups):
        with m.scope():
            data, room = m.buffer(bytes(offset + 11 * groups)), m.buffer(16 * groups)
            m.call("wattle_ntru_pack", data + offset, m.array("u16", poly), groups)
            assert data.read() == bytes(offset) + pack(11, reduced(poly))
            m.call("wattle_ntru_unpack", room, data + offset, groups)
            assert unpacked(m, room) == reduced(poly)


@pytest.mark.parametrize("count", [1, 47, 375])
def test_pack_mod4(m, count):
    for poly in samples(65536, 4 * count):
        with m.scope():
            out = m.buffer(count)
            m.call("wattle_ntru_pack_mod4", out, m.array("u16", poly), count)
            assert out.read() == pack(2, [x % 4 for x in poly])


def mismatch(m, e, poly, blind):
    with m.scope():
        arguments = as_unpacked(m, e), m.array("u16", poly), pack(2, [x % 4 for x in blind]), len(e) // 4
        return m.call("wattle_ntru_mismatch", *arguments, returns="u8").value != 0


def test_mismatch_allows_four_differences(m):
    for poly in samples(65536, 4 * 375):
        e = [(x + i // 3 % 4 - 1 + Q * i) % 65536 for i, x in enumerate(poly)]
        assert not mismatch(m, e, poly, poly)


@pytest.mark.parametrize("at", range(8))
def test_mismatch_sees_every_bit_of_every_coefficient(m, at):
    def changed(poly, by):
        return [(x + by * (i == at)) % 65536 for i, x in enumerate(poly)]

    for poly in list(samples(65536, 8))[:3]:
        for by in (-2, 3, *(1 << bit for bit in range(2, 11))):
            assert mismatch(m, changed(poly, by), poly, poly)
        for by in (1, 2, 3):
            assert mismatch(m, poly, poly, changed(poly, by))


@pytest.mark.parametrize("data", [bytes(range(243)), bytes(range(243)) + bytes(range(242, 0, -4)), b"\xf2"])
def test_digits_of_every_byte(m, data):
    with m.scope():
        out = m.buffer(5 * len(data))
        m.call("wattle_ntru_digits", out, data, len(data))
        assert list(out.read()) == [trit for byte in data for trit in digits(byte)]


def masked_trits(numbers, mask):
    plain = [trit for v in numbers for trit in divmod(v, 3)]
    return [(a + b) % 3 for a, b in zip(plain, mask, strict=True)]


@pytest.mark.parametrize("groups", [1, 5, 15])
def test_add_message(m, groups):
    for numbers in samples(8, 8 * groups):
        for mask, poly in zip(samples(3, 16 * groups), samples(65536, 16 * groups), strict=True):
            trits = masked_trits(numbers, mask)
            with m.scope():
                room = m.array("u16", poly)
                arguments = room, m.buffer(bytes(mask)), pack(3, numbers), groups
                counts = m.call("wattle_ntru_add_message", *arguments, returns="u16").value
                assert counts == trits.count(1) + 256 * trits.count(2)
                expected = [x + lift(t) for x, t in zip(poly, trits, strict=True)]
                assert reduced(room.ints("u16")) == reduced(expected)


@pytest.mark.parametrize("groups", [1, 94])
def test_take_message(m, groups):
    for numbers in samples(8, 8 * groups):
        for mask in samples(3, 16 * groups):
            with m.scope():
                out = m.buffer(3 * groups)
                arguments = out, m.buffer(bytes(masked_trits(numbers, mask))), m.buffer(bytes(mask)), groups
                assert m.call("wattle_ntru_take_message", *arguments, returns="u8").value == 0
                assert out.read() == pack(3, numbers)


@pytest.mark.parametrize("pair", range(16))
def test_the_pair_2_2_is_reported_wherever_it_stands(m, pair):
    masked = bytes(2 * pair) + b"\2\2" + bytes(30 - 2 * pair)
    with m.scope():
        arguments = m.buffer(6), m.buffer(masked), m.buffer(bytes(32)), 2
        assert m.call("wattle_ntru_take_message", *arguments, returns="u8").value != 0


def test_take_trits_on_every_residue(m):
    for e in samples(65536, Q):
        product = [x + Q * (x % 32) for x in range(Q)] if len(set(e)) == 1 else e[::-1]
        trits = [((x + 3 * y + 1024) % Q - 1024) % 3 for x, y in zip(e, product, strict=True)]
        with m.scope():
            room, blind = m.array("u16", product), m.buffer(Q // 4)
            counts = m.call("wattle_ntru_take_trits", room, as_unpacked(m, e), blind, Q // 16, returns="u32")
            assert counts.value == trits.count(1) + 65536 * trits.count(2)
            assert list(room.read()[:Q]) == trits
            assert blind.read() == pack(2, [(x - lift(t)) % 4 for x, t in zip(e, trits, strict=True)])


def windows_into(m, poly, starts):
    return m.struct(*(poly + 2 * start for start in starts))


@pytest.mark.parametrize("add", [0, 1])
@pytest.mark.parametrize(("n", "pairs"), [(97, 1), (191, 15), (443, 9)])
def test_gather(indexing, n, pairs, add):
    (copies,) = indexing.constants("WATTLE_NTRU_COPIES_")
    half, d = n // 2, pairs + 2
    # Signs half a turn apart, on a step, give the extreme sums: all of one sign, and none of the other.
    apart = [*range(d), *range(half, half + d)]
    edges = [i % n for i in (0, n - 1, 1, 95, 96, 97, n - 96, n - 95, n - 97) * 4][: 2 * d]
    for operand in [*samples(Q, n), [0] * half + [Q - 1] * (n - half)]:
        for indices in (apart, edges):
            with indexing.scope():
                result = indexing.array("u16", [Q - 1] * (n + 15))
                repeated = indexing.array("u16", (3 * operand)[: copies * n + 96])
                indexing.call(
                    "wattle_ntru_gather", result, repeated, n, indexing.array("u16", indices), d, pairs, add
                )
                sums = multiply([(indices[:pairs], indices[d : d + pairs])], operand)
                assert unpacked(indexing, result)[:n] == reduced(x - add for x in sums)


@pytest.mark.parametrize(("pairs", "count"), [(1, 1), (9, 11), (15, 48)])
def test_scatter(indexing, pairs, count):
    starts = [37 * i % 101 for i in range(2 * pairs)]
    for run, poly in zip(samples(65536, count), samples(65536, 150), strict=True):
        with indexing.scope():
            room = indexing.array("u16", poly)
            terms = indexing.array("u16", run + [0] * (48 - count))
            indexing.call("wattle_ntru_scatter", terms, windows_into(indexing, room, starts), pairs, count)
            for i, start in enumerate(starts):
                for k, term in enumerate(run):
                    poly[start + k] = (poly[start + k] + (-1) ** i * term) % 65536
            assert room.ints("u16") == poly


def test_advance_wraps_at_the_period(indexing):
    starts = [0, 1, 346, 347, 348, 442, 443, 200]
    with indexing.scope():
        poly = indexing.buffer(900)
        windows = windows_into(indexing, poly, starts)
        indexing.call("wattle_ntru_advance", windows, 4, 96, poly, 443)
        assert windows.read() == windows_into(indexing, poly, [(s + 96) % 443 for s in starts]).read()


@pytest.mark.parametrize("n", [401, 439, 443, 541])
def test_repeat(indexing, n):
    (copies,) = indexing.constants("WATTLE_NTRU_COPIES_")
    count = (copies - 1) * n + 96
    for poly in samples(Q, n):
        with indexing.scope():
            room = indexing.array("u16", poly + [7] * count)
            indexing.call("wattle_ntru_repeat", room, n, count)
            assert room.ints("u16") == (3 * poly)[: n + count]


@pytest.mark.parametrize("digit", [0x7C0, 0x3E, 1])
@pytest.mark.parametrize("count", [11, 48])
def test_take_digits(indexing, digit, count):
    for poly in samples(65536, count):
        with indexing.scope():
            run, room = indexing.buffer(2 * count), indexing.array("u16", poly)
            indexing.call("wattle_ntru_take_digits", run, room, count, digit)
            assert run.ints("u16") == [(x & digit) << 5 for x in poly]
            assert room.ints("u16") == [x & ~digit for x in poly]


@pytest.mark.parametrize(("n", "width"), [(443, 9), (887, 10), (401, 11), (541, 12), (743, 13)])
@pytest.mark.parametrize("factors", [(40,), (18, 16, 10)])
def test_an_offer_keeps_the_first_distinct_indices_of_each_factor(indexing, n, width, factors):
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
        with indexing.scope():
            indices = indexing.array("u16", [0] * (full + 2))
            pointers = indexing.struct(indices, indexing.buffer(bytes(n))).read()
            fields = indexing.array("u16", [0, full, *bounds, n, limit, stride]).read() + bytes([width, 0])
            state = indexing.buffer(pointers + fields)
            indexing.call("wattle_ntru_indices_offer", state, pack(width, candidates), len(candidates))
            assert int.from_bytes(state.read()[len(pointers) :][:2], "little") == len(kept)
            assert indices.ints("u16")[: len(kept)] == kept
