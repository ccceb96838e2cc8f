"""The comb and its tables, against PyPI's cryptography and Python's integers."""

import functools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

import lab
from families.xwing import ORDER_EIGHT, SMALL_ORDER, P
from tools import x25519_tables
from tools.x25519_tables import add, point_at

ROOTS = [f"wattle_x25519_{name}" for name in ("comb", "finish", "begin_table", "write_table")]
READERS = ["wattle_ram_read", "wattle_flash_read"]


def encode(*numbers):
    return b"".join(number.to_bytes(32, "little") for number in numbers)


def is_on_curve(u):
    return pow(u**3 + 486662 * u * u + u, (P - 1) // 2, P) == 1


def with_torsion(u):
    """The point plus one of order 8."""
    _, y = add(point_at(u), point_at(ORDER_EIGHT[0]))
    return (1 + y) * pow(1 - y, -1, P) % P


@functools.cache
def machine(target):
    return lab.machine(target, [*ROOTS, *READERS])


def work_of(m, kind):
    return m.buffer(m.constants(f"sizeof({kind})", include=["wattle/xwing/x25519_comb.h"])[0])


def table_of(u):
    """As C makes it, or None."""
    m = machine("asan")
    with m.scope():
        work, table = work_of(m, "wattle_x25519_table_work"), m.buffer(2400, odd=True)
        if not m.call("wattle_x25519_begin_table", work, encode(u)).value:
            return None
        m.call("wattle_x25519_write_table", work, table)
        return table.read()


def multiply(m, scalar, source):
    with m.scope():
        work = work_of(m, "wattle_x25519_work")
        result = m.call("wattle_x25519_comb", work, scalar, source, 0, None)
        assert result.value == m.call("wattle_x25519_finish", work, None).value == 0
        return work.read(32), result


def expected(scalar, u):
    return X25519PrivateKey.from_private_bytes(scalar).exchange(X25519PublicKey.from_public_bytes(encode(u)))


def test_the_constants_are_the_tool_s():
    assert x25519_tables.FILE.read_text() == x25519_tables.source(), "run python -m tools.x25519_tables"


def test_a_table_is_the_model_s_or_is_refused():
    numbers = random.Random(0)
    points = [9, 2, P + 9, 2**255 + 9, with_torsion(9), *(numbers.getrandbits(256) for _ in range(10))]
    verdicts = []
    for u in points:
        verdicts.append(is_on_curve(u % 2**255))
        assert table_of(u) == (encode(*x25519_tables.table(u % 2**255)) if verdicts[-1] else None), hex(u)
    assert verdicts.count(True) > 4 < verdicts.count(False)
    assert [table_of(u) for u in SMALL_ORDER] == [None] * len(SMALL_ORDER)


@pytest.mark.parametrize("u", [9, with_torsion(9), 4], ids=["base", "torsion", "four"])
def test_each_bit_of_the_scalar(u):
    m, draw = machine("host"), random.Random(u).randbytes
    scalars = [bytes(32), b"\xff" * 32, *(encode(1 << bit) for bit in range(256)), *map(draw, [32] * 50)]
    with m.scope():
        source = m.struct("wattle_ram_read", m.buffer(table_of(u)), 2400)
        for scalar in scalars:
            assert multiply(m, scalar, source)[0] == expected(scalar, u), scalar.hex()


@pytest.mark.parametrize("place", ["ram", "odd", "flash", "callback"])
@pytest.mark.parametrize(
    "target", ["asan", *(pytest.param(t, marks=pytest.mark.wide) for t in ("atmega1284", "cortex-m0"))]
)
def test_a_table_anywhere_is_read_on_one_path(target, place):
    m, table, paths = machine(target), table_of(9), set()
    for scalar in (bytes(32), random.Random(place).randbytes(32)):
        with m.scope():
            if place == "callback":
                source = m.source(table)
            elif place == "flash":
                source = m.struct("wattle_flash_read", m.flash(table), len(table))
            else:
                source = m.struct("wattle_ram_read", m.buffer(table, odd=place == "odd"), len(table))
            product, result = multiply(m, scalar, source)
            assert product == expected(scalar, 9)
            paths.add((result.cycles, result.trace, *getattr(source, "calls", ())))
    assert len(paths) == 1
