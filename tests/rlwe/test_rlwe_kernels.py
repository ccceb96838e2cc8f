"""The kernels and their C twins, each against plain integers: over its whole range, or at its bounds."""

import random
from itertools import product

import pytest

import lab
from models.rlwe import SETS

CHUNK = 32
MODELS = [SETS["rlwe256"], SETS["rlwe512"]]
ROOTS = [
    "wattle_rlwe_decode",
    *(
        f"wattle_rlwe{model.q}_{kernel}"
        for model in MODELS
        for kernel in ("unpack", "pack", "multiply_add", "transform_noise", "encrypt_chunk", "decrypt_chunk")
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


def corners_and_between(q, low, high):
    """Chunks of three columns."""
    corners = (low, low + 1, -q, -256, -1, 0, 1, 255, 256, q - 1, q, high - 255, high)
    draw = random.Random(q).randint
    triples = list(product([x for x in corners if low <= x <= high], repeat=3))
    triples += [(draw(low, high), draw(low, high), draw(low, high)) for _ in range(4000)]
    return [list(zip(*chunk, strict=True)) for chunk in chunks(triples)]


def test_multiply_add_at_its_bounds_and_between(m, model):
    q = model.q
    for columns in corners_and_between(q, -(2**15), 2**15 - 1):
        with m.scope():
            arrays = [m.array("i16", column) for column in columns]
            m.call(f"wattle_rlwe{q}_multiply_add", *arrays)
            for c, a, b, result in zip(*columns, arrays[0].ints("i16"), strict=True):
                assert (result - a * b - c) % q == 0
                assert abs(result) <= 5 * q // 4


def with_one_public_factor(m, triples):
    """Without a multiplier the public factor steers the time. So there it stays put, and the rest varies."""
    triples = list(triples)
    if m.target.name != "avr-nomul":
        return [triples]
    return [[(public, *rest) for _, *rest in triples[::8]] for public, _, _ in triples[::8]]


def test_decrypt_chunk_takes_any_fields_and_counts_the_bad(m, model):
    q, out = model.q, m.buffer(3 * 2 * CHUNK)
    for group in with_one_public_factor(m, corners_and_between(q, 0, 2**model.bits - 1)):
        traces = set()
        for c1, c2, r2 in group:
            result = m.call(
                f"wattle_rlwe{q}_decrypt_chunk", out, *map(model.pack, (c1, c2, r2)), returns="u16"
            )
            assert result.value == sum(x >= q for x in c1 + c2) + 256 * sum(x >= q for x in r2)
            for a, c, b, got in zip(c1, c2, r2, out.ints("i16")[:CHUNK], strict=True):
                assert (got * 2**16 - a * b - c) % q == 0
                assert abs(got) < 2**14
            traces.add(result.trace)
        assert len(traces) == 1


def encrypt_chunk(m, model, key, e1, addend):
    """In place, as a stream does it."""
    with m.scope():
        data = m.buffer(model.pack(key))
        result = m.call(f"wattle_rlwe{model.q}_encrypt_chunk", data, data, e1, addend, returns="u8")
        return result, model.unpack(data.read())


def test_encrypt_chunk_takes_any_words_and_counts_bad_fields(m, model):
    q = model.q

    def value(word):
        """The form of rlwe_cipher_avr.S, or the twin's."""
        return (word + 2**15) * pow(2**16, -1, q) if m.target.name == "atmega328p" else word

    for group in with_one_public_factor(m, corners_and_between(q, -(2**15), 2**15 - 1)):
        traces = set()
        for words, e1, addend in group:
            key = [word % q for word in words]
            with m.scope():
                result, out = encrypt_chunk(m, model, key, m.array("i16", e1), m.array("i16", addend))
            assert result.value == 0
            assert out == [(a * value(b) + value(c)) % q for a, b, c in zip(key, e1, addend, strict=True)]
            traces.add(result.trace)
        assert len(traces) == 1
    for count, bad in product(range(1, CHUNK + 1), (q, 2**model.bits - 1)):
        key = [q - 1] * (CHUNK - count) + [bad] * count
        assert encrypt_chunk(m, model, key, bytes(2 * CHUNK), bytes(2 * CHUNK))[0].value == count


def test_noise_is_transformed_at_its_bounds_with_and_without_a_message(m, model):
    q, n, rng = model.q, model.n, random.Random(model.q)
    # A column of the first pass has an entry in each quarter. Give the columns every mixture of extremes.
    extremes = [63 if (i % (n // 4)) >> (i // (n // 4)) & 1 else -63 for i in range(n)]
    noises = [extremes, [63] * n, [-63] * n, [rng.randint(-63, 63) for _ in range(n)]]
    traces = set()
    for noise, message in product(noises, (None, b"\xff" * (n // 8), rng.randbytes(n // 8))):
        bits = int.from_bytes(message or b"", "little")
        with m.scope():
            a, got = m.array("i16", noise), []
            traces.add((message is None, m.call(f"wattle_rlwe{q}_transform_noise", a, message).trace))
            for at in range(0, 2 * n, 2 * CHUNK):
                got += encrypt_chunk(m, model, [0] * CHUNK, bytes(2 * CHUNK), a + at)[1]
        assert got == model.transform([e + (bits >> i & 1) * (q // 2) for i, e in enumerate(noise)])
    assert len(traces) == 2


def test_decode_every_value(m, model):
    bound = 5 * model.q // 4
    out, traces = m.buffer(model.n // 8), set()
    for values in chunks(shuffled(range(-bound, bound + 1)), model.n):
        with m.scope():
            traces.add(m.call("wattle_rlwe_decode", out, m.array("i16", values), model.n, model.q).trace)
        assert int.from_bytes(out.read(), "little") == sum(model.decode(x) << i for i, x in enumerate(values))
    assert len(traces) == 1
