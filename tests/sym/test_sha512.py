"""SHA-512 and each of its kernels against hashlib."""

import hashlib
import random

import pytest

import lab

TARGETS = [
    "atmega1284",
    "atmega1284-small",
    "atmega2560",
    "cortex-m0",
    "cortex-m4",
    "host",
    "host-portable",
    "asan",
    "big-endian",
]


@pytest.fixture(scope="module", params=TARGETS)
def m(request):
    roots = [f"wattle_sha512_{verb}" for verb in ("start", "update", "finish")]
    return lab.machine(request.param, roots, ram=16384 if request.param == "atmega2560" else None)


def sha512(m, *pieces):
    """The digest, and what a clock could see of the calls."""
    with m.scope():
        ctx = m.buffer(m.constant("sizeof(wattle_sha512_ctx)", include=["wattle/sym/sha512.h"]))
        m.call("wattle_sha512_start", ctx)
        results = [
            m.call("wattle_sha512_update", ctx, m.buffer(each, odd=True), len(each)) for each in pieces
        ]
        results.append(m.call("wattle_sha512_finish", ctx, interrupts=m.target.simulated))
        return ctx.read()[:64], [(result.cycles, result.trace) for result in results]


@pytest.mark.parametrize("length", [0, 1, 111, 112, 127, 128, 129, 239, 240, 256, 8200])
def test_lengths_around_the_padding_in_any_two_pieces(m, length):
    generator = random.Random(length)
    data, cut = generator.randbytes(length), generator.randint(0, length)
    assert sha512(m, data[:cut], data[cut:])[0] == hashlib.sha512(data).digest()


def test_extreme_blocks_give_the_right_digest_in_the_same_time(m):
    messages = [bytes(300), b"\xff" * 300, b"\x80" * 300, random.Random(0).randbytes(300)]
    digests, timings = zip(*(sha512(m, message) for message in messages), strict=True)
    assert list(digests) == [hashlib.sha512(message).digest() for message in messages]
    assert all(timing == timings[0] for timing in timings)
