"""Ring-LWE as docs/how-it-works/rlwe.md defines it: slowly, with schoolbook products and none of the
library's tables.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, islice
from operator import mul

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

FOR_KEYGEN, FOR_ENCRYPTION = 0, 1
COLUMNS = 109


def coins(seed: bytes, purpose: int) -> Iterator[int]:
    """The bytes of ChaCha20, from block 0."""
    stream = Cipher(algorithms.ChaCha20(seed, bytes(4) + bytes([purpose]) + bytes(11)), None).encryptor()
    while True:
        yield from stream.update(bytes(64))


def halves(stream: Iterator[int], count: int) -> list[int]:
    return [int.from_bytes(bytes(islice(stream, 2)), "little") for _ in range(count)]


@cache
def gaussian(width: str, rows: int) -> list[Fraction]:
    """The probabilities of the magnitudes 0 to rows - 1, to 60 digits, if no others occur."""
    with localcontext() as context:
        context.prec = 70
        pi = sum(  # Bailey, Borwein and Plouffe's series
            sum(Decimal(a) / (8 * k + b) for a, b in ((4, 1), (-2, 4), (-1, 5), (-1, 6))) / 16**k
            for k in range(60)
        )
        weights = [Fraction((-pi * m * m / Decimal(width) ** 2).exp()) * min(m + 1, 2) for m in range(rows)]
    total = sum(weights)
    return [weight / total for weight in weights]


@dataclass(frozen=True)
class Set:
    n: int
    q: int
    root: int
    width: str
    vartime: bool

    @property
    def bits(self) -> int:
        return self.q.bit_length()

    @property
    def sigma(self) -> float:
        return float(self.width) / math.sqrt(2 * math.pi)

    @property
    def magnitudes(self) -> list[Fraction]:
        return gaussian(self.width, int(12 * self.sigma) + 1)

    @cached_property
    def thresholds(self) -> list[int]:
        return [round(total * 2**31) for total in accumulate(self.magnitudes[:31])]

    @cached_property
    def matrix(self) -> list[int]:
        rows = [int(probability * 2**COLUMNS) for probability in self.magnitudes[1:]]
        return [2**COLUMNS - sum(rows), *rows]

    @cached_property
    def tying_halves(self) -> set[int]:
        return {threshold >> 16 for threshold in self.thresholds if threshold < 2**31}

    def invert_cdf(self, highs: list[int], lows: list[int]) -> list[int]:
        samples, ties = [], 0
        for high in highs:
            magnitude = bisect_right(self.thresholds, high % 2**15 << 16 | lows[ties % 4])
            samples.append(-magnitude if high >> 15 else magnitude)
            ties += high % 2**15 in self.tying_halves
        return samples

    def walk(self, stream: Iterator[int]) -> int:
        """Knuth-Yao by single bits, as the paper's Algorithm 2."""
        distance = 0
        for column in range(COLUMNS):
            if column in (0, 8) or (column >= 13 and (column - 13) % 8 == 0):
                bits = next(stream)
            distance, bits = 2 * distance + (bits & 1), bits >> 1
            for row in reversed(range(len(self.matrix))):
                distance -= self.matrix[row] >> (COLUMNS - 1 - column) & 1
                if distance < 0:
                    return row
        raise AssertionError("the walk did not end")

    def noise(self, stream: Iterator[int], count: int) -> list[int]:
        values = []
        if not self.vartime:
            for _ in range(count // 256):
                for lows in [halves(stream, 4) for _ in range(8)]:
                    values += self.invert_cdf(halves(stream, 32), lows)
            return values
        for _ in range(count // 8):
            signs = next(stream)
            values += [self.walk(stream) * (-1) ** (signs >> i & 1) for i in range(8)]
        return values

    def uniform(self, stream: Iterator[int], count: int) -> list[int]:
        limit = 2**16 // self.q * self.q
        values: list[int] = []
        while len(values) < count:
            if self.vartime:
                values += [draw % self.q for draw in halves(stream, 1) if draw < limit]
            else:
                values += ([draw % self.q for draw in halves(stream, 48) if draw < limit] + [0] * 32)[:32]
        return values

    @cached_property
    def powers(self) -> list[list[int]]:
        """Row i holds the powers of the point at which entry i of the transform evaluates."""
        n, cycle = self.n, [pow(self.root, k, self.q) for k in range(2 * self.n)]
        exponents = [2 * int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) + 1 for i in range(n)]
        return [[cycle[exponent * j % (2 * n)] for j in range(n)] for exponent in exponents]

    def transform(self, a: list[int]) -> list[int]:
        return [sum(map(mul, row, a)) % self.q for row in self.powers]

    def interpolate(self, values: list[int]) -> list[int]:
        # A point x has x^n = -1, so x^-j = -x^(n - j).
        sums = [sum(map(mul, column, values)) for column in zip(*self.powers, strict=True)]
        scale = pow(self.n, -1, self.q)
        return [scale * (sums[0] if j == 0 else -sums[-j]) % self.q for j in range(self.n)]

    def multiply_add(self, a: list[int], b: list[int], c: list[int]) -> list[int]:
        """a b + c modulo x^n + 1."""
        return [
            (c[k] + sum(map(mul, a[: k + 1], b[k::-1])) - sum(map(mul, a[k + 1 :], b[:k:-1]))) % self.q
            for k in range(self.n)
        ]

    def pack(self, values: list[int]) -> bytes:
        number = sum(value << (self.bits * i) for i, value in enumerate(values))
        return number.to_bytes(len(values) * self.bits // 8, "little")

    def unpack(self, data: bytes) -> list[int]:
        number = int.from_bytes(data, "little")
        return [number >> at & (2**self.bits - 1) for at in range(0, 8 * len(data), self.bits)]

    def store(self, *polynomials: list[int]) -> bytes:
        return b"".join(self.pack(self.transform(a)) for a in polynomials)

    def load(self, data: bytes) -> list[list[int]]:
        values = self.unpack(data)
        if max(values) >= self.q:
            raise ValueError("a coefficient is q or more")
        return [self.interpolate(values[at : at + self.n]) for at in range(0, len(values), self.n)]

    def decode(self, coefficient: int) -> bool:
        return self.q < 4 * (coefficient % self.q) < 3 * self.q

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        stream = coins(seed, FOR_KEYGEN)
        r1, r2 = self.noise(stream, self.n), self.noise(stream, self.n)
        a = self.interpolate(self.uniform(stream, self.n))
        return self.store(a, self.multiply_add(a, [-x for x in r2], r1)), self.store(r2)

    def encrypt(self, pk: bytes, message: bytes, seed: bytes) -> bytes:
        a, p = self.load(pk)
        stream = coins(seed, FOR_ENCRYPTION)
        e1, e2, e3 = (self.noise(stream, self.n) for _ in range(3))
        encoded = [e + (message[i // 8] >> i % 8 & 1) * (self.q // 2) for i, e in enumerate(e3)]
        return self.store(self.multiply_add(a, e1, e2), self.multiply_add(p, e1, encoded))

    def decrypt(self, sk: bytes, ct: bytes) -> bytes:
        (r2,), (c1, c2) = self.load(sk), self.load(ct)
        noisy = self.multiply_add(c1, r2, c2)
        return sum(self.decode(x) << i for i, x in enumerate(noisy)).to_bytes(self.n // 8, "little")


SETS = {
    "rlwe256": Set(256, 7681, 62, "11.31", vartime=False),
    "rlwe512": Set(512, 12289, 49, "12.18", vartime=False),
    "rlwe256_vartime": Set(256, 7681, 62, "11.31", vartime=True),
    "rlwe512_vartime": Set(512, 12289, 49, "12.18", vartime=True),
}
