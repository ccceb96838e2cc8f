"""The host's NTRU kernels against plain Python: with AVX2 where there is any, and as portable C."""

import random

import pytest

import lab

KERNELS = ["hankel", "sum", "difference", "add_at", "mark", "close_up"]


@pytest.fixture(scope="module", params=["host", "host-portable"])
def m(request):
    return lab.machine(request.param, [f"wattle_ntru_{name}" for name in KERNELS])


def words(count, seed):
    generator = random.Random(seed)
    return [[0xFFFF] * count, [generator.getrandbits(16) for _ in range(count)]]


@pytest.mark.parametrize("size", [16, 48, 64, 80, 96, 112, 144])
def test_hankel(m, size):
    for old, row, weights in zip(words(size, 1), words(2 * size - 1, 2), words(size, 3), strict=True):
        with m.scope():
            result = m.array("u16", old)
            m.call("wattle_ntru_hankel", result, m.array("u16", row), m.array("u16", weights), size)
            sums = [old[k] + sum(row[k + j] * weights[j] for j in range(size)) for k in range(size)]
            assert result.ints("u16") == [x % 65536 for x in sums]


@pytest.mark.parametrize(("kernel", "sign"), [("sum", 1), ("difference", -1)])
def test_sum_and_difference(m, kernel, sign):
    for a, b in zip(words(48, 1), words(48, 2), strict=True):
        with m.scope():
            out = m.array("u16", a)
            m.call(f"wattle_ntru_{kernel}", out, out, m.array("u16", b), 48)
            assert out.ints("u16") == [(x + sign * y) % 65536 for x, y in zip(a, b, strict=True)]


@pytest.mark.parametrize("n", [401, 513, 1499])
def test_add_at(m, n):
    for indices in ([0], [n - 1], list(range(n)), random.Random(n).sample(range(n), 99)):
        with m.scope():
            poly = m.array("u16", [9] * (-(-n // 16) * 16))
            m.call("wattle_ntru_add_at", poly, n, m.array("u16", indices), len(indices), 65533)
            assert poly.ints("u16")[:n] == [6 if i in indices else 9 for i in range(n)]


def test_mark(m):
    generator, marked = random.Random(1), set()
    with m.scope():
        bitmap = m.buffer(bytes(96))
        for key in [0, 767, 0, 767, *(generator.randrange(768) for _ in range(400))]:
            wanted = generator.choice([0, 0xFFFF, 0xFFFF])
            fresh = m.call("wattle_ntru_mark", bitmap, 48, key, wanted, returns="u16").value
            assert fresh == (0 if key in marked else wanted)
            marked |= {key} if wanted else set()
        assert int.from_bytes(bitmap.read(), "little") == sum(1 << key for key in marked)


@pytest.mark.parametrize("share", [0, 0.05, 0.5, 0.95, 1])
def test_close_up_keeps_the_order(m, share):
    generator, items, kept = random.Random(2), [], []
    for position in range(200):
        wanted = generator.random() < share
        items.append((position - len(kept)) << 16 | 0xFFFF - position if wanted else 0)
        kept += [0xFFFF - position] * wanted
    with m.scope():
        room = m.array("u32", items + [0] * 8)
        for bit in range(8):
            m.call("wattle_ntru_close_up", room, 200, bit)
        assert [item & 0xFFFF for item in room.ints("u32")] == kept + [0] * (208 - len(kept))
