"""A device as docs/reference/first-link.md describes it, over hashlib and PyPI's `cryptography`.

SHAKE256 only.
"""

import hashlib
import struct
import zlib

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305


def stream(key, length):
    return Cipher(algorithms.ChaCha20(key, bytes(16)), None).encryptor().update(bytes(length))


def first_draw(seed, length):
    return stream(seed, 32 + length)[32:]


def siphash(key, data):
    k0, k1 = struct.unpack("<QQ", key)
    v = [
        a ^ b
        for a, b in zip(
            struct.unpack(">4Q", b"somepseudorandomlygeneratedbytes"), (k0, k1, k0, k1), strict=True
        )
    ]

    def rounds(count):
        for a, b, shift, swap in [(0, 1, 13, 32), (2, 3, 16, 0), (0, 3, 21, 0), (2, 1, 17, 32)] * count:
            v[a] = (v[a] + v[b]) % 2**64
            v[b] = (v[b] << shift | v[b] >> 64 - shift) % 2**64 ^ v[a]
            v[a] = (v[a] << swap | v[a] >> 64 - swap) % 2**64

    for (word,) in struct.iter_unpack("<Q", data + bytes(7 - len(data) % 8) + bytes([len(data) % 256])):
        v[3] ^= word
        rounds(2)
        v[0] ^= word
    v[2] ^= 0xFF
    rounds(4)
    return struct.pack("<Q", v[0] ^ v[1] ^ v[2] ^ v[3])


def u24(number):
    return number.to_bytes(3, "big")


def prefixed(data):
    return len(data).to_bytes(2, "big") + data


class Device:
    def __init__(self, device, psk, seed, records=5):
        self.id, self.psk, self.seed, self.records, self.session = device, psk, seed, records, 0

    def store(self):
        header = b"W\x01" + bytes([self.records]) + u24(self.id) + self.psk
        record = u24(self.session) + self.seed
        ring = [b"\xff" * 39] * self.records
        ring[self.session % self.records] = record + struct.pack(">I", zlib.crc32(header + record))
        return header + struct.pack(">I", zlib.crc32(header)) + b"".join(ring)

    def advance(self, entropy=bytes(32)):
        drawn = first_draw(bytes(a ^ b for a, b in zip(self.seed, entropy, strict=True)), 64)
        self.seed, self.coins, self.session = drawn[:32], drawn[32:], self.session + 1

    def fragment(self, number, data):
        body = b"\x12" + u24(self.id) + u24(self.session) + bytes([number]) + data
        return body + siphash(first_draw(self.psk, 16), body)[:4]

    def fragments(self, enc, frame_bytes):
        room = frame_bytes - 12
        return [self.fragment(start // room, enc[start : start + room]) for start in range(0, len(enc), room)]

    def schedule(self, kem_id, secret):
        info = b"wattle-link\x01" + u24(self.id) + u24(self.session)
        label = (
            b"HPKE-v1HPKE"
            + struct.pack(">HHH", kem_id, 0x11, 3)
            + prefixed(b"secret")
            + struct.pack(">H", 108)
        )
        context = b"\x01" + prefixed(u24(self.id)) + prefixed(info)
        out = hashlib.shake_256(prefixed(self.psk) + prefixed(secret) + label + context).digest(44)
        self.key, self.nonce = out[:32], int.from_bytes(out[32:], "big")

    def reading(self, sequence, data):
        header = b"\x11" + u24(self.id) + u24(self.session) + u24(sequence)
        return header + ChaCha20Poly1305(self.key).encrypt(
            (self.nonce ^ sequence).to_bytes(12, "big"), data, header
        )
