"""The whole scheme: against the model, and against the theory of its failures."""

import hashlib
import json
import math
from dataclasses import replace
from statistics import NormalDist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from families import VECTORS
from lab.scheme import ERR_IO, OK, Call, Case, roots_for, sizes_from_macros
from models.rlwe import SETS

MESSAGES = 20_000


def model_vector(name, number):
    model = SETS[name]
    inputs = hashlib.shake_256(f"{name} {number}".encode()).digest(64 + model.n // 8)
    keygen_random, random = inputs[:32], inputs[32:64]
    message = b"\xff" * (model.n // 8) if number == 1 else inputs[64:]
    public_key, private_key = model.keygen(keygen_random)
    ciphertext = model.encrypt(public_key, message, random)
    assert model.decrypt(private_key, ciphertext) == message
    return {
        "keygen_random": keygen_random.hex(),
        "public_key": public_key.hex(),
        "private_key": private_key.hex(),
        "random": random.hex(),
        "message": message.hex(),
        "ciphertext": ciphertext.hex(),
    }


def apply(operation, case):
    m = lab.machine("asan", roots_for(list(SETS)))
    with m.scope():
        call = Call(m, sizes_from_macros(m, list(SETS))[case.set], operation, case)
        assert call.run().value == OK
        return call.completed()


@pytest.mark.parametrize("name", SETS)
def test_the_model_makes_the_vectors(name):
    stored = json.loads((VECTORS / "rlwe.json").read_text())["sets"][name]
    assert stored == [model_vector(name, number) for number in range(2)]


@pytest.mark.parametrize("name", SETS)
@settings(max_examples=4, deadline=None)
@given(data=st.data())
def test_any_seeds_give_the_models_bytes(name, data):
    model = SETS[name]
    seed, coins, message = (data.draw(st.binary(min_size=n, max_size=n)) for n in (32, 32, model.n // 8))
    case = apply("encrypt", apply("keygen", Case(name, keygen_random=seed, random=coins, message=message)))
    assert (case.public_key, case.private_key) == model.keygen(seed)
    assert case.ciphertext == model.encrypt(case.public_key, message, coins)


@pytest.mark.parametrize("name", ["rlwe256", "rlwe512"])
@settings(max_examples=4, deadline=None)
@given(random=st.randoms(use_true_random=True))
def test_any_valid_coefficients_decrypt_as_in_the_model(name, random):
    model = SETS[name]
    sk, ct = (
        model.pack([random.choice([0, model.q - 1, random.randrange(model.q)]) for _ in range(count)])
        for count in (model.n, 2 * model.n)
    )
    assert apply("decrypt", Case(name, private_key=sk, ciphertext=ct)).message == model.decrypt(sk, ct)


@pytest.mark.parametrize("name", ["rlwe256", "rlwe512"])
def test_both_samplers_share_keys_and_ciphertexts(name):
    message = bytes(range(SETS[name].n // 8))
    for owner, sender in ((name, f"{name}_vartime"), (f"{name}_vartime", name)):
        keys = apply("keygen", Case(owner, keygen_random=bytes(32), random=bytes(32), message=message))
        sent = apply("encrypt", replace(keys, set=sender))
        assert apply("decrypt", replace(sent, set=owner, message=None)).message == message


def test_a_source_that_turns_bad_after_the_check_is_an_io_error():
    key = apply("keygen", Case("rlwe256", keygen_random=bytes(32))).public_key
    m = lab.machine("atmega1284", roots_for(list(SETS)))
    served = []

    def read(_context, out, offset, length):
        m.write(out, key[offset : offset + length] if sum(served) < len(key) else b"\xff" * length)
        served.append(length)
        return 0

    with m.scope():
        source = m.struct(m.callback(read), None, len(key))
        case = Case("rlwe256", random=bytes(32), message=bytes(32))
        sizes = sizes_from_macros(m, list(SETS))["rlwe256"]
        assert Call(m, sizes, "stream", case, callbacks={"source": source}).run().value == ERR_IO


COUNT_FAILURES = """
#include <string.h>
#include "wattle.h"

int count_failures(const wattle_rlwe_set *set, int messages, const wattle_rng *rng);
int count_failures(const wattle_rlwe_set *set, int messages, const wattle_rng *rng)
{
    WATTLE_WORKSPACE(work, WATTLE_RLWE512_ENCRYPT_WORK);
    uint8_t pk[WATTLE_RLWE512_PUBLIC_KEY_BYTES], sk[WATTLE_RLWE512_PRIVATE_KEY_BYTES];
    uint8_t ct[WATTLE_RLWE512_CIPHERTEXT_BYTES], sent[64], got[64];
    size_t sk_len = wattle_rlwe_size(set, WATTLE_PRIVATE_KEY_BYTES);
    size_t len = wattle_rlwe_size(set, WATTLE_MESSAGE_BYTES);
    int failures = 0;

    while (messages-- > 0) {
        if (rng->fill(rng->ctx, sent, len) ||
            wattle_rlwe_keygen(set, pk, sizeof pk, sk, sizeof sk, rng, work, sizeof work) ||
            wattle_rlwe_encrypt(set, ct, sizeof ct, sent, len, pk, 2 * sk_len, rng, work, sizeof work) ||
            wattle_rlwe_decrypt(set, got, sizeof got, &len, ct, 2 * sk_len, sk, sk_len, work, sizeof work)) {
            return -1;
        }
        failures += memcmp(sent, got, len) != 0;
    }
    return failures;
}
"""


def failure_rate(model, sigma):
    """Given the key, each coefficient of e1 r1 + e2 r2 + e3 is normal with variance sigma^2 (|r|^2 + 1).

    |r|^2 / sigma^2 is chi-squared with 2n degrees of freedom; coefficients are taken as independent.
    """
    n, rate = model.n, 0.0
    for chi2 in range(n, 4 * n):
        density = math.exp((n - 1) * math.log(chi2) - chi2 / 2 - n * math.log(2) - math.lgamma(n))
        wrong_bit = 2 * NormalDist(0, sigma * math.sqrt(sigma**2 * chi2 + 1)).cdf(-model.q / 4)
        rate += density * (1 - (1 - wrong_bit) ** n)
    return rate


def agrees_with_theory(model, failures):
    expected = MESSAGES * failure_rate(model, model.sigma)
    return abs(failures - expected) < 3.5 * math.sqrt(expected)


def count_failures(name, *more_sources):
    sources = [lab.c_source(text) for text in (COUNT_FAILURES, *more_sources)]
    m = lab.machine("host", ["count_failures", name, *lab.DRBG_ROOTS], extra_sources=sources)
    failures = m.call("count_failures", name, MESSAGES, m.drbg(hashlib.sha256(name.encode()).digest())).value
    assert failures >= 0
    return failures


@pytest.mark.parametrize(("name", "stated"), [("rlwe256", 0.0089), ("rlwe512", 0.025)])
def test_theory_gives_the_stated_rates(name, stated):
    assert failure_rate(SETS[name], SETS[name].sigma) == pytest.approx(stated, rel=0.025)


@pytest.mark.parametrize("name", SETS)
def test_messages_fail_as_often_as_theory_says(name):
    assert agrees_with_theory(SETS[name], count_failures(f"wattle_{name}"))


def test_three_percent_less_noise_would_be_noticed():
    model = SETS["rlwe256"]
    narrow = replace(model, width="10.97")
    planted = f"""
        #include "wattle/core/ntt.h"
        #include "wattle/rlwe/rlwe_set.h"
        static const wattle_rlwe_cdt cdt = {{{{{", ".join(f"{entry}u" for entry in narrow.thresholds)}}}}};
        const wattle_rlwe_set too_narrow = {{
            WATTLE_PKE_SIZES(WATTLE_RLWE256), 256, 7681, 52, wattle_ntt7681_forward, wattle_ntt7681_inverse,
            wattle_rlwe7681_unpack, wattle_rlwe7681_pack, wattle_rlwe7681_multiply_add,
            wattle_rlwe7681_transform_noise, wattle_rlwe7681_encrypt_chunk, wattle_rlwe7681_decrypt_chunk,
            wattle_rlwe_uniform_by_quota, wattle_rlwe_noise_by_cdt, &cdt,
        }};
    """
    failures = count_failures("too_narrow", planted)
    assert agrees_with_theory(narrow, failures)
    assert not agrees_with_theory(model, failures)
