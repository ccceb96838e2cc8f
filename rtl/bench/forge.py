"""SVES encryption taken apart, to craft ciphertexts that fail one check, and to foresee rare paths."""

from itertools import islice
from typing import NamedTuple

from models import ntru


class Encryption(NamedTuple):
    ciphertext: bytes
    candidates: int  # examined to find r
    mask_bytes: int  # examined to fill the mask
    least_count: int  # of a trit in m'


class Forge:
    def __init__(self, set_name, public_key):
        self.p = ntru.SETS[set_name]
        self.packed_h = public_key[5:]
        self.h = ntru.unpack(11, self.p.n, self.packed_h)

    def trits(self, formatted):
        """T, from the bytes salt || length || message."""
        numbers = ntru.unpack(3, self.p.n // 2, formatted.ljust(3 * self.p.n // 16 + 1, b"\0"))
        return [trit for number in numbers for trit in divmod(number, 3)] + [0]

    def encrypt(self, message, salt, trits=None, nudge=None):
        """With `trits` in place of T, or with R off by 12 in coefficient `nudge`, which spares the mask."""
        p = self.p
        seed = bytes.fromhex(p.oid) + message + salt + self.packed_h[: p.trunc_len]
        r = ntru.sample(p, seed)
        drawn = ntru.unpack(p.c, 256, bytes(islice(ntru.stream(p, seed), 32 * p.c)))
        candidates = [value % p.n if value < p.limit else None for value in drawn].index(r[0][1][-1]) + 1

        blind = ntru.multiply(r, self.h)
        if nudge is not None:
            blind[nudge] += 12
        drawn = islice(ntru.stream(p, ntru.pack(2, [x % 4 for x in blind])), p.n)
        mask_bytes = [at for at, byte in enumerate(drawn) if byte < 243][(p.n - 1) // 5] + 1

        trits = trits or self.trits(salt + bytes([len(message)]) + message)
        masked = [(t + k) % 3 for t, k in zip(trits, ntru.mask(p, blind), strict=True)]
        e = [(x + ntru.lift(trit)) % ntru.Q for x, trit in zip(blind, masked, strict=True)]
        return Encryption(ntru.pack(11, e), candidates, mask_bytes, min(map(masked.count, range(3))))

    def faults(self, longest, salt):
        """Ciphertexts by the name of the one thing that is wrong with each."""
        short = b"\xff" * 9

        def formatted(message, data):
            return self.encrypt(message, salt, self.trits(salt + data)).ciphertext

        def with_trit(at, was, trit):
            trits = self.trits(salt + bytes([len(short)]) + short)
            assert trits[at] == was
            trits[at] = trit
            return self.encrypt(short, salt, trits).ciphertext

        honest = self.encrypt(short, salt).ciphertext
        in_message = 2 * (8 * (len(salt) + 2) // 3)  # the pair (2, 1) of three one bits
        return {
            "filler bit": honest[:-1] + bytes([honest[-1] | 1]),
            "last trit 1": with_trit(-1, 0, 1),
            "last trit 2": with_trit(-1, 0, 2),
            "last bit of the padding": with_trit(-2, 0, 1),
            "pair (2, 2)": with_trit(in_message + 1, 1, 2),
            "length one too great": formatted(longest + b"\0", bytes([len(longest) + 1]) + longest),
            "length 255": formatted(longest, b"\xff" + longest),
            "first byte of the padding": formatted(short, bytes([len(short)]) + short + b"\1"),
            "padding of the longest": formatted(longest, bytes([len(longest)]) + longest + b"\x80"),
            "another r": formatted(b"other", bytes([len(short)]) + short),
            **{
                f"R wrong at {at}": self.encrypt(short, salt, nudge=at).ciphertext for at in (0, 503, 504, -1)
            },
            "a byte short": honest[:-1],
            "a byte long": honest + b"\0",
        }
