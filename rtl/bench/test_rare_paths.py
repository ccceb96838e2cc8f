"""The salt retry and the two shortfalls, on a core whose test parameters make them common."""

import random

import pytest

from lab.studies.ntru_fpga import core_shortfalls
from rtl import model, vectors
from rtl.design import DEGREES

from . import words
from .forge import Forge

# Each limit stops about one salt in five. The shape differs from both named configurations.
STRAINED = {
    "ees1087ep1": {"Lanes": 120, "HashCores": 1, "Candidates": 148, "MaskBytes": 232, "MinCount": 340},
    "ees1499ep1": {"Lanes": 24, "HashCores": 3, "Candidates": 186, "MaskBytes": 319, "MinCount": 473},
}


@pytest.mark.parametrize("set_name", STRAINED)
def test_encryption_retries_and_decryption_fails_exactly_at_the_limits(set_name):
    limits = STRAINED[set_name]
    case = vectors.longest(set_name)
    forge = Forge(set_name, case.public_key)
    chance = random.Random(2)
    wanted = {(name, margin) for name in ("Candidates", "MaskBytes", "MinCount") for margin in (0, -1)}
    timings, rejected = set(), []
    with model.Model(model.build({"N": forge.p.n, **limits}), set_name) as core:
        core.load(case.public_key, case.private_key)
        for number in range(1000):
            salt = chance.randbytes(forge.p.salt_len)
            honest = forge.encrypt(case.message, salt)
            margins = {
                "Candidates": limits["Candidates"] - honest.candidates,
                "MaskBytes": limits["MaskBytes"] - honest.mask_bytes,
                "MinCount": honest.least_count - limits["MinCount"],
            }
            missed = [name for name in margins if margins[name] < 0]
            wanted -= {(name, margins[name]) for name in margins if missed in ([], [name])}

            outcome = core.complete(words.decrypt(honest.ciphertext))
            timings.add((outcome.cycles, outcome.timing))
            if missed:
                assert outcome.reply == [words.FAILURE]
                rejected.append(salt)
                continue
            assert core.driver.decrypt(honest.ciphertext).result(outcome.reply) == case.message
            assert core.encrypt(case.message, *rejected, salt) == honest.ciphertext
            rejected = []
            if not wanted and number >= 50:
                break
    assert len(timings) == 1
    assert not wanted, "each limit must be met exactly, and missed by one"


@pytest.mark.parametrize("n", DEGREES.values())
def test_the_real_limits_are_missed_with_probability_below_2_to_the_minus_64(n):
    assert 0 < sum(core_shortfalls(n)) < 2**-64
