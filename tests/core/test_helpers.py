"""The core's helpers on every kind of target, at each alignment."""

import subprocess

import pytest

import lab

ROOTS = ["wattle_wipe", "wattle_ct_differ", "wattle_ct_copy_if", "wattle_buffer_write"]


@pytest.fixture(scope="module", params=["atmega1284", "cortex-m0", "asan"])
def m(request):
    return lab.machine(request.param, ROOTS)


@pytest.mark.parametrize("start", range(4))
def test_wipe_clears_its_range_and_no_more(m, start):
    for length in (0, 1, 2, 3, 4, 15, 16, 17, 31, 32, 33, 71, 300):
        with m.scope():
            data = m.buffer(b"\xff" * 310)
            m.call("wattle_wipe", data + start, length)
            assert data.read() == (b"\xff" * start + bytes(length)).ljust(310, b"\xff")


@pytest.mark.parametrize("odd", [False, True])
def test_differ_sees_every_bit_in_the_same_time(m, odd):
    with m.scope():
        first, second = m.buffer(bytes(37)), m.buffer(bytes(37), odd=odd)
        same = m.call("wattle_ct_differ", first, second, 37, returns="u8")
        assert same.value == 0
        for bit in range(8 * 37):
            second.write((1 << bit).to_bytes(37, "little"))
            result = m.call("wattle_ct_differ", first, second, 37, returns="u8")
            assert (result.value, result.cycles) == (0xFF, same.cycles)


@pytest.mark.parametrize(("mask", "expected"), [(0, b"old"), (0xFF, b"new")])
def test_copy_if(m, mask, expected):
    with m.scope():
        to = m.buffer(b"old")
        m.call("wattle_ct_copy_if", mask, to, b"new", 3)
        assert to.read() == expected


def test_a_buffer_refuses_a_write_that_does_not_fit_and_keeps_the_rest(m):
    with m.scope():
        data = m.buffer(b".....")
        buffer = m.struct(data, 5, 0)
        writes = [(b"abc", 3), (None, 0), (b"def", 3), (b"de", 2), (b"f", 1)]
        results = [m.call("wattle_buffer_write", buffer, *write).value != 0 for write in writes]
        assert (results, data.read()) == ([False, False, True, False, True], b"abcde")


def test_clang_assembles_the_armv6m_kernels(tmp_path):
    sources = sorted(lab.ROOT.glob("src/wattle/arch/armv6m/*.S"))
    assert sources
    subprocess.run(
        ["clang", "--target=thumbv6m-none-eabi", "-Werror", "-c", *sources], cwd=tmp_path, check=True
    )
