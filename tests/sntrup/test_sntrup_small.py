"""The Cortex-M4's kernels for small polynomials and for rounding, against plain Python."""

import random

import pytest

import lab
from lab.scheme import ERR_KEY, OK
from models.sntrup import SETS, small_bytes

KERNELS = ["small_pack", "check_smalls", "force_short", "round_values", "triple_modulo_3"]

every_set = pytest.mark.parametrize("s", SETS.values(), ids=SETS)


@pytest.fixture(params=["cortex-m4"])
def m(request):
    with (machine := lab.machine(request.param, [f"wattle_sntrup_{name}" for name in KERNELS])).scope():
        yield machine


@every_set
def test_packing(m, s):
    for small in ([1] * s.p, [-1] * s.p, random.Random(s.p).choices((-1, 0, 1), k=s.p)):
        out = m.buffer(s.p // 4 + 1)
        m.call("wattle_sntrup_small_pack", out, m.array("u16", [x + 1 for x in small]), s.p)
        assert out.read() == small_bytes(small)


@every_set
def test_a_digit_3_is_found_in_every_byte_but_not_among_the_unused_bits(m, s):
    size = s.p // 4 + 1
    good = (b"\x66" * (size - 1) + b"\xfe") * 2
    smalls = m.buffer(good)
    assert m.call("wattle_sntrup_check_smalls", smalls, size).value == OK
    for at in range(2 * size):
        three = 3 if at % size == size - 1 else 3 << at % 4 * 2
        smalls.write(good[:at] + bytes([good[at] | three]) + good[at + 1 :])
        assert m.call("wattle_sntrup_check_smalls", smalls, size).value == ERR_KEY


@every_set
def test_only_the_right_weight_is_kept(m, s):
    generator, fallback = random.Random(s.w), [1] * s.w + [0] * (s.p - s.w)
    for weight in (s.w, 0, s.w - 1, s.w + 1, s.w - 256, s.w + 256, s.p):
        small = [0] * (s.p - weight) + generator.choices((-1, 1), k=weight)
        for each in (small, small[::-1], generator.sample(small, s.p)):
            data = small_bytes(each)
            r = m.buffer(data + b"\x55" * (-len(data) % 4))
            m.call("wattle_sntrup_force_short", r, s.p, s.w)
            assert r.read()[: len(data)] == (data if weight == s.w else small_bytes(fallback))


@every_set
def test_rounding_and_tripling_every_value(m, s):
    q = s.q
    rounded, tripled = (m.array("u16", [*range(q), *[0] * 15]) for _ in "ab")
    m.call("wattle_sntrup_round_values", rounded, q)
    m.call("wattle_sntrup_triple_modulo_3", tripled, q, q)
    assert rounded.ints("u16")[:q] == [round(v / 3) for v in range(q)]
    assert tripled.ints("u16")[:q] == [((3 * (v - q // 2) + q // 2) % q - q // 2 + 1) % 3 for v in range(q)]
