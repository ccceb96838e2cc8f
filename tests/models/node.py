"""A node as docs/how-it-works/protocol.md describes it, written from that page alone.

It knows ML-KEM with SHAKE256, and no power cuts. It shares no code with the library.
"""

import copy
import functools
import hashlib
import struct
import zlib
from dataclasses import dataclass

from lab import ascon
from models.link import prefixed, u24
from models.mlkem import Model

NEXT, DOWN, RENEWAL, PSK, GREETING, CODE, COINS, HANDLE, MIX = (bytes([label]) for label in range(9))
POLL, ASK, AWAKE = 1, 2, 4
KEM_IDS = {"mlkem512": 0x40, "mlkem768": 0x41, "mlkem1024": 0x42}
ZEROS = bytes(16)


def seal(key, nonce, aad, text):
    return ascon.seal(key, nonce.ljust(16, b"\0"), aad, text)[:-8]


def unseal(key, nonce, sealed):
    """The text, or None. Each block's key stream depends on the text before it."""
    ciphertext, text = sealed[:-8], b""
    for at in range(0, len(ciphertext), 16):
        stream = seal(key, nonce, b"", text + ZEROS)[at : at + 16]
        text += bytes(a ^ b for a, b in zip(ciphertext[at : at + 16], stream, strict=False))
    return text if seal(key, nonce, b"", text) == sealed else None


@functools.cache
def F(key, nonce):
    return seal(key, nonce, b"", ZEROS)[:16]


def reply_key(root, stage):
    for _ in range((stage >> 16) + 1):
        root = F(root, NEXT)
    return root


def identity(device, root):
    body = b"\xb9" + u24(device) + root
    return body + struct.pack(">I", zlib.crc32(body))


def reply(root, counter, random, number=0, command=b"", kind=0xB0):
    """The gateway's frame. With kind b1 and an id as the number, it is a confirmation."""
    header = struct.pack(">BI7sI", kind, counter, random, number)
    return header + seal(reply_key(root, counter >> 8), header, b"", command)


@functools.cache
def exchange(set_name, public_key, coins, info, psk, psk_id):
    """HPKE's `enc`, and its Export("", 16)."""
    randomness = F(coins, COINS + b"\0\0") + F(coins, COINS + b"\0\1")
    enc, shared = Model(set_name).encaps(public_key, randomness)
    suite = b"HPKE-v1HPKE" + struct.pack(">HHH", KEM_IDS[set_name], 0x11, 3)

    def derive(secret, label, context, length):
        return hashlib.shake_256(
            secret + suite + prefixed(label) + length.to_bytes(2, "big") + context
        ).digest(length)

    context = bytes([bool(psk)]) + prefixed(psk_id) + prefixed(info)
    exporter = derive(prefixed(psk) + prefixed(shared), b"secret", context, 108)[44:]
    return enc, derive(exporter, b"sec", b"", 16)


@functools.cache
def times(x):
    """The table of multiplication by x in GF(256)."""

    def product(a):
        total = 0
        for bit in range(8):
            total ^= a * (x >> bit & 1)
            a = a << 1 ^ 0x11D * (a >> 7)
        return total

    return bytes(map(product, range(256)))


def code_word(message, width, x):
    data = bytes(width)
    for at in range(0, len(message), width):
        block = message[at : at + width].ljust(width, b"\0")
        data = bytes(a ^ b for a, b in zip(data.translate(times(x)), block, strict=True))
    return data


@dataclass
class Ratchet:
    top: bytes = ZEROS
    middle: bytes = ZEROS
    low: bytes = ZEROS
    stage: int = 1

    @classmethod
    def planted(cls, root, stage):
        a, b, c = u24(stage)
        for _ in range(a):
            root = F(root, NEXT)
        ratchet = cls(root, stage=a << 16)
        for _ in range(b):
            ratchet.leap()
        for _ in range(c):
            ratchet.take()
        return ratchet

    def carry(self):
        if self.stage % 65536 == 0:
            self.middle, self.top = F(self.top, DOWN), F(self.top, NEXT)
        if self.stage % 256 == 0:
            self.low, self.middle = F(self.middle, DOWN), F(self.middle, NEXT)

    def take(self):
        self.carry()
        key, self.low, self.stage = self.low, F(self.low, NEXT), self.stage + 1
        return key

    def leap(self):
        self.carry()
        self.low, self.stage = ZEROS, (self.stage // 256 + 1) * 256


@dataclass
class Announcement:
    coins: bytes
    address: bytes
    root: bytes | None = None
    unreserved: int = 0  # the stored number of the next piece
    wait: int = 0


class Node:
    """`entropy` is a function that gives 32 bytes."""

    def __init__(self, set_name, public_key, entropy, frame_bytes):
        self.set_name, self.public_key, self.entropy = set_name, public_key, entropy
        self.frame_bytes = frame_bytes
        # In storage
        self.ratchet, self.id, self.renewal_key, self.command = Ratchet(), 0, ZEROS, 0
        self.claimed = self.renewed = False
        self.stored_silence, self.announcement = 0, None
        self.reboot()

    def reboot(self):
        self.silence, self.piece = self.stored_silence, None
        self._leave_stage()

    def _leave_stage(self):
        self.key, self.counter, self.reserved, self.awake = None, None, None, False
        self.sent, self.first_stage = [], None

    def _save(self):
        self.stored_silence = self.silence

    def record(self):
        """The fields of the stored record, but for `flags` and `silence`."""
        r = self.ratchet
        return (
            r.low,
            r.middle,
            u24(self.id),
            u24(r.stage),
            struct.pack(">I", self.command),
            r.top,
            self.renewal_key,
        )

    def provision(self, frame):
        self.id, root = int.from_bytes(frame[1:4], "big"), frame[4:20]
        assert frame == identity(self.id, root)
        self.ratchet, self.renewal_key = Ratchet.planted(root, 1), F(root, RENEWAL)

    def _next_stage(self):
        self.awake = self.key is not None
        if self.reserved is None or self.reserved.stage % 256 == 0 or not self.awake:
            self.reserved = copy.copy(self.ratchet) if self.awake else None
            source = self.reserved or self.ratchet
            self.counter, self.key = source.stage << 8, source.take()
            if self.awake:
                self.ratchet.leap()
            self.claimed = False
            self._save()
        else:
            self.counter, self.key = self.reserved.stage << 8, self.reserved.take()
        self.first_stage = self.first_stage or self.counter >> 8

    def seal(self, text, flags=0):
        if self.renewed:
            self.silence = (self.silence + 1) % 256
        if self.key is None or self.counter % 256 == 0:
            self._next_stage()
        flags |= ASK * (self.silence >= 64 and self.silence % 4 == 0) | AWAKE * self.awake
        header = bytes([0x80 | flags]) + u24(self.id) + struct.pack(">I", self.counter)
        self.sent.append(self.counter)
        self.counter += 1
        return header + seal(self.key, header, b"", text)

    def poll(self):
        return self.seal(struct.pack(">I", self.command), POLL)

    def open(self, frame):
        """The command; b"" if there is none to hand over; None if the frame is refused."""
        if len(frame) < 24:
            return None
        kind, counter, _, number = struct.unpack(">BI7sI", frame[:16])
        if kind == 0xB1 and self.announcement and self.announcement.root:
            return self._confirm(frame, counter, number)
        command = (
            unseal(self.ratchet.top, frame[:16], frame[16:]) if kind in (0xB0, 0xB1) and self.id else None
        )
        if command is None:
            return None
        first = self.first_stage or self.ratchet.stage
        if counter not in self.sent[-4:] and not first - (4 - len(self.sent)) <= counter >> 8 < first:
            return b""
        self.silence = 0
        if not command or number <= self.command:
            return b""
        self.command = number
        self._save()
        return command

    def _confirm(self, frame, counter, device):
        root = self.announcement.root
        if unseal(reply_key(root, counter >> 8), frame[:16], frame[16:]) is None:
            return None
        self.renewed = self.claimed = self.id != 0
        if not self.renewed:
            self.id, self.renewal_key = device, F(root, RENEWAL)
        self.ratchet = Ratchet.planted(root, self.ratchet.stage)
        self.announcement, self.silence = None, 0
        self._save()
        self._leave_stage()
        return b""

    def renew(self):
        if self.announcement:
            return
        if self.claimed and self.id:
            self.ratchet.take()
        address, entropy = u24(self.id) + u24(self.ratchet.stage), self.entropy()
        coins = F(F(F(self.ratchet.top, MIX + address), entropy[:16]), entropy[16:])
        self.announcement = Announcement(coins, address if self.id else F(coins, HANDLE)[:6])
        self.claimed, self.piece = True, None
        self._save()

    def announce(self):
        """The next piece, or None."""
        if self.silence >= 128:
            self.renew()
        if (news := self.announcement) is None:
            return None
        if news.wait:
            news.wait -= 1
            return None
        number = news.unreserved if self.piece is None else self.piece
        if number == news.unreserved:
            news.unreserved = number + 1 + 14 * (number + 1 >= 128 and self.piece is not None)
            self._save()
        self.piece = number + 1
        news.wait = max(0, min(number - 126, 63))

        kind = 0x90 if self.id else 0xA0
        psk = F(self.renewal_key, PSK + b"\0") + F(self.renewal_key, PSK + b"\1") if self.id else b""
        info, psk_id = b"wattle-node" + bytes([kind]) + news.address, u24(self.id) if self.id else b""
        enc, news.root = exchange(self.set_name, self.public_key, news.coins, info, psk, psk_id)
        header = bytes([kind | number >> 8]) + news.address + bytes([number % 256])
        data = code_word(enc + F(news.root, GREETING), self.frame_bytes - 16, number % 256)
        key = self.renewal_key if self.id else news.root
        return header + data + seal(key, header + struct.pack(">H", self.frame_bytes), data, b"")

    def code(self):
        bits = f"{int.from_bytes(F(self.announcement.root, CODE)[:5], 'big'):040b}"
        digits = "".join(
            "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[int(bits[at : at + 5], 2)] for at in range(0, 40, 5)
        )
        return f"{digits[:4]}-{digits[4:]}"


def stored_record(eeprom):
    """The fields of the record that a node would load, as `Node.record` gives them."""
    records = []
    for at in range(0, len(eeprom) - 127, 128):
        version, check, length, generation = struct.unpack_from(">BIBI", eeprom, at)
        record = bytes(eeprom[at + 10 : at + 10 + length])
        if version == 0x4A and check == zlib.crc32(eeprom[at + 5 : at + 10] + record):
            records.append((generation, struct.unpack_from("16s16s3s3s4sBB16s16s", record)))
    records = [fields for _, fields in sorted(records)]
    loaded = records[-2] if records[-1][5] & 1 and len(records) > 1 else records[-1]
    return loaded[:5] + loaded[7:]
