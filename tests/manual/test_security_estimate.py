"""The Core-SVP bits that users see follow from the formula in docs/reference/sets.md."""

from math import e, log, pi, sqrt

import pytest

from models.ntru import SETS
from wattle import _sets

SNTRUP = {
    653: (4621, 288),
    761: (4591, 286),
    857: (5167, 322),
    953: (6343, 396),
    1013: (7177, 448),
    1277: (7879, 492),
}
RLWE = {256: (7681, 11.31), 512: (12289, 12.18)}


def lattice(entry):
    """n, q, the secret's and the error's standard deviations, and the most samples."""
    n = entry.degree
    if entry.family == "ntru":
        p = SETS[entry.name]
        weight = 2 * p.d[-1] + (4 * p.d[0] * p.d[1] if len(p.d) == 3 else 0)
        return n, 2048, sqrt(weight / n), sqrt((2 * p.dg + 1) / n), n
    if entry.family == "sntrup":
        q, weight = SNTRUP[n]
        return n, q, sqrt(weight / n), sqrt(2 / 3), n
    if entry.family == "rlwe":
        q, s = RLWE[n]
        return n, q, s / sqrt(2 * pi), s / sqrt(2 * pi), 2 * n
    n = 768 if entry.family == "xwing" else int(entry.name.removeprefix("mlkem"))
    deviation = sqrt(1.5 if n == 512 else 1)
    return n, 3329, deviation, deviation, n + 256


def breaks(b, n, q, secret, error, samples):
    log_delta = log((pi * b) ** (1 / b) * b / (2 * pi * e)) / (2 * b - 2)
    return any(
        log(error * sqrt(b)) <= (2 * b - d) * log_delta + ((d - n - 1) * log(q) + n * log(error / secret)) / d
        for d in range(n + 2, n + samples + 2)
    )


@pytest.mark.parametrize("entry", _sets.ALL, ids=lambda entry: entry.name)
def test_the_stated_bits_are_the_estimate(entry):
    too_small, enough = 50, 2000
    while enough - too_small > 1:
        b = (too_small + enough) // 2
        too_small, enough = (too_small, b) if breaks(b, *lattice(entry)) else (b, enough)
    assert entry.core_svp_bits == pytest.approx(0.292 * enough, abs=1)
