"""What the vectors cannot show: fresh keys and every length, the hash budgets, and paths too rare to meet."""

import hashlib
import random
from dataclasses import replace
from itertools import pairwise, product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from families.ntru import FAMILY
from lab.scheme import ERR_DECRYPT, ERR_RNG, OK, Call, Case, roots_for, sizes_from_macros
from models import ntru as model

HEADER = ["wattle/ntru/ntru_call.h"]
BUDGETS = ("index_calls", "mask_calls", "g_calls")


@pytest.fixture(scope="module", params=["host", "host-indexing"])
def m(request):
    machine = lab.machine(request.param, roots_for(list(model.SETS)))
    machine.sizes = sizes_from_macros(machine, list(model.SETS))
    return machine


def run(m, operation, case, **budgets):
    """The result code and the completed case, on a copy of the set with these budgets."""
    with m.scope():
        call = Call(m, m.sizes[case.set], operation, case)
        if budgets:
            call.arguments["set"] = copy = m.buffer(set_bytes(m, case.set))
            for member, value in budgets.items():
                m.write(copy.address + offset_of(m, member), bytes([value]))
        code = call.run().value
        return code, call.completed() if code == OK else None


def offset_of(m, member):
    return m.constant(f"offsetof(wattle_ntru_set, {member})", include=HEADER)


def set_bytes(m, name):
    return m.read(m.symbol(f"wattle_{name}"), m.constant("sizeof(wattle_ntru_set)", include=HEADER))


def chunks(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


@pytest.mark.parametrize("name", model.SETS)
@settings(max_examples=3)
@given(seed=st.binary(min_size=8, max_size=8), data=st.data())
def test_fresh_keys_and_messages_agree_with_the_model(m, name, seed, data):
    p = model.SETS[name]
    message = data.draw(st.binary(max_size=p.max_len))
    seeds, salts = chunks(hashlib.shake_256(seed).digest(1024), 512)
    _, keys = run(m, "keygen", Case(name, keygen_random=seeds, random=salts, message=message))
    assert model.is_key_pair(p, keys.public_key, *chunks(seeds, 2 * p.trunc_len)[:2])
    _, sent = run(m, "encrypt", keys)
    tries = (model.encrypt(p, keys.public_key, message, salt) for salt in chunks(salts, p.salt_len))
    assert sent.ciphertext == next(filter(None, tries)) == run(m, "stream", keys)[1].ciphertext
    assert run(m, "decrypt", replace(sent, message=None))[1].message == message


@pytest.mark.parametrize("name", ["ees443ep1", "ees761ep1", "ees1499ep1"])
def test_every_message_length_comes_back(m, name):
    """Decryption hashes a seed of secret length, which crosses each block boundary here."""
    generator = random.Random(name)
    for length in range(model.SETS[name].max_len + 1):
        message = generator.randbytes(length)
        case = replace(FAMILY.good_case(name, "encrypt"), message=message, random=generator.randbytes(512))
        _, sent = run(m, "encrypt", case)
        assert run(m, "decrypt", replace(sent, message=None))[1].message == message


@pytest.mark.parametrize("name", ["ees443ep1", "ees401ep1", "ees1499ep1"])
def test_a_change_that_leaves_the_message_and_its_mask_alone_is_refused(m, name):
    """Adding 12 to a coefficient changes nothing modulo 3 or 4, so only the last comparison can see it."""
    good, n = FAMILY.good_case(name, "decrypt"), model.SETS[name].n
    for at, by in product([0, 1, n // 2, n - 2, n - 1], [12, -12]):
        e = model.unpack(11, n, good.ciphertext)
        e[at] = (e[at] + by) % model.Q
        assert run(m, "decrypt", replace(good, ciphertext=model.pack(11, e)))[0] == ERR_DECRYPT


def odds_of_too_few_indices(p, factors, candidates):
    advance = [p.limit / 2**p.c * (p.n - held) / p.n for size in factors for held in range(size)]
    odds = [1.0] + [0.0] * (len(advance) - 1)
    for _ in range(candidates):
        moved = [x * a for x, a in zip(odds, advance, strict=True)]
        odds = [x - out + into for x, out, into in zip(odds, moved, [0.0, *moved], strict=False)]
    return sum(odds)


@pytest.mark.parametrize("name", model.SETS)
def test_each_budget_is_the_least_that_falls_short_under_once_in_2_to_the_64(name):
    m, p = lab.machine("host", roots_for(list(model.SETS))), model.SETS[name]
    size = hashlib.new(p.hash).digest_size

    def indices(factors):
        return lambda calls: odds_of_too_few_indices(p, factors, 8 * size * calls // p.c)

    def mask(calls):
        total = size * calls
        return sum(comb(total, k) * 243**k * 13 ** (total - k) for k in range((p.n + 4) // 5)) / 256**total

    shortfalls = indices([2 * d for d in p.d]), mask, indices([2 * p.dg + 1])
    for member, odds in zip(BUDGETS, shortfalls, strict=True):
        calls = set_bytes(m, name)[offset_of(m, member)]
        assert odds(calls) < 2**-64 < odds(calls - 1), member


@pytest.mark.parametrize("budget", [{"index_calls": 1}, {"mask_calls": 2}])
def test_a_shortfall_is_a_retry_or_a_refusal(m, budget):
    case = replace(FAMILY.good_case("ees443ep1", "encrypt"), random=random.Random(1).randbytes(4096))
    assert run(m, "encrypt", case, **budget)[0] == ERR_RNG
    assert run(m, "decrypt", case, **budget)[0] == ERR_DECRYPT


def test_a_salt_whose_hashes_fall_short_is_replaced(m):
    """Three hashes hold a mask of ees443ep1 most of the time, so both outcomes occur."""
    p, good = model.SETS["ees443ep1"], FAMILY.good_case("ees443ep1", "encrypt")
    used = set()
    for seed in range(40):
        salts = random.Random(seed).randbytes(256)
        _, sent = run(m, "encrypt", replace(good, random=salts), mask_calls=3)
        tries = (model.encrypt(p, good.public_key, good.message, salt) for salt in chunks(salts, 32))
        used.add(next(i for i, ciphertext in enumerate(tries) if ciphertext == sent.ciphertext))
    assert {0, 1} <= used


def test_a_seed_whose_hashes_fall_short_is_replaced(m):
    p, used = model.SETS["ees443ep1"], set()
    for seed in range(12):
        stream = random.Random(seed).randbytes(2048)
        _, keys = run(m, "keygen", Case("ees443ep1", keygen_random=stream), g_calls=20)
        seed_f, *seeds = chunks(stream, 32)
        used.add(next(i for i, g in enumerate(seeds) if model.is_key_pair(p, keys.public_key, seed_f, g)))
    assert 0 in used
    assert len(used) > 1


def test_a_stuck_generator_is_an_error_and_not_a_hang(m):
    retried = next(case for case in FAMILY.cases("ees449ep1", "encrypt") if len(case.random) > 16)
    assert run(m, "encrypt", replace(retried, random=retried.random[:16] * 100))[0] == ERR_RNG


@pytest.mark.parametrize("room", ["stream", "encrypt"])
def test_heartbeats_stay_close_in_either_workspace_of_the_largest_set(room):
    name = "ees1499ep1"
    m = lab.machine("atmega1284", roots_for([name], ["stream"]))
    sizes = sizes_from_macros(m, [name])[name]
    call = Call(m, sizes._replace(stream=getattr(sizes, room)), "stream", FAMILY.good_case(name, "stream"))
    assert call.run().value == OK
    assert max(b - a for a, b in pairwise([0, *call.callbacks["sink"].times])) < 300_000
