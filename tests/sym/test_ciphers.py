"""ChaCha20, the generator, Poly1305 and the AEAD against cryptography."""

import random

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from hypothesis import given, settings
from hypothesis import strategies as st
from sym.builds import BUILDS, TUNED_CHIPS, check, check_sizes, draws, machine

import lab
from lab import symmetric
from lab.platforms import SMALL_FLAGS
from lab.scheme import ERR_DECRYPT, ERR_SIZE

SIZES = [0, 1, 15, 16, 17, 63, 64, 65, 129, 300]


@pytest.mark.parametrize("build", BUILDS)
def test_generator_lengths(build):
    check_sizes(build, symmetric.drbg_fill, [0, 1, 31, 32, 33, 95, 96, 97, 225, 544, 700])


@pytest.mark.parametrize("flags", [(), pytest.param(SMALL_FLAGS, marks=pytest.mark.wide)])
def test_the_generator_works_beyond_64_kb_of_flash(flags):
    m = lab.machine("atmega2560", lab.DRBG_ROOTS, flags=[*flags, "-Wl,-Ttext=0x10000"])
    check(m, random.Random(0).randbytes, symmetric.drbg_fill, 100)


def test_the_generator_refuses_to_wrap_its_counter():
    m = machine("asan")
    with m.scope():
        state = m.buffer(bytes(range(32)))
        assert m.call("wattle_drbg_fill", state, m.buffer(1), 2**38 - 63).value == ERR_SIZE
        assert state.read() == bytes(range(32))


@pytest.mark.parametrize("counter", [0xFE, 0xFFFE, 0xFFFFFE, 0x7FFFFFFE])
@pytest.mark.parametrize("build", [*TUNED_CHIPS, "asan", "host+twins"])
def test_the_block_counter_carries(build, counter):
    m, key, nonce = machine(build), bytes(range(32)), bytes(range(12))
    with m.scope():
        cipher, scratch = symmetric.chacha20_struct(m, key, counter, nonce, odd=False), m.buffer(64)
        first, second = m.buffer(600), m.buffer(10)
        m.call("wattle_chacha20_xor", cipher, scratch, first, None, 600)
        m.call("wattle_chacha20_xor", cipher, scratch, second, None, 10)
        stream = symmetric.key_stream(key, counter, nonce, 650)
        assert (first.read(), second.read()) == (stream[:600], stream[640:])


@pytest.mark.parametrize("build", BUILDS)
def test_poly1305_carries(build):
    for count in (1, 3, 40, 43):
        for draw in draws():
            check(machine(build), draw, symmetric.poly1305_blocks, count, odd=count == 3)
    for _ in range(40):
        check(machine(build), draw, symmetric.poly1305_blocks, 1)


@pytest.mark.parametrize("build", BUILDS)
def test_poly1305_reduces_fully_at_the_end(build):
    m, prime = machine(build), symmetric.POLY1305_PRIME
    for h in (0, 2**128 - 5, 2**128 - 1, prime - 2**64, prime - 1, prime, prime + 1, 2**130, 5 * 2**128 - 1):
        for s in (0, 1, 2**128 - 1):
            with m.scope():
                mac = m.buffer(bytes(16) + s.to_bytes(16, "little") + h.to_bytes(20, "little"))
                m.call("wattle_poly1305_finish", mac)
                assert symmetric.little(mac.read()[16:32]) == (h % prime + s) % 2**128


@pytest.mark.parametrize("build", BUILDS)
def test_aead_lengths(build):
    for function in (symmetric.seal, symmetric.unseal):
        check_sizes(build, function, SIZES)
        for aad_len in (0, 16, 257):
            check_sizes(build, function, [0, 5], aad_len)


@pytest.mark.parametrize("build", ["asan", "host+twins"])
def test_aead_lengths_around_the_vector_paths(build):
    for function in (symmetric.seal, symmetric.unseal):
        check_sizes(build, function, [192, 193, 511, 512, 513, 639, 640, 656, 672, 703, 1024, 65536], 700)


@pytest.mark.parametrize("build", ["asan", "host+twins"])
@pytest.mark.parametrize("size", [1023, 1024, 1025, 1535, 1536, 2100])
def test_aead_in_one_pass(build, size):
    m, rng = machine(build), random.Random(size)
    key, nonce, aad = (rng.randbytes(n) for n in (32, 12, size % 19))
    all_ones = ChaCha20Poly1305(key).encrypt(nonce, b"\xff" * size, b"")[:size]  # for the longest carries
    for msg in (rng.randbytes(size), all_ones):
        with m.scope():
            text = m.buffer(msg + bytes(16), odd=True)
            m.call("wattle_aead_seal", text, text, size, aad, len(aad), key, nonce)
            ct = text.read()
            assert ct == ChaCha20Poly1305(key).encrypt(nonce, msg, aad)
            assert m.call("wattle_aead_open_or_wipe", text, text, size, aad, len(aad), key, nonce).value == 0
            assert text.read()[:size] == msg

            out, forged = m.buffer(bytes(size)), ct[:-1] + bytes([ct[-1] ^ 1])
            result = m.call("wattle_aead_open_or_wipe", out, forged, size, aad, len(aad), key, nonce)
            assert (result.value, out.read()) == (ERR_DECRYPT, bytes(size))


@pytest.mark.parametrize("build", ["atmega328p", "cortex-m0", "asan"])
@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.integers(0, 700), st.integers(0, 40))
def test_aead_in_place_and_forged(build, rng, size, aad_len):
    m = machine(build)
    key, nonce, msg, aad = (rng.randbytes(n) for n in (32, 12, size, aad_len))
    with m.scope():
        text = m.buffer(msg + bytes(16), odd=size % 2 == 1)
        m.call("wattle_aead_seal", text, text, size, aad, aad_len, key, nonce)
        ct = text.read()
        assert ct == ChaCha20Poly1305(key).encrypt(nonce, msg, aad)

        inputs = [bytearray(each) for each in (ct, aad, key, nonce)]
        victim = rng.choice([each for each in inputs if each])
        victim[rng.randrange(len(victim))] ^= 1 << rng.randrange(8)
        text.write(bytes(inputs[0]))
        assert (
            m.call("wattle_aead_open", text, text, size, inputs[1], aad_len, *inputs[2:]).value == ERR_DECRYPT
        )
        assert text.read() == inputs[0]

        text.write(ct)
        assert m.call("wattle_aead_open", text, text, size, aad, aad_len, key, nonce).value == 0
        assert text.read()[:size] == msg


@pytest.mark.parametrize("build", ["atmega328p", "cortex-m0"])
def test_every_byte_of_the_tag_counts_and_takes_the_same_time(build):
    m, key, nonce = machine(build), bytes(32), bytes(12)
    outcomes = set()
    for at in range(16):
        tag = bytearray(ChaCha20Poly1305(key).encrypt(nonce, b"", b""))
        tag[at] ^= 0x80
        result = m.call("wattle_aead_open", None, tag, 0, None, 0, key, nonce)
        outcomes.add((result.value, result.trace))
    assert [value for value, _ in outcomes] == [ERR_DECRYPT]
