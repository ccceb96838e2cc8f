"""One checked call of each symmetric primitive, for the tests and the benchmark.

Each function takes its secret inputs from `draw`, compares every output byte with another implementation, and
returns the call's Result. `odd` misaligns the buffers that allow it; other options go to Machine.call.
"""

from __future__ import annotations

import hashlib
import hmac
from collections.abc import Callable
from typing import Any

import siphash24  # type: ignore[import-not-found]
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

from . import ascon
from .errors import Fault
from .machines import Machine
from .values import Buffer, Result, u8, u32

Draw = Callable[[int], bytes]

ROOTS = [
    f"wattle_{name}"
    for name in (
        *(f"{md}_{step}" for md in ("sha1", "sha256") for step in ("init", "compress", "expand")),
        *("md_start", "md_update", "md_finish", "hmac_start", "hmac_update", "hmac_finish", "hkdf_expand"),
        *("chacha20_block", "chacha20_xor", "drbg_init", "drbg_fill", "poly1305_blocks", "poly1305_finish"),
        *("aead_seal", "aead_open", "aead_open_or_wipe"),
        *("siphash", "keccak_permute", "sha512_start", "sha512_compress"),
        *(f"ascon_{step}" for step in ("permute", "start", "absorb", "encrypt", "decrypt", "derive")),
    )
]
POLY1305_PRIME = 2**130 - 5
POLY1305_CLAMP = 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Fault(f"{what} gave {found!r}, not {wanted!r}")


def little(data: bytes) -> int:
    return int.from_bytes(data, "little")


def key_stream(key: bytes, counter: int, nonce: bytes, size: int) -> bytes:
    cipher = Cipher(algorithms.ChaCha20(key, counter.to_bytes(4, "little") + nonce), mode=None)
    return cipher.encryptor().update(bytes(size))


def chacha20_struct(m: Machine, key: bytes, counter: int, nonce: bytes, odd: bool) -> Buffer:
    return m.struct(m.buffer(key, odd=odd, secret=True), u32(counter), *map(u8, nonce))


def compress(m: Machine, draw: Draw, md: str, **options: Any) -> Result:
    """A block of data, then the block that pads it."""
    data = draw(64)
    wanted = hashlib.new(md, data).digest()
    state, block = m.buffer(len(wanted)), m.buffer(data, secret=True)
    m.call(f"wattle_{md}_init", state)
    result = m.call(f"wattle_{md}_compress", state, block, **options)
    expect("the block", block.read(), data)
    m.call(f"wattle_{md}_compress", state, b"\x80" + (8 * 64).to_bytes(63, "big"))
    expect(md, b"".join(word.to_bytes(4, "big") for word in state.ints("u32")), wanted)
    return result


def expand(m: Machine, draw: Draw, md: str, count: int, first: int = 0, **options: Any) -> Result:
    z = draw(hashlib.new(md).digest_size)
    wanted = b"".join(hashlib.new(md, z + (first + i).to_bytes(4, "big")).digest() for i in range(count))
    out = m.buffer(len(wanted))
    result = m.call(f"wattle_{md}_expand", out, m.buffer(z, secret=True), first, count, **options)
    expect(f"{md} expand", out.read(), wanted)
    return result


def sha512_compress(m: Machine, draw: Draw, **options: Any) -> Result:
    """The longest message that is padded within one block."""
    data = draw(111)
    size, block_at = m.constants(
        "sizeof(wattle_sha512_ctx)", "offsetof(wattle_sha512_ctx, line[8])", include=["wattle/sym/sha512.h"]
    )
    ctx = m.buffer(size)
    m.call("wattle_sha512_start", ctx)
    m.write(ctx.address + block_at, data + b"\x80" + (8 * len(data)).to_bytes(16, "big"))
    result = m.call("wattle_sha512_compress", ctx, **options)
    expect("SHA-512", ctx.read()[:64], hashlib.sha512(data).digest())
    return result


def keccak_permute(m: Machine, draw: Draw, **options: Any) -> Result:
    """The permutation that gives the first block of SHAKE128."""
    rate = 168
    data = draw(rate - 2)
    state = m.buffer((data + b"\x1f\x80").ljust(200, b"\0"), secret=True)
    result = m.call("wattle_keccak_permute", state, **options)
    expect("Keccak", state.read()[:rate], hashlib.shake_128(data).digest(rate))
    return result


def _keyed_hmac(m: Machine, key: bytes, odd: bool) -> Buffer:
    state = m.buffer(m.constant("sizeof(wattle_hmac)", ["wattle/sym/hkdf.h"]))
    m.call("wattle_hmac_start", state, m.buffer(key, odd=odd, secret=True) if key else None, len(key))
    return state


def hmac_sha256(m: Machine, draw: Draw, key_len: int, size: int, odd: bool = False, **options: Any) -> Result:
    """Two messages under one key. The Result is that of the last step."""
    key = draw(key_len)
    state, out = _keyed_hmac(m, key, odd), m.buffer(32, odd=odd)
    for data in (draw(size), draw(size)):
        m.call("wattle_hmac_update", state, m.buffer(data, odd=odd, secret=True) if data else None, size)
        result = m.call("wattle_hmac_finish", state, out, 32, **options)
        expect("HMAC", out.read(), hmac.digest(key, data, "sha256"))
    return result


def hkdf_expand(m: Machine, draw: Draw, size: int, odd: bool = False, **options: Any) -> Result:
    """The Result leaves out the two compressions that absorb the key."""
    prk, parts = draw(32), [draw(9), b"", draw(30)]
    spans = m.struct(*(member for part in parts for member in (m.buffer(part, odd=odd), len(part))))
    out = m.buffer(size, odd=odd)
    result = m.call("wattle_hkdf_expand", _keyed_hmac(m, prk, odd), out, size, spans, 3, **options)
    expect("HKDF", out.read(), HKDFExpand(hashes.SHA256(), size, b"".join(parts)).derive(prk))
    return result


def chacha20_block(m: Machine, draw: Draw, odd: bool = False, **options: Any) -> Result:
    key, counter, nonce = draw(32), little(draw(4)), draw(12)
    cipher, out = chacha20_struct(m, key, counter, nonce, odd), m.buffer(64)
    result = m.call("wattle_chacha20_block", cipher, out, **options)
    expect("ChaCha20", out.read(), key_stream(key, counter, nonce, 64))
    expect("the counter", cipher.read()[m.width("ptr") :][:4], m.encode("u32", [counter + 1]))
    return result


def drbg_fill(m: Machine, draw: Draw, size: int, odd: bool = False, **options: Any) -> Result:
    seed = draw(32)
    state, out = m.buffer(32, odd=odd), m.buffer(size, odd=odd)
    m.call("wattle_drbg_init", state, m.buffer(seed, secret=True))
    result = m.call("wattle_drbg_fill", state, out, size, **options)
    expect(
        "the generator",
        (result.value, state.read() + out.read()),
        (0, key_stream(seed, 0, bytes(12), 32 + size)),
    )
    return result


def poly1305_blocks(m: Machine, draw: Draw, count: int, odd: bool = False, **options: Any) -> Result:
    """Against the definition, from any accumulator that the kernel's contract allows."""
    r, s, h = little(draw(16)) & POLY1305_CLAMP, draw(16), little(draw(16)) + (draw(1)[0] * 5 >> 8 << 128)
    data = draw(16 * count)
    mac = m.buffer(r.to_bytes(16, "little") + s + h.to_bytes(20, "little"), secret=True)
    result = m.call("wattle_poly1305_blocks", mac, m.buffer(data, odd=odd, secret=True), count, **options)
    for at in range(0, len(data), 16):
        h = (h + little(data[at : at + 16]) + 2**128) * r % POLY1305_PRIME
    found = little(mac.read()[32:])
    expect("Poly1305", (found % POLY1305_PRIME, found < 5 << 128), (h, True))
    return result


def seal(m: Machine, draw: Draw, size: int, aad_len: int = 10, odd: bool = False, **options: Any) -> Result:
    key, nonce, msg, aad = draw(32), draw(12), draw(size), draw(aad_len)
    key_at, nonce_at, msg_at, aad_at = (
        m.buffer(each, odd=odd, secret=True) if each else None for each in (key, nonce, msg, aad)
    )
    ct = m.buffer(size + 16, odd=odd)
    result = m.call("wattle_aead_seal", ct, msg_at, size, aad_at, aad_len, key_at, nonce_at, **options)
    expect("seal", ct.read(), ChaCha20Poly1305(key).encrypt(nonce, msg, aad))
    return result


def unseal(m: Machine, draw: Draw, size: int, aad_len: int = 10, odd: bool = False, **options: Any) -> Result:
    key, nonce, msg, aad = draw(32), draw(12), draw(size), draw(aad_len)
    ct = ChaCha20Poly1305(key).encrypt(nonce, msg, aad)
    key_at, nonce_at, ct_at, aad_at = (
        m.buffer(each, odd=odd, secret=True) if each else None for each in (key, nonce, ct, aad)
    )
    out = m.buffer(size, odd=odd)
    result = m.call("wattle_aead_open", out, ct_at, size, aad_at, aad_len, key_at, nonce_at, **options)
    expect("open", (result.value, out.read()), (0, msg))
    return result


def ascon_permute(m: Machine, draw: Draw, rounds: int, **options: Any) -> Result:
    data = draw(40)
    state = m.buffer(data, secret=True)
    result = m.call("wattle_ascon_permute", state, u8(rounds), **options)
    expect("Ascon's permutation", state.read(), ascon.permute(data, rounds))
    return result


def ascon_seal(m: Machine, draw: Draw, size: int, odd: bool = False, **options: Any) -> list[Result]:
    """Both steps of sealing without associated data."""
    key, nonce, msg = draw(16), draw(16), draw(size)
    context, text = m.buffer(bytes(24) + nonce + bytes(16)), m.buffer(msg, odd=odd, secret=True)
    results = [
        m.call("wattle_ascon_start", context, m.buffer(key, odd=odd, secret=True), **options),
        m.call("wattle_ascon_encrypt", context, text, text, size, **options),
    ]
    expect("Ascon", text.read() + context.read()[24:40], ascon.seal(key, nonce, b"", msg))
    return results


def siphash(m: Machine, draw: Draw, size: int, odd: bool = False, **options: Any) -> Result:
    key, data = draw(16), draw(size)
    key_at, data_at = (m.buffer(each, odd=odd, secret=True) for each in (key, data))
    out = m.buffer(8, odd=odd)
    result = m.call("wattle_siphash", out, data_at, size, key_at, **options)
    expect("SipHash", out.read(), siphash24.siphash24(data, key=key).digest())
    return result
