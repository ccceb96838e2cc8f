"""Key generation's polynomials modulo 2, against Python's integers, on every width of limb."""

import random

import pytest

import lab

STEPS = ["slice", "spread", "binary_product", "invert"]


@pytest.fixture(scope="module", params=["atmega1284", "cortex-m0", "host", "host-portable", "asan-indexing"])
def m(request):
    return lab.machine(request.param, [f"wattle_ntru_{name}" for name in STEPS])


def size_of(n):
    """WATTLE_NTRU_BITS_."""
    return (n + 4 + 63) // 64 * 8


def remainder(a, b):
    while a.bit_length() >= b.bit_length():
        a ^= b << a.bit_length() - b.bit_length()
    return a


def product(a, b, n):
    """Modulo x^n - 1."""
    whole = 0
    for shift in (i for i in range(a.bit_length()) if a >> i & 1):
        whole ^= b << shift
    return remainder(whole, 2**n + 1)


@pytest.mark.parametrize("n", [401, 443, 1087, 1499])
def test_a_slice_is_multiplied_and_spread(m, n):
    size, padded, generator = size_of(n), -(-n // 16) * 16, random.Random(n)
    polys = [0xFFFF] * padded, [generator.getrandbits(16) for _ in range(padded)]
    for poly, b in zip(polys, (2**n - 1, generator.getrandbits(n)), strict=True):
        a = sum((poly[i] >> 10 & 1) << i for i in range(n))
        expected = product(a, b, n)
        with m.scope():
            bits, words = m.buffer(bytes(3 * size)), m.array("u16", poly)
            m.call("wattle_ntru_slice", bits, words, n, 1024)
            assert int.from_bytes(bits.read()[:size], "little") == a
            other, room = m.buffer(b.to_bytes(size, "little")), m.buffer(16 * size)
            m.call("wattle_ntru_binary_product", bits, other, room, n)
            m.call("wattle_ntru_spread", words, bits, n, 2045)
            assert words.ints("u16")[:n] == [2045 * (expected >> i & 1) for i in range(n)]


@pytest.mark.parametrize("n", [31, 61, 127, 443])
def test_inversion(m, n):
    """Small N have many factors, and so many polynomials without an inverse; no real set does."""
    size, generator = size_of(n), random.Random(n)
    for a in [0, 1, 3, 2**n - 1, *(generator.getrandbits(n) for _ in range(20 if n < 443 else 2))]:
        common, rest = 2**n + 1, a
        while rest:
            common, rest = rest, remainder(common, rest)
        with m.scope():
            out, room = m.buffer(bytes(size)), m.buffer(a.to_bytes(3 * size, "little"))
            found = m.call("wattle_ntru_invert", out, room, n, returns="u8")
            inverse = int.from_bytes(out.read(), "little")
        assert found.value == (0xFF if common == 1 else 0)
        if common == 1:
            assert product(a << 2, inverse, n) == 1
