"""The kernels and their C twins, each against plain integers: over its whole range, or at its bounds."""

import random
from itertools import product

import pytest

import lab
from models.rlwe import SETS

CHUNK = 32
MODELS = [SETS["rlwe256"], SETS["rlwe512"]]
ROOTS = [
    "wattle_rlwe_encode",
    "wattle_rlwe_decode",
    *(
        f"wattle_rlwe{model.q}_{kernel}"
        for model in MODELS
        for kernel in ("unpack", "pack", "multiply_add", "multiply_add_scaled")
    ),
]

pytestmark = pytest.mark.parametrize("model", MODELS, ids=lambda model: f"q{model.q}")


@pytest.fixture(params=["asan", "atmega328p", "avr-nomul", "cortex-m0"])
def m(request):
    machine = lab.machine(request.param, ROOTS)
    with machine.scope():
        yield machine


def chunks(values, size=CHUNK):
    """The last is filled up from the start."""
    values = list(values)
    values += values[: -len(values) % size]
    return [values[at : at + size] for at in range(0, len(values), size)]


def shuffled(values):
    return random.Random(0).sample(list(values), len(values))


def test_pack_reduces_every_value_in_place(m, model):
    traces = set()
    for values in chunks(shuffled(range(-(2**15), 2**15))):
        with m.scope():
            a = m.array("i16", values)
            traces.add(m.call(f"wattle_rlwe{model.q}_pack", a, a).trace)
            assert a.read().startswith(model.pack([x % model.q for x in values]))
    assert len(traces) == 1


def test_unpack_reads_every_field_in_place_and_counts_the_bad(m, model):
    edges = [[value] * CHUNK for value in (0, model.q - 1, model.q, 2**model.bits - 1)]
    out, traces = m.buffer(2 * CHUNK), set()
    start = 2 * CHUNK - CHUNK * model.bits // 8
    for values in edges + chunks(shuffled(range(2**model.bits))):
        out.write(bytes(start) + model.pack(values))
        result = m.call(f"wattle_rlwe{model.q}_unpack", out, out + start, returns="u8")
        assert out.ints("i16") == values
        assert result.value == sum(x >= model.q for x in values)
        traces.add(result.trace)
    assert len(traces) == 1


@pytest.mark.parametrize("scaled", [False, True])
def test_multiply_add_at_its_bounds_and_between(m, model, scaled):
    q = model.q
    low, high = (0, 2**model.bits - 1) if scaled else (-(2**15), 2**15 - 1)
    corners = (low, low + 1, -q, -256, -1, 0, 1, 255, 256, q - 1, q, high - 255, high)
    draw = random.Random(q).randint
    triples = list(product([x for x in corners if x >= low], repeat=3))
    triples += [(draw(low, high), draw(low, high), draw(low, high)) for _ in range(6000)]
    for chunk in chunks(triples):
        with m.scope():
            arrays = [m.array("i16", column) for column in zip(*chunk, strict=True)]
            m.call(f"wattle_rlwe{q}_multiply_add{'_scaled' * scaled}", *arrays)
            for (c, a, b), result in zip(chunk, arrays[0].ints("i16"), strict=True):
                assert (result * (2**16 if scaled else 1) - a * b - c) % q == 0
                assert abs(result) <= (2**14 - 1 if scaled else 5 * q // 4)


def test_encode_every_byte(m, model):
    for message in chunks(range(256), model.n // 8):
        noise = [random.Random(message[0] + i).randint(-58, 58) for i in range(model.n)]
        with m.scope():
            a = m.array("i16", noise)
            m.call("wattle_rlwe_encode", a, bytes(message), model.n, model.q)
            bits = [byte >> i & 1 for byte in message for i in range(8)]
            assert a.ints("i16") == [e + bit * (model.q // 2) for e, bit in zip(noise, bits, strict=True)]


def test_decode_every_value(m, model):
    bound = 5 * model.q // 4
    out, traces = m.buffer(model.n // 8), set()
    for values in chunks(shuffled(range(-bound, bound + 1)), model.n):
        with m.scope():
            traces.add(m.call("wattle_rlwe_decode", out, m.array("i16", values), model.n, model.q).trace)
        assert int.from_bytes(out.read(), "little") == sum(model.decode(x) << i for i, x in enumerate(values))
    assert len(traces) == 1
