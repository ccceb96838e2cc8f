"""What ML-KEM's vectors and the tests of all schemes do not reach."""

import hashlib
from dataclasses import replace
from itertools import pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from families import ERR_KEY, ERR_SIZE, Case, prepared
from families.mlkem import FAMILY, SETS, modelled_case
from lab.scheme import DECRYPT_STREAM, OK, operations_of
from models import mlkem as model
from models.mlkem import Model, N, Q
from schemes.harness import CHIPS, SMALL_CHIPS, Build, check_case, is_blank, observe, rig_for

TARGETS = ["asan", "host-portable", *CHIPS]
OPERATIONS = operations_of("mlkem768")


@pytest.mark.parametrize("name", SETS)
def test_the_model_gives_the_vectors(name):
    case = FAMILY.good_case(name, "keygen")
    assert modelled_case(name, case.keygen_random, case.random) == replace(case, label="")
    for case in FAMILY.cases(name, "decrypt"):
        assert case.error or Model(name).decaps(case.private_key, case.ciphertext) == case.secret


@settings(max_examples=25)
@given(st.sampled_from(SETS), st.binary(min_size=96, max_size=96), st.integers(0, 8 * 768 - 1))
def test_fresh_keys_and_damaged_ciphertexts_agree_with_the_model(name, data, bit):
    case = modelled_case(name, data[:64], data[64:])
    damaged = bytearray(case.ciphertext)
    damaged[bit // 8] ^= 1 << bit % 8
    rejection = hashlib.shake_256(data[32:64] + damaged).digest(32)
    rejected = replace(case, ciphertext=bytes(damaged), secret=rejection)
    for target in ("asan", "host-portable", "asan-small"):
        rig = rig_for(FAMILY, target)
        for good, bad in ((case, rejected), (prepared(case), prepared(rejected))):
            for operation in operations_of(good.set):
                check_case(rig, operation, good)
            for operation in ("decrypt", DECRYPT_STREAM):
                check_case(rig, operation, bad)


def thinned_shake128(seed):
    """The stream of substitute_xof.c."""
    stream = b"".join(b"\xff" * 3 if t[0] % 2 else t for t in model.split(model.shake128(seed), 3))
    assert sum(x < Q for x in model.decode(stream[: 4 * 168], 12)) < N, "four blocks would do"
    return stream


@pytest.mark.parametrize("target", [*TARGETS, "asan-small"])
def test_a_substitute_stream_reaches_the_fifth_block_in_every_entry(target):
    build = Build(target, ("-Wl,--wrap=wattle_mlkem_multiply",), ("tests/mlkem/substitute_xof.c",))
    case = modelled_case("mlkem768", bytes(range(64)), bytes(32), thinned_shake128)
    for operation in OPERATIONS:
        check_case(rig_for(FAMILY, build), operation, case)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", SETS)
def test_a_seed_expands_to_the_key_of_the_vectors(target, name):
    rig = rig_for(FAMILY, Build(target, extra_roots=("wattle_mlkem_keygen_from_seed",)))
    m, sizes, case = rig.machine, rig.sizes[name], FAMILY.good_case(name, "keygen")
    for short in ("pk", "sk", "work", None):
        with m.scope():
            pk, sk, work = (
                m.buffer(size - (each == short))
                for each, size in (
                    ("pk", sizes.public_key),
                    ("sk", sizes.private_key),
                    ("work", sizes.keygen),
                )
            )
            arguments = f"wattle_{name}", pk, len(pk), sk, len(sk), case.keygen_random, work, len(work)
            assert m.call("wattle_mlkem_keygen_from_seed", *arguments).value == (ERR_SIZE if short else OK)
            assert is_blank(work.read())
            keys = pk.read() + sk.read()
            assert is_blank(keys) if short else keys == case.public_key + case.private_key


def test_the_shipped_build_on_a_processor_without_avx2():
    rig = rig_for(FAMILY, Build("asan", extra_roots=("wattle_cpu_probe",)))
    rig.machine.call("wattle_cpu_probe", 0)
    try:
        for name, operation in product(SETS, OPERATIONS):
            check_case(rig, operation, FAMILY.good_case(name, operation))
    finally:
        rig.machine.call("wattle_cpu_probe", -1)


def unreduced(data):
    """The same polynomials, with q added to every field that has room for it."""
    return model.encode([x + Q if x + Q < 4096 else x for x in model.decode(data, 12)], 12)


@pytest.mark.parametrize("target", [*TARGETS, "cortex-m4"])
def test_decapsulation_reduces_the_fields_of_a_private_key_as_the_standard_does(target):
    name, size = "mlkem1024", 4 * 384
    case, rig = FAMILY.good_case(name, "keygen"), rig_for(FAMILY, target)
    pk = unreduced(case.public_key[:size]) + case.public_key[size:]
    sk = unreduced(case.private_key[:size]) + pk + hashlib.sha3_256(pk).digest() + case.private_key[-32:]
    ciphertext, secret = Model(name).encaps(pk, case.random)
    check_case(rig, "decrypt", Case(name, private_key=sk, ciphertext=ciphertext, secret=secret))
    check_case(rig, "encrypt", Case(name, public_key=pk, random=case.random, error=ERR_KEY))


@pytest.mark.parametrize("target", [*TARGETS, *SMALL_CHIPS, "cortex-m4"])
def test_the_largest_fields_overflow_nothing(target):
    name = "mlkem1024"
    rig, reference = rig_for(FAMILY, target), Model(name)
    pk = model.encode([Q - 1] * 4 * N, 12) + bytes(32)
    ciphertext, secret = reference.encaps(pk, bytes(32))
    check_case(
        rig, "encrypt", Case(name, public_key=pk, random=bytes(32), ciphertext=ciphertext, secret=secret)
    )
    sk, ciphertext = b"\xff" * 4 * 384 + pk + hashlib.sha3_256(pk).digest() + bytes(32), b"\xff" * 1568
    secret = reference.decaps(sk, ciphertext)
    check_case(rig, "decrypt", Case(name, private_key=sk, ciphertext=ciphertext, secret=secret))


@pytest.mark.parametrize("operation", ["encrypt", "stream"])
def test_the_modulus_check_sees_both_ends_of_every_piece(operation):
    rig, case = rig_for(FAMILY, "asan"), FAMILY.good_case("mlkem768", operation)
    fields = model.decode(case.public_key[:-32], 12)
    for place in (start + offset for start in range(0, len(fields), 128) for offset in (0, 127)):
        pk = model.encode([*fields[:place], Q, *fields[place + 1 :]], 12) + case.public_key[-32:]
        check_case(rig, operation, replace(case, public_key=pk, error=ERR_KEY))


@pytest.mark.parametrize("target", ["asan", "asan-small"])
def test_streamed_decapsulation_compares_both_ends_of_every_piece(target):
    rig, case = rig_for(FAMILY, target), FAMILY.good_case("mlkem768", "keygen")
    for place in (row + offset for row in range(0, 960, 320) for offset in (0, 191, 192, 319, 320, 447)):
        ciphertext = bytearray(case.ciphertext)
        ciphertext[place] ^= 1  # too little to change the message, so only the comparison can notice
        secret = hashlib.shake_256(case.private_key[-32:] + ciphertext).digest(32)
        check_case(rig, DECRYPT_STREAM, replace(case, ciphertext=bytes(ciphertext), secret=secret))


def test_each_kept_entry_makes_a_stream_faster_and_heartbeats_stay_frequent():
    rig, cycles = rig_for(FAMILY, "atmega1284"), []
    for name in ("mlkem512", "mlkem768"):
        case = FAMILY.good_case(name, "stream")
        for kept in range(model.SHAPES[name][0]):
            with rig.machine.scope():
                call = rig.call("stream", case, resize={"work": 384 * kept})
                cycles.append(call.run().cycles)
                sink = call.callbacks["sink"]
                assert sink.data == case.ciphertext
                assert max(b - a for a, b in pairwise([0, *sink.times, cycles[-1]])) < 300_000
                assert max(length for _, length in call.callbacks["source"].calls) <= 192
                assert kept == 0 or cycles[-1] < cycles[-2]


# Key generation's one seed gives the matrix and the noise. This holds the first still, and varies the second.
FIXED_MATRIX = """
#include <string.h>
#include "wattle/mlkem/mlkem_pke.h"
void __real_wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t, uint8_t *s);
void __wrap_wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t, uint8_t *s);
void __wrap_wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t, uint8_t *s)
{
    memset(t + wattle_mlkem_vector_bytes(w), 0, MLKEM_SEED_BYTES);
    __real_wattle_mlkem_pke_keygen(w, t, s);
}
"""


@pytest.mark.parametrize("target", [*CHIPS, "cortex-m4"])
@pytest.mark.parametrize("name", ["mlkem512", "mlkem768"])
def test_key_generation_takes_one_path_for_all_secrets_under_one_matrix(target, name):
    build = Build(target, ("-Wl,--wrap=wattle_mlkem_pke_keygen",), (lab.c_source(FIXED_MATRIX),))
    cases = [Case(name, keygen_random=Random(seed).randbytes(64)) for seed in range(3)]
    first, *others = (observe(rig_for(FAMILY, build), "keygen", case)[2] for case in cases)
    assert others == [first] * 2
    unwrapped = {observe(rig_for(FAMILY, target), "keygen", case)[1].cycles for case in cases}
    assert len(unwrapped) > 1


@pytest.mark.parametrize("build", [Build("atmega1284", lab.PORTABLE_FLAGS), Build("avr-nomul")], ids=str)
def test_the_portable_c_takes_one_path_on_avr_too(build):
    """mlkem512's decapsulation has both samplers, and every kind of product."""
    rig, case = rig_for(FAMILY, build), FAMILY.good_case("mlkem512", "decrypt")
    first, second = (
        observe(rig, "decrypt", each, path=True)[1]
        for each in (case, FAMILY.vary("decrypt", case, Random(0)))
    )
    assert first.trace == second.trace, rig.machine.divergence(first, second)
