"""The node's kernels and their twins, against a model of Ascon and against zlib."""

import random
import zlib

import pytest

import lab
from audit.test_kernel_heads import broken_promises, kernels
from models.node import COINS, F, code_word, seal

KERNELS = [
    "wattle_node_derive",
    "wattle_node_cipher",
    "wattle_journal_stamp",
    "wattle_node_draw",
    "wattle_node_encode",
]
IN_CLEAR, CHECK = 0x20, 0x40


def derive(m, noise, call):
    for size in (1, 3, 7, 16):
        key, nonce = noise(16), noise(size)
        out = m.buffer(key)
        call("wattle_node_derive", out, out, nonce, lab.u8(size))
        assert out.read() == F(key, nonce)


def stamp(m, noise, call):
    for data in (b"", noise(1), noise(123), b"\xff" * 255):
        check, expected = m.buffer(noise(4)), zlib.crc32(data).to_bytes(4, "big")
        for was_there in (0, 1):
            assert call("wattle_journal_stamp", check, m.buffer(data + b"."), lab.u8(len(data))) == was_there
            assert check.read() == expected


def coder(m, frames=None, width=0, count=0, x=0, block=0, coins=bytes(16)):
    small = bytes([count, x, 0]) + COINS + block.to_bytes(2, "big") + coins + bytes(16)
    return m.struct(frames, width, 0, *map(lab.u8, small))


def draw(m, noise, call):
    coins, out = noise(16), m.buffer(53)
    state, at = coder(m, block=255, coins=coins), 0
    for size in (1, 0, 15, 20, 17):
        assert call("wattle_node_draw", state, out + at, size) == 0
        at += size
    assert out.read() == b"".join(F(coins, COINS + i.to_bytes(2, "big")) for i in range(255, 259))[:53]


def encode(m, noise, call):
    for width, count, x in ((16, 1, 77), (35, 4, 254), (257, 1, 128)):
        with m.scope():
            frames, message = m.buffer(bytes(count * (width + 16))), noise(2 * width)
            state = coder(m, frames, width, count, x)
            for part in (message[:5], b"", message[5:]):
                call("wattle_node_encode", state, part + b".", len(part))
            rows = (code_word(message, width, (x + i) % 256) for i in range(count))
            assert frames.read() == b"".join(bytes(8) + row + bytes(8) for row in rows)


def cipher(m, noise, call, how, size):
    key, header, text = noise(16), noise(how & 0x1F), noise(size)
    if how & IN_CLEAR:
        sealed = header + text + seal(key, header + (size + 16).to_bytes(2, "big"), text, b"")
    else:
        sealed = header + seal(key, header, b"", text)
    frame, out = m.buffer(header + text + bytes(8)), m.buffer(bytes(size + 1))
    given = None if how & IN_CLEAR else (frame + len(header) if size % 2 else m.buffer(text + b"."))
    call("wattle_node_cipher", frame, key, given, size, lab.u8(how))
    assert frame.read() == sealed
    for place in (None,) if how & IN_CLEAR else (None, out):
        assert call("wattle_node_cipher", frame, key, place, size, lab.u8(how | CHECK)) == 1
    assert frame.read() == sealed and (how & IN_CLEAR or out.read() == text + b"\0")
    for at in (0, -8, -1):
        forged = bytearray(sealed)
        forged[at] ^= 0x80
        assert call("wattle_node_cipher", bytes(forged), key, None, size, lab.u8(how | CHECK)) == 0


@pytest.mark.parametrize("target", ["host", "atmega328p"])
def test_the_kernels(target):
    m, noise, results = lab.machine(target, KERNELS), random.Random(0).randbytes, []
    options = {"profile": True, "interrupts": True} if m.target.simulated else {}

    def call(*arguments):
        results.append(m.call(*arguments, returns="u8", **options))
        return results[-1].value

    for check in (derive, stamp, draw, encode):
        with m.scope():
            check(m, noise, call)
    for how in (8, 16, 8 | IN_CLEAR):
        for size in (0, 1, 15, 16, 17, 32, 35, 240, 257)[bool(how & IN_CLEAR) :]:
            with m.scope():
                cipher(m, noise, call, how, size)
    if m.target.simulated:
        assert not broken_promises("atmega1284-small", kernels("atmega1284-small"), results)
