"""The kernels of ntru_expanded.h and their twins against plain Python, on random and extreme inputs."""

import random

import pytest

import lab

KERNELS = ["hankel6", "sum6", "difference6", "make_page", "test_and_set", "add_at"]


@pytest.fixture(params=["cortex-m4", "rv32imc"])
def m(request):
    with (machine := lab.machine(request.param, [f"wattle_ntru_{name}" for name in KERNELS])).scope():
        yield machine


def words(count, seed):
    generator = random.Random(seed)
    return [[0xFFFF] * count, [0x8000] * count, [generator.getrandbits(16) for _ in range(count)]]


@pytest.mark.parametrize("size", [6, 12, 42, 48, 78])
def test_hankel(m, size):
    for old, row, weights in zip(words(size, 1), words(2 * size, 2), words(size, 3), strict=True):
        result = m.array("u16", old)
        m.call("wattle_ntru_hankel6", result, m.array("u16", row), m.array("u16", weights), size)
        sums = [old[k] + sum(row[k + j] * weights[j] for j in range(size)) for k in range(size)]
        assert result.ints("u16") == [x % 65536 for x in sums]


@pytest.mark.parametrize("count", [6, 24, 42, 78])
@pytest.mark.parametrize(("kernel", "sign"), [("sum6", 1), ("difference6", -1)])
def test_sum_and_difference_over_either_operand(m, kernel, sign, count):
    for a, b in zip(words(count, 1), words(count, 2), strict=True):
        for place in (0, 1):
            operands = m.array("u16", a), m.array("u16", b)
            m.call(f"wattle_ntru_{kernel}", operands[place], *operands, count)
            assert operands[place].ints("u16") == [(x + sign * y) % 65536 for x, y in zip(a, b, strict=True)]


@pytest.mark.parametrize("number", range(8))
def test_a_page(m, number):
    for indices in ([0], [2047], list(range(2048)), random.Random(number).sample(range(2048), 157)):
        page = m.buffer(b"\xff" * 32)
        m.call("wattle_ntru_make_page", page, m.array("u16", indices), len(indices), number)
        assert page.read() == sum(1 << i for i in indices).to_bytes(256, "little")[32 * number :][:32]


@pytest.mark.parametrize("n", [401, 1499])
def test_add_at(m, n):
    for indices in ([0], [n - 1], list(range(n)), random.Random(n).sample(range(n), 99)):
        poly = m.array("u16", [9] * n)
        m.call("wattle_ntru_add_at", poly, n, m.array("u16", indices), len(indices), 65533)
        assert poly.ints("u16") == [6 if i in indices else 9 for i in range(n)]


@pytest.mark.parametrize("pages", [2, 6])
def test_testing_and_setting(m, pages):
    generator, bits, bitmap, seen = random.Random(pages), 256 * pages, m.buffer(bytes(32 * pages)), set()
    edges = [0, 31, bits - 1, 2047]
    for turn, index in enumerate([*edges, *edges, *(generator.randrange(bits) for _ in range(300))]):
        keep = 0 if turn == 200 else 0xFFFF
        seen = seen if keep else set()
        clear = m.call("wattle_ntru_test_and_set", bitmap, pages, index, keep, returns="u16").value
        assert clear == (0 if index in seen else 0xFFFF)
        seen |= {index} - {2047}
        assert int.from_bytes(bitmap.read(), "little") == sum(1 << each for each in seen)
