"""SHA-1, SHA-256, HMAC, HKDF and SipHash against hashlib, hmac, cryptography and siphash24."""

import hashlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sym.builds import BUILDS, check, check_sizes, machine

import lab
from lab import symmetric


def digest_in_pieces(m, md, pieces, odd):
    size = hashlib.new(md).digest_size
    with m.scope():
        functions = m.struct(f"wattle_{md}_init", f"wattle_{md}_compress", None, lab.u8(size))
        state = m.buffer(m.constant("sizeof(wattle_md_ctx)", ["wattle/sym/md.h"]))
        m.call("wattle_md_start", functions, state)
        for piece in pieces:
            with m.scope():
                m.call("wattle_md_update", functions, state, m.buffer(piece, odd=odd), len(piece))
        out = m.buffer(size, odd=odd)
        m.call("wattle_md_finish", functions, state, out)
        return out.read()


@pytest.mark.parametrize("md", ["sha1", "sha256"])
@pytest.mark.parametrize("build", BUILDS)
def test_digests_around_the_block_boundaries(build, md):
    for size in (0, 1, 55, 56, 63, 64, 65, 119, 120, 300):
        data = random.Random(size).randbytes(size)
        assert (
            digest_in_pieces(machine(build), md, [data], odd=size % 3 == 0) == hashlib.new(md, data).digest()
        )


@pytest.mark.parametrize("build", ["atmega328p", "cortex-m0", "asan"])
@settings(max_examples=30)
@given(st.sampled_from(["sha1", "sha256"]), st.lists(st.binary(max_size=150), max_size=5), st.booleans())
def test_a_digest_does_not_depend_on_the_pieces(build, md, pieces, odd):
    assert digest_in_pieces(machine(build), md, pieces, odd) == hashlib.new(md, b"".join(pieces)).digest()


def test_a_length_beyond_16_bits_on_avr():
    pieces = [bytes([i]) * 1000 for i in range(66)]
    assert (
        digest_in_pieces(machine("atmega328p"), "sha1", pieces, False)
        == hashlib.sha1(b"".join(pieces)).digest()
    )


@pytest.mark.parametrize("md", ["sha1", "sha256"])
@pytest.mark.parametrize("build", ["atmega1284", "cortex-m0", "asan", "host+twins"])
def test_expand_reaches_every_counter(build, md):
    for first, count in [(0, 1), (0, 2), (0, 255), (1, 255), (255, 1), (127, 3)]:
        check(machine(build), random.Random(count).randbytes, symmetric.expand, md, count, first)


@pytest.mark.parametrize("build", BUILDS)
def test_hmac_and_hkdf_lengths(build):
    check_sizes(build, symmetric.hmac_sha256, [0, 1, 32, 64, 65, 200], 0)
    check_sizes(build, symmetric.hkdf_expand, [1, 32, 33, 64])


def test_the_longest_hkdf_output():
    check_sizes("asan", symmetric.hkdf_expand, [255 * 32])


@pytest.mark.parametrize("build", BUILDS)
def test_siphash_lengths(build):
    check_sizes(build, symmetric.siphash, [*range(18), 127, 128, 255, 256, 263])
