"""Whole calls on what the vectors cannot show: dishonest keys, and paths too rare to meet."""

import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab.scheme import ERR_RNG, OK, Call, Case, roots_for, sizes_from_macros
from models import sntrup as model

NAMES = list(model.SETS)
HOSTS = ["host", "host-portable", "asan", "asan-indexing"]


@pytest.mark.parametrize("target", HOSTS)
@settings(max_examples=25)
@given(
    name=st.sampled_from(NAMES),
    generator=st.randoms(use_true_random=True),
    filler=st.binary(min_size=1, max_size=4),
)
def test_any_key_and_ciphertext_give_the_model_s_bytes(target, name, generator, filler):
    """No honest party made these: the key is out of range, and f has any weight."""
    m, s = lab.machine(target, roots_for(NAMES)), model.SETS[name]
    sizes = sizes_from_macros(m, NAMES)[name]
    pk, ct = (
        generator.choice((filler * n, generator.randbytes(n)))[:n]
        for n in (sizes.public_key, sizes.ciphertext)
    )
    f, v = (model.small_bytes(generator.choices((-1, 0, 1), k=s.p)) for _ in range(2))
    sk = f + v + pk + generator.randbytes(len(f) + 32)
    case = Case(name, public_key=pk, private_key=sk, random=generator.randbytes(4 * s.p), ciphertext=ct)
    with m.scope():
        sent, received = Call(m, sizes, "encrypt", case), Call(m, sizes, "decrypt", case)
        assert sent.run().value == received.run().value == OK
        assert (sent.completed().ciphertext, sent.completed().secret) == model.encaps(
            s, pk, io.BytesIO(case.random).read
        )
        assert received.completed().secret == model.decaps(s, sk, ct)


@pytest.mark.parametrize("target", HOSTS)
@pytest.mark.parametrize("name", NAMES)
def test_an_r_of_the_wrong_weight_becomes_the_fixed_one(target, name):
    """With 1/g = 0 every ciphertext decrypts to 0, so only that of w ones is accepted."""
    m, s = lab.machine(target, roots_for(NAMES)), model.SETS[name]
    sizes, zero = sizes_from_macros(m, NAMES)[name], model.small_bytes([0] * s.p)
    pk, r = random.Random(name).randbytes(sizes.public_key), [1] * s.w + [0] * (s.p - s.w)
    ct = model.seal(s, r, pk, bytes(32))
    call = Call(m, sizes, "decrypt", Case(name, private_key=2 * zero + pk + zero + bytes(32), ciphertext=ct))
    assert call.run().value == OK
    assert call.completed().secret == model.h(1, model.h(3, model.small_bytes(r)) + ct)


def test_a_generator_stuck_on_a_zero_g_is_an_error():
    m, name = lab.machine("host", roots_for(NAMES)), "sntrup653"
    stream = (2**29).to_bytes(4, "little") * 653 * 40
    call = Call(m, sizes_from_macros(m, NAMES)[name], "keygen", Case(name, keygen_random=stream))
    assert call.run().value == ERR_RNG
    assert len(call.callbacks["rng"].drawn) == 32 * 4 * 653
    assert not any(any(buffer.read()) for buffer in (*call.outputs.values(), call.work))
