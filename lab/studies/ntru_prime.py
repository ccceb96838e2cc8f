"""Karatsuba's method, reduction by tables, product form and the time of `% 3`, from the NTRU Prime paper."""

import hashlib
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import lab
from lab.scheme import OK, Call, Case, roots_for, sizes_from_macros
from lab.sntrup_ring import Ring

from . import Study, require_equal

PAPER = "Cheng et al., *A Lightweight Implementation of NTRU Prime for the Post-quantum Internet of Things*"

SET, P, Q, W = "sntrup653", 653, 4621, 288
PRODUCT_FORM = (9, 8, 4)
SAMPLES = 1000
REDUCTIONS = {
    "Three tables, 640 bytes": "study_reduce_by_tables",
    "Barrett's method, with MUL": "study_reduce_by_mul",
    "`% 4621`": "study_reduce_by_operator",
}
PAPERS_HISTOGRAM = [3, 45, 312, 1323, 3825, 7956, 12243, 14121, 12244, 7956, 3825, 1323, 312, 45, 3]

REMAINDERS = """
#include <stdint.h>
void study_remainders(int (*report)(uint16_t));
void study_remainders(int (*report)(uint16_t))
{
    volatile uint16_t x = 0;
    do {
        report(x % 3);
    } while (++x != 0);
}
"""

Terms = list[tuple[int, int]]  # positions and signs


def _small_bytes(small: Sequence[int]) -> bytes:
    return sum((each + 1) << 2 * i for i, each in enumerate(small)).to_bytes((P + 3) // 4, "little")


def _coefficients(data: bytes) -> list[int]:
    return [(data[i // 4] >> 2 * (i % 4) & 3) - 1 for i in range(P)]


def _encode(ring: Ring, poly: Sequence[int]) -> bytes:
    out, values = ring.machine.buffer(994), ring.machine.array("u16", [(each + Q // 2) % Q for each in poly])
    ring.machine.call("wattle_sntrup_encode", ring.codes["key"], out, values)
    return out.read()


def _by_depth(
    m: lab.Machine, modulus: int, a: Sequence[int], b: Sequence[int], expected: Sequence[int]
) -> list[int]:
    ctype, base = ("u8", 4) if modulus == 3 else ("u16", 1)
    cycles = []
    for depth in range(8):
        n = P + -P % (base << depth)
        with m.scope():
            x, y = (m.array(ctype, [each % modulus for each in poly] + [0] * (n - P)) for poly in (a, b))
            product, scratch = m.buffer(2 * len(x)), m.buffer(2 * len(x))
            result = m.call("study_karatsuba", lab.u8(modulus == 3), product, x, y, n, lab.u8(depth), scratch)
            require_equal(product.ints(ctype)[:P], [each % modulus for each in expected], f"depth {depth}")
        cycles.append(result.cycles)
    return cycles


def _karatsuba(m: lab.Machine, generator: random.Random) -> Study:
    large = [generator.randrange(Q) for _ in range(P)]
    small, short = generator.choices((-1, 0, 1), k=P), generator.choices((-1, 1), k=W) + [0] * (P - W)
    generator.shuffle(short)
    with m.scope():
        ring = Ring(m, SET)
        source, product = ring.source(_encode(ring, large)), m.buffer(_small_bytes(small))
        result = ring.multiply("key", source, _small_bytes(short), profile=True)
        expected = [each - Q // 2 for each in ring.values()]
        ours = result.cycles - result.profile["wattle_sntrup_decode"][2]
        ours3 = ring.run("multiply3", product, _small_bytes(short)).cycles
        expected3 = _coefficients(product.read())
    by_q, by_3 = _by_depth(m, Q, large, short, expected), _by_depth(m, 3, small, short, expected3)
    return Study(
        "Karatsuba's method by depth",
        "Cycles of sntrup653's products on a simulated ATmega1284, from decoded operands. Below the "
        "recursion, which is C, assembly does product scanning modulo q and the hybrid method with d = 4 "
        "modulo 3. The paper finds depths 5 and 4 best, at 5,604,929 and 1,277,675.",
        ["Depth", "R/q x Short", "R/3 x R/3"],
        [*([depth, by_q[depth], by_3[depth]] for depth in range(8)), ["Wattle's combs", ours, ours3]],
        f"The best depths here are {by_q.index(min(by_q))} and {by_3.index(min(by_3))}, and take "
        f"{min(by_q) / ours:.1f} and {min(by_3) / ours3:.1f} times the cycles of the combs. Karatsuba's "
        "sums make the short operand large, so that every term costs four MULs; a comb keeps it ternary, "
        "and only adds.",
    )


def _reduction(m: lab.Machine, generator: random.Random) -> Study:
    multiples = [Q * generator.randrange(1, 2**29 // Q) for _ in range(200)]
    inputs = [0, 2**16 - 1, 2**29 - 1, *multiples, *(each - 1 for each in multiples)]
    spans = {}
    for label, function in REDUCTIONS.items():
        results = [m.call(function, lab.u32(each), returns="u16") for each in inputs]
        require_equal([result.value for result in results], [each % Q for each in inputs], function)
        spans[label] = min(result.cycles for result in results), max(result.cycles for result in results)
    tables, barrett, operator = spans.values()
    return Study(
        "Reduction modulo q",
        f"Cycles of one call in C, over {len(inputs)} inputs of up to 29 bits, on a simulated ATmega1284.",
        ["Method", "Fewest", "Most"],
        [[label, *span] for label, span in spans.items()],
        f"The paper's tables take {tables[1] / barrett[1]:.2f} times the cycles of Barrett's method, and "
        f"each q needs its own. The operator varies by {operator[1] - operator[0]} cycles. Wattle's comb "
        "keeps its sums in 16 bits, and so needs none of the three.",
    )


def _factors(generator: random.Random) -> list[Terms]:
    return [
        [(at, 1 if i < d else -1) for i, at in enumerate(generator.sample(range(P), 2 * d))]
        for d in PRODUCT_FORM
    ]


def _expand(factors: Sequence[Terms]) -> list[int]:
    """f1 * f2 + f3 modulo x^p - x - 1."""
    f = [0] * P
    for at, sign in [(i + j, s * t) for i, s in factors[0] for j, t in factors[1]] + factors[2]:
        for place in [at] if at < P else [at - P, at - P + 1]:
            f[place] += sign
    return f


def _weights(generator: random.Random) -> Study:
    polys = [_expand(_factors(generator)) for _ in range(SAMPLES)]
    weights, sums = [P - f.count(0) for f in polys], [sum(map(abs, f)) for f in polys]
    columns = {
        "Non-zero coefficients": weights,
        "Sum of their magnitudes": sums,
        "Largest magnitude": [max(map(abs, f)) for f in polys],
    }
    return Study(
        "The weight of a product-form f",
        f"{SAMPLES:,} polynomials f1 * f2 + f3 with {PRODUCT_FORM} terms of each sign, at uniform "
        f"positions. The scheme wants exactly {W} coefficients of magnitude 1; the paper saw weights from "
        "280 to 300.",
        ["", "Least", "Median", "Most"],
        [[label, min(found), statistics.median_low(found), max(found)] for label, found in columns.items()],
        f"{sum(280 <= each <= 300 for each in weights) / SAMPLES:.0%} of the weights lie in the paper's "
        f"range, and {sum(max(map(abs, f)) == 1 for f in polys)} of the polynomials are ternary. The proof "
        f"that decryption never fails needs the magnitudes to sum to at most {W}, which "
        f"{sum(each > W for each in sums) / SAMPLES:.1%} of them exceed.",
    )


def _divide(g: Sequence[int], f: Sequence[int]) -> list[int]:
    """g / f modulo q, by Euclid's algorithm; the library inverts only ternary polynomials."""
    r, s = [Q - 1, Q - 1, *[0] * (P - 2), 1], [0] * P
    u, t = [each % Q for each in f], list(g)
    while True:
        while not u[-1]:
            u.pop()
        if len(u) == 1:
            return [each * pow(u[0], -1, Q) % Q for each in t]
        multiples = [t]  # x^k * t
        while len(multiples) <= len(r) - len(u):
            *low, top = multiples[-1]
            multiples.append([top, low[0] + top, *low[1:]])
        while len(r) >= len(u):
            shift, k = len(r) - len(u), r[-1] * pow(u[-1], -1, Q)
            r[shift:] = [(x - k * y) % Q for x, y in zip(r[shift:-1], u[:-1], strict=True)]
            s = [(x - k * y) % Q for x, y in zip(s, multiples[shift], strict=True)]
        r, s, u, t = u, t, r, s


def _product_form_key(m: lab.Machine, generator: random.Random, factors: Sequence[Terms]) -> Case:
    """The private key's f is zero, as the study keeps the factors apart."""
    with m.scope():
        ring, inverse = Ring(m, SET), m.buffer((P + 3) // 4)
        g = [0] * P
        while not ring.run("invert3", inverse, _small_bytes(g), returns="u8").value:
            g = generator.choices((-1, 0, 1), k=P)
        pk = _encode(ring, _divide(g, [3 * each for each in _expand(factors)]))
        sk = _small_bytes([0] * P) + inverse.read() + pk + generator.randbytes(len(inverse))
    digest = hashlib.sha512(b"\4" + pk).digest()[:32]
    return Case(SET, public_key=pk, private_key=sk + digest, random=generator.randbytes(4 * P))


def _decapsulation(m: lab.Machine, generator: random.Random) -> Study:
    host = lab.machine("host", [*roots_for([SET]), *Ring.roots([SET], ["encode", "invert3"])])
    sizes, host_sizes = (sizes_from_macros(each, [SET])[SET] for each in (m, host))
    factors = _factors(generator)
    encapsulation = Call(host, host_sizes, "encrypt", _product_form_key(host, generator, factors))
    require_equal(encapsulation.run().value, OK, "encapsulation")
    case = encapsulation.completed()

    positions = m.array("u16", [at for factor in factors for at, _ in factor])
    runs = []
    for address in (0, positions.address):  # the library's time does not depend on its key being right
        m.write(m.symbol("study_product_form"), m.encode("ptr", [address]))
        with m.scope():
            call = Call(m, sizes, "decrypt", case, resize={"work": 400})
            runs.append(call.run(profile=True))
            secret = call.produced()["secret"]
    require_equal(secret, case.secret, "the product-form secret")
    dense, sparse = (result.cycles for result in runs)
    product = runs[0].profile["wattle_sntrup_multiply"][2] // 2
    return Study(
        "Decapsulation with a product-form f",
        "Cycles on a simulated ATmega1284, with c * f done as three sparse products and all else by the "
        "library. The paper gives 740,980 for the product without decoding, and 10,754,219 against "
        "15,602,748 in all.",
        ["f", "Decoding c, and c * f", "Decapsulation"],
        [
            ["Short, as the scheme has it", product, dense],
            ["Product form", product - (dense - sparse), sparse],
        ],
        f"Product form saves {1 - sparse / dense:.0%} here, against the paper's 31%, as the product that it "
        "replaces is cheaper. That does not pay for a key distribution that nobody has analysed.",
    )


def _remainders() -> Study:
    m = lab.machine("avr-nomul", ["study_remainders"], extra_sources=[lab.c_source(REMAINDERS)])
    seen: list[tuple[int, int]] = []
    m.call("study_remainders", m.callback(lambda remainder: seen.append((m.cycles, remainder))))
    require_equal([remainder for _, remainder in seen], [x % 3 for x in range(65536)], "% 3")
    costs = [later - earlier for (earlier, _), (later, _) in pairwise(seen)]
    costs.insert(0, costs[0])  # 0 has no predecessor, and divides as 1 does
    least = min(costs)
    counts = Counter(cost - least for cost in costs)
    ones = all(cost - least == (x // 3).bit_count() for x, cost in enumerate(costs))
    differing = sum(counts[extra] != count for extra, count in enumerate(PAPERS_HISTOGRAM))
    return Study(
        "The time of `x % 3`",
        "All 65,536 inputs, compiled by avr-gcc for a simulated core without MUL, as the ATtiny's is. The "
        "paper's fastest case takes 193 cycles.",
        ["Cycles beyond the fewest", "Inputs", "In the paper"],
        [[extra, counts[extra], dict(enumerate(PAPERS_HISTOGRAM)).get(extra, 0)] for extra in sorted(counts)],
        f"{len(counts) - differing} of the {len(counts)} counts are the paper's. The extra cycles "
        f"{'are' if ones else 'are not'} the number of ones in x / 3. Wattle never divides a secret, and "
        "its audit refuses object code that calls a division.",
    )


def run() -> list[Study]:
    steps = ["encode", "multiply", "multiply3", "decaps"]
    m = lab.machine(
        "atmega1284",
        [*Ring.roots([SET], steps), *REDUCTIONS.values(), "study_karatsuba", "study_product_form"],
        flags=["-Wl,--wrap=wattle_sntrup_multiply"],
        extra_sources=[Path(__file__).with_name(name) for name in ("ntru_prime.c", "ntru_prime_kernels.S")],
    )
    generator = random.Random(P)
    m.write(m.symbol("study_product_form"), m.encode("ptr", [0]))
    return [
        _karatsuba(m, generator),
        _reduction(m, generator),
        _weights(generator),
        _decapsulation(m, generator),
        _remainders(),
    ]
