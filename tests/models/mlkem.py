"""FIPS 203, slowly and without tricks: transforms are evaluations, and every number is reduced."""

import functools
import hashlib
import operator
import zlib

from tools.ntt_tables import RINGS

Q, N = 3329, 256
RING = RINGS[0]
SHAPES = {"mlkem512": (2, 3, 10, 4), "mlkem768": (3, 2, 10, 4), "mlkem1024": (4, 2, 11, 5)}


def dot(a, b):
    return sum(map(operator.mul, a, b))


@functools.cache
def powers(ring):
    """Row i has the powers of the constant of factor i; the columns of `inverses` those of its inverse."""
    count = 1 << ring.layers
    rows = [[pow(root, j, ring.q) for j in range(count)] for root in ring.moduli()]
    inverses = [[pow(x, -1, ring.q) for x in column] for column in zip(*rows, strict=True)]
    return rows, inverses


def apply(matrix, a, q):
    step = len(a) // len(matrix)
    parts = [a[j::step] for j in range(step)]
    return [dot(row, part) % q for row in matrix for part in parts]


def ntt(a, ring=RING):
    return apply(powers(ring)[0], a, ring.q)


def inverse_ntt(a, ring=RING):
    scale = pow(2, -ring.layers, ring.q)
    return [x * scale % ring.q for x in apply(powers(ring)[1], a, ring.q)]


def multiply(a, b):
    pairs = zip(a[::2], a[1::2], b[::2], b[1::2], RING.moduli(), strict=False)
    return [x % Q for a0, a1, b0, b1, zeta in pairs for x in (a0 * b0 + a1 * b1 * zeta, a0 * b1 + a1 * b0)]


def add(*terms):
    return [sum(column) % Q for column in zip(*terms, strict=True)]


def inner(a, b):
    return add(*map(multiply, a, b))


def encode(fields, bits):
    return sum(x << bits * i for i, x in enumerate(fields)).to_bytes(len(fields) * bits // 8, "little")


def decode(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> bits * i & (1 << bits) - 1 for i in range(8 * len(data) // bits)]


def compress(a, bits):
    return encode([((x % Q << bits) + Q // 2) // Q % (1 << bits) for x in a], bits)


def decompress(data, bits):
    return [(x * Q + (1 << bits - 1)) >> bits for x in decode(data, bits)]


def noise(data, eta):
    counts = [x.bit_count() for x in decode(data, eta)]
    return list(map(operator.sub, counts[::2], counts[1::2]))


def split(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def shake128(seed):
    return hashlib.shake_128(seed).digest(10 * 168)


class Model:
    """One set. `xof` stands in for SHAKE128."""

    def __init__(self, name, xof=shake128):
        self.k, self.eta1, self.du, self.dv = SHAPES[name]
        self.xof = xof

    def entry(self, rho, i, j):
        accepted = [x for x in decode(self.xof(rho + bytes([j, i])), 12) if x < Q]
        assert len(accepted) >= N
        return accepted[:N]

    def sample(self, seed, nonce, eta):
        return noise(hashlib.shake_256(seed + bytes([nonce])).digest(64 * eta), eta)

    def vector(self, data):
        return [decode(each, 12) for each in split(data[: 384 * self.k], 384)]

    def keygen(self, seed):
        k = self.k
        rho, sigma = split(hashlib.sha3_512(seed[:32] + bytes([k])).digest(), 32)
        small = [ntt(self.sample(sigma, nonce, self.eta1)) for nonce in range(2 * k)]
        s, e = small[:k], small[k:]
        t = [add(inner([self.entry(rho, i, j) for j in range(k)], s), e[i]) for i in range(k)]
        pk = b"".join(encode(each, 12) for each in t) + rho
        return pk, b"".join(encode(each, 12) for each in s) + pk + hashlib.sha3_256(pk).digest() + seed[32:]

    def prepare(self, pk, secret_part=b""):
        """The prepared key of docs/reference/formats.md: public, or private if s and z are given."""
        rows = [encode(self.entry(pk[-32:], j, i), 12) for i in range(self.k) for j in range(self.k)]
        header = b"P\1" + (0x40 + self.k - 2).to_bytes(2, "little")
        key = header + hashlib.sha3_256(pk).digest() + b"".join(rows) + pk[:-32] + secret_part
        return key + zlib.crc32(key).to_bytes(4, "little")

    def encrypt(self, pk, message, coins):
        k, ciphertext = self.k, b""
        y = [ntt(self.sample(coins, nonce, self.eta1)) for nonce in range(k)]
        for i in range(k):
            product = inverse_ntt(inner([self.entry(pk[-32:], j, i) for j in range(k)], y))
            ciphertext += compress(add(product, self.sample(coins, k + i, 2)), self.du)
        v = add(inverse_ntt(inner(self.vector(pk), y)), self.sample(coins, 2 * k, 2), decompress(message, 1))
        return ciphertext + compress(v, self.dv)

    def encaps(self, pk, message):
        secret, coins = split(hashlib.sha3_512(message + hashlib.sha3_256(pk).digest()).digest(), 32)
        return self.encrypt(pk, message, coins), secret

    def decaps(self, sk, ciphertext):
        *u, v = split(ciphertext, 32 * self.du)
        mask = inverse_ntt(inner(self.vector(sk), [ntt(decompress(each, self.du)) for each in u]))
        message = compress(list(map(operator.sub, decompress(v, self.dv), mask)), 1)
        again, secret = self.encaps(sk[384 * self.k : -64], message)
        return secret if again == ciphertext else hashlib.shake_256(sk[-32:] + ciphertext).digest(32)
