"""Streamlined NTRU Prime in plain Python: slow, not constant time, and an oracle for tests only."""

import hashlib
import io
from collections.abc import Callable
from typing import NamedTuple

Poly = list[int]
Random = Callable[[int], bytes]


class Params(NamedTuple):
    p: int
    q: int
    w: int


SETS = {
    "sntrup653": Params(653, 4621, 288),
    "sntrup761": Params(761, 4591, 286),
    "sntrup857": Params(857, 5167, 322),
    "sntrup953": Params(953, 6343, 396),
    "sntrup1013": Params(1013, 7177, 448),
    "sntrup1277": Params(1277, 7879, 492),
}


def cmod(a: int, m: int) -> int:
    return (a + m // 2) % m - m // 2


def multiply(a: Poly, b: Poly, m: int) -> Poly:
    """Product modulo x^p - x - 1 and m, through one big integer with 64-bit digits."""
    p = len(a)
    x, y = (sum((c % m) << (64 * i) for i, c in enumerate(f)) for f in (a, b))
    raw = (x * y).to_bytes(16 * p, "little")
    t = [int.from_bytes(raw[8 * i : 8 * i + 8], "little") for i in range(2 * p)]
    for i in range(p - 1):
        t[i] += t[p + i]
        t[i + 1] += t[p + i]
    return [cmod(c, m) for c in t[:p]]


def invert(a: Poly, m: int) -> Poly | None:
    """Extended Euclid, keeping s*a = r and t*a = u modulo x^p - x - 1 and m."""
    p = len(a)
    r, s = [m - 1, m - 1] + [0] * (p - 2) + [1], [0] * (p + 1)
    u, t = [c % m for c in a], [1] + [0] * p
    while True:
        while u and u[-1] == 0:
            u.pop()
        if len(u) <= 1:
            return [cmod(c * pow(u[0], -1, m), m) for c in t[:p]] if u else None
        while len(r) >= len(u):
            shift, k = len(r) - len(u), r[-1] * pow(u[-1], -1, m)
            r[shift:] = [(x - k * y) % m for x, y in zip(r[shift:-1], u, strict=False)]
            s[shift:] = [(x - k * y) % m for x, y in zip(s[shift:], t, strict=False)]
        r, s, u, t = u, t, r, s


def h(prefix: int, data: bytes) -> bytes:
    return hashlib.sha512(bytes([prefix]) + data).digest()[:32]


def small_bytes(a: Poly) -> bytes:
    return sum((c + 1) << (2 * i) for i, c in enumerate(a)).to_bytes((len(a) + 3) // 4, "little")


def read_small(data: bytes, p: int) -> Poly:
    return [(data[i // 4] >> (2 * (i % 4))) % 4 - 1 for i in range(p)]


def shrink(bound: int, below: int) -> tuple[int, int]:
    """The least k with ceil(bound / 256^k) < below, and that ceiling."""
    return next((k, c) for k in range(3) if (c := -(-bound // 256**k)) < below)


def pack(values: list[int], m: int) -> bytes:
    out, level = b"", [(v, m) for v in values]
    while len(level) > 1:
        above = []
        for (a, bound_a), (b, bound_b) in zip(level[::2], level[1::2], strict=False):
            k, bound = shrink(bound_a * bound_b, 16384)
            high, low = divmod(a + bound_a * b, 256**k)
            out += low.to_bytes(k, "little")
            above.append((high, bound))
        level = above + level[2 * len(above) :]
    return out + level[0][0].to_bytes(shrink(level[0][1], 2)[0], "little")


def unpack(data: io.BytesIO, bounds: list[int]) -> list[int]:
    if len(bounds) == 1:
        return [int.from_bytes(data.read(shrink(bounds[0], 2)[0]), "little") % bounds[0]]
    pairs = [(a, b, *shrink(a * b, 16384)) for a, b in zip(bounds[::2], bounds[1::2], strict=False)]
    stored = [int.from_bytes(data.read(k), "little") for _, _, k, _ in pairs]
    above = unpack(data, [bound for *_, bound in pairs] + bounds[2 * len(pairs) :])
    out: list[int] = []
    for (a, b, k, _), s, t in zip(pairs, stored, above, strict=False):
        u = s + 256**k * t
        out += [u % a, u // a % b]
    return out + above[len(pairs) :]


def words(p: int, random: Random) -> list[int]:
    raw = random(4 * p)
    return [int.from_bytes(raw[4 * i : 4 * i + 4], "little") for i in range(p)]


def sample_small(s: Params, random: Random) -> Poly:
    return [3 * (n % 2**30) // 2**30 - 1 for n in words(s.p, random)]


def sample_short(s: Params, random: Random) -> Poly:
    marked = [n - n % 2 if i < s.w else n - n % 4 + 1 for i, n in enumerate(words(s.p, random))]
    return [n % 4 - 1 for n in sorted(marked)]


def seal(s: Params, r: Poly, pk: bytes, digest: bytes) -> bytes:
    key = [v - s.q // 2 for v in unpack(io.BytesIO(pk), [s.q] * s.p)]
    c = [t - cmod(t, 3) for t in multiply(key, r, s.q)]
    body = pack([(x + s.q // 2) // 3 for x in c], (s.q + 2) // 3)
    return body + h(2, h(3, small_bytes(r)) + digest)


def encaps(s: Params, pk: bytes, random: Random) -> tuple[bytes, bytes]:
    r = sample_short(s, random)
    ct = seal(s, r, pk, h(4, pk))
    return ct, h(1, h(3, small_bytes(r)) + ct)


def decaps(s: Params, sk: bytes, ct: bytes) -> bytes:
    n = (s.p + 3) // 4
    f, v = read_small(sk, s.p), read_small(sk[n:], s.p)
    pk, rho, digest = sk[2 * n : -n - 32], sk[-n - 32 : -32], sk[-32:]
    c = [3 * x - s.q // 2 for x in unpack(io.BytesIO(ct), [(s.q + 2) // 3] * s.p)]
    r = multiply(multiply([3 * x for x in f], c, s.q), v, 3)
    if s.p - r.count(0) != s.w:
        r = [1] * s.w + [0] * (s.p - s.w)
    if seal(s, r, pk, digest) == ct:
        return h(1, h(3, small_bytes(r)) + ct)
    return h(0, h(3, rho) + ct)
