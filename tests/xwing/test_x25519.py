"""X25519 against PyPI's cryptography, and its kernels and their twins against Python's integers."""

import functools
import itertools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

import lab
from families.xwing import ORDER_EIGHT, SMALL_ORDER, P

MEMBERS = ["x2", "z2", "x3", "z3", "x1", "t0", "t1"]
OPERATIONS = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
}
OTHERS = ["square", "add_scaled", "copy_if", "reduce", "step", "divide", "ladder", "scan"]
ROOTS = [f"wattle_x25519_{name}" for name in [*OPERATIONS, *OTHERS]]
CHIPS = ["atmega328p", "atmega1284", "cortex-m0", "cortex-m0-small", "cortex-m4"]
SLOW_CHIPS = ["avr-nomul", "atmega2560", "cortex-m3", "cortex-m4-nofpu"]
HOSTS = ["host", "host-portable", "asan", "asan-indexing", "big-endian"]
TARGETS = [*HOSTS, *CHIPS, *(pytest.param(t, marks=pytest.mark.slow) for t in SLOW_CHIPS)]

EDGES = [0, 1, 19, 38, 2**128 - 1, 2**128, P - 1, P, P + 1, 2**255 - 1, 2**255, 2 * P - 1, 2 * P, 2**256 - 1]


@functools.cache
def machine(target):
    return lab.machine(target, ROOTS)


def encode(*numbers):
    return b"".join(number.to_bytes(32, "little") for number in numbers)


def decode(buffer):
    data = buffer.read()
    return [int.from_bytes(data[i : i + 32], "little") for i in range(0, len(data), 32)]


def elements(count):
    """Random numbers, and numbers made of runs of extreme bytes and words, which give long carries."""
    rng = random.Random(count)
    for _ in range(count):
        width = rng.choice([1, 2, 4, 8, 16])
        runs = [bytes(width), b"\xff" * width, b"\xff" * width, rng.randbytes(width)]
        data = b"".join(rng.choices(runs, k=32 // width)) if rng.random() < 0.7 else rng.randbytes(32)
        yield int.from_bytes(data, "little")


def pairs():
    numbers = list(elements(300))
    return [*itertools.product(EDGES, EDGES), *zip(numbers[::2], numbers[1::2], strict=True)]


def reference(scalar, u):
    try:
        return X25519PrivateKey.from_private_bytes(scalar).exchange(
            X25519PublicKey.from_public_bytes(encode(u))
        )
    except ValueError:  # it refuses to give zero
        return bytes(32)


def ladder(m, scalar, u):
    with m.scope():
        state = m.buffer(encode(*(u if name == "x1" else 2**256 - 1 for name in MEMBERS)))
        result = m.call("wattle_x25519_ladder", state, scalar, None)
        assert result.value == 0
        return state.read()[:32], result


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", OPERATIONS)
def test_two_operands(target, name):
    m = machine(target)
    with m.scope():
        slots = m.buffer(96)
        for index, (a, b) in enumerate(pairs()):
            slots.write(encode(a, b, 0))
            place = index % 3  # the result replaces a, replaces b, or stands apart
            m.call(f"wattle_x25519_{name}", slots + 32 * place, slots, slots + 32)
            found, expected = decode(slots), [a, b, 0]
            assert found.pop(place) % P == OPERATIONS[name](a, b) % P, (hex(a), hex(b))
            assert found == expected[:place] + expected[place + 1 :]


@pytest.mark.parametrize("target", TARGETS)
def test_one_operand(target):
    m = machine(target)
    with m.scope():
        slots = m.buffer(64)

        def run(name, r, a, *arguments):
            slots.write(encode(r, a))
            m.call(f"wattle_x25519_{name}", slots, *arguments)
            assert decode(slots)[1] == a
            return decode(slots)[0]

        for r, a in pairs():
            assert run("square", r, a, slots + 32) % P == a * a % P
            assert run("square", r, a, slots) % P == r * r % P
            assert run("add_scaled", r, a, slots + 32) % P == (r + 121666 * a) % P
            assert run("reduce", r, a) == r % P
            mask = 0xFF * (r & 1)
            assert run("copy_if", r, a, slots + 32, lab.u8(mask)) == (a if mask else r)


@pytest.mark.parametrize("target", TARGETS)
def test_a_step_of_the_ladder(target):
    m, rng = machine(target), random.Random(1)
    numbers = [*EDGES, *elements(30)]
    for mask in [0, 0xFF] * 15:
        x2, z2, x3, z3, x1, *_ = before = rng.choices(numbers, k=len(MEMBERS))
        with m.scope():
            state = m.buffer(encode(*before))
            m.call("wattle_x25519_step", state, lab.u8(mask))
            after = decode(state)
        x, z = (x3, z3) if mask else (x2, z2)
        double = (x * x - z * z) ** 2, 4 * x * z * (x * x + 486662 * x * z + z * z)
        total = 4 * (x2 * x3 - z2 * z3) ** 2, 4 * x1 * (x2 * z3 - z2 * x3) ** 2
        assert [n % P for n in after[:5]] == [n % P for n in (*double, *total, x1)]


@pytest.mark.parametrize("target", TARGETS)
def test_division(target):
    m, rng = machine(target), random.Random(2)
    few = [0, P, 2 * P, 1, 2**254, 2**256 - 1, *elements(3)]
    for z in (
        few if target in CHIPS + SLOW_CHIPS else [*EDGES, *(2**i for i in range(0, 256, 15)), *elements(40)]
    ):
        x = rng.getrandbits(256)
        with m.scope():
            state = m.buffer(encode(x, z) + rng.randbytes(32 * 5))
            stage = 0
            while m.call("wattle_x25519_divide", state, lab.u8(stage), returns="u8").value:
                stage += 1
            assert decode(state)[0] % P == x * pow(z, P - 2, P) % P, hex(z)


@pytest.mark.parametrize("target", ["host", "cortex-m0", "cortex-m4"])
def test_a_scan_finds_each_entry_on_one_path(target):
    m, comb, paths = machine(target), random.Random(3).randbytes(8 * 96), set()
    with m.scope():
        out, entries = m.buffer(96), m.buffer(comb)
        for index in range(8):
            result = m.call("wattle_x25519_scan", out, entries, lab.u8(index))
            assert out.read() == comb[96 * index : 96 * (index + 1)]
            paths.add((result.cycles, result.trace))
    assert len(paths) == 1


def exchanges(count):
    rng = random.Random(count)
    yield from ((rng.randbytes(32), u) for u in elements(count))
    yield from ((scalar, rng.getrandbits(256)) for scalar in (bytes(32), b"\xff" * 32))
    yield from ((rng.randbytes(32), u) for u in [*ORDER_EIGHT, *EDGES, 2, 9])  # 2 is on the twist


@pytest.mark.parametrize("target", HOSTS)
def test_agrees_with_cryptography(target):
    for scalar, u in exchanges(50):
        assert ladder(machine(target), scalar, u)[0] == reference(scalar, u), (scalar.hex(), hex(u))


@pytest.mark.parametrize("target", TARGETS[len(HOSTS) :])
@pytest.mark.parametrize("count", [2, pytest.param(None, marks=pytest.mark.slow)], ids=["two", "all"])
def test_a_chip_agrees_with_cryptography_on_one_path(target, count):
    paths = set()
    for scalar, u in itertools.islice(exchanges(3), count):
        shared, result = ladder(machine(target), scalar, u)
        assert shared == reference(scalar, u), (scalar.hex(), hex(u))
        paths.add((result.cycles, result.trace))
    assert len(paths) == 1


def test_the_points_of_small_order_give_zero():
    for u in SMALL_ORDER:
        assert ladder(machine("host"), b"\x5a" * 32, u)[0] == reference(b"\x5a" * 32, u) == bytes(32)
