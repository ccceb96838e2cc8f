"""The small build's transform in parts, against the model."""

from random import Random

import pytest

import lab
from models import mlkem as model
from models.mlkem import N, Q
from schemes.harness import SMALL_CHIPS

BIAS = 3


@pytest.mark.parametrize("target", ["asan-small", *SMALL_CHIPS])
def test_the_eight_parts_are_the_transform_and_each_takes_one_time(target):
    m, random = lab.machine(target, ["wattle_mlkem_transform_part"]), Random(5)
    polynomials = [[x] * N for x in (-3, 0, 3)] + [random.choices((-3, 3), k=N) for _ in range(8)]
    polynomials += [random.choices(range(-3, 4), k=N) for _ in range(8)]
    paths = set()
    for a in polynomials:
        parts = b""
        for index in range(8):
            with m.scope():
                part, nibbles = m.buffer(64), m.buffer(model.encode([x + BIAS for x in a], 4), odd=True)
                result = m.call("wattle_mlkem_transform_part", part, nibbles, index)
                paths.add((index, result.cycles, result.trace))
                parts += part.read()[:48]
        assert parts == model.encode([x % Q for x in model.ntt(a)], 12)
    assert len(paths) == 8
