"""The Keccak sponge against hashlib, and each permutation kernel against the portable C."""

import hashlib
import random
import struct
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab

SPONGE = [f"wattle_keccak_{verb}" for verb in ("init", "absorb", "finish", "squeeze", "permute")]
FOUR_WAY = [f"wattle_keccak4_{verb}" for verb in ("clear", "absorb", "permute")]
CHIPS = ["atmega328p", "atmega1284", "atmega2560", "cortex-m0", "cortex-m0-small"]
CHIPS += ["cortex-m3", "cortex-m4", "rv32imc"]
STATE_BYTES = 200
# The rate, the suffix, and the length of a digest if it is fixed.
FUNCTIONS = {
    "sha3_256": (136, 0x06, 32),
    "sha3_512": (72, 0x06, 64),
    "shake_128": (168, 0x1F, None),
    "shake_256": (136, 0x1F, None),
}
STATES = [bytes(STATE_BYTES), b"\xff" * STATE_BYTES] + [
    random.Random(seed).randbytes(STATE_BYTES) for seed in range(6)
]


def expected(name, message, length):
    hasher = hashlib.new(name, message)
    return hasher.digest() if FUNCTIONS[name][2] else hasher.digest(length)


def sponge_output(m, name, pieces, lengths, odd=False):
    rate, suffix, _ = FUNCTIONS[name]
    output = b""
    with m.scope():
        sponge = m.buffer(208)
        m.call("wattle_keccak_init", sponge, rate)
        for piece in pieces:
            m.call("wattle_keccak_absorb", sponge, m.buffer(piece, odd=odd), len(piece))
        m.call("wattle_keccak_finish", sponge, suffix)
        for length in lengths:
            out = m.buffer(length, odd=odd)
            m.call("wattle_keccak_squeeze", sponge, out, length)
            output += out.read()
    return output


def permute(m, state, **options):
    with m.scope():
        buffer = m.buffer(state, secret=True)
        result = m.call("wattle_keccak_permute", buffer, **options)
        return buffer.read(), result


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("target", [*CHIPS, "avr-nomul", "host", "host-portable", "asan", "big-endian"])
def test_messages_around_the_block_boundaries(target, name):
    m = lab.machine(target, SPONGE)
    rate, _, digest_bytes = FUNCTIONS[name]
    length = digest_bytes or 2 * rate + 1
    for size in (0, 1, rate - 1, rate, rate + 1, 2 * rate + 8):
        message = random.Random(size).randbytes(size)
        for odd in (False, True):
            assert sponge_output(m, name, [message], [length], odd) == expected(name, message, length)


@pytest.mark.parametrize("target", ["asan", "atmega328p", "cortex-m4"])
@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    st.sampled_from(["shake_128", "shake_256"]),
    st.lists(st.binary(max_size=400), max_size=5),
    st.lists(st.integers(0, 400), max_size=5),
)
def test_input_and_output_may_be_cut_anywhere(target, name, pieces, lengths):
    m = lab.machine(target, SPONGE)
    assert sponge_output(m, name, pieces, lengths) == expected(name, b"".join(pieces), sum(lengths))


@pytest.mark.parametrize("target", [*CHIPS, "host"])
def test_kernel_agrees_with_its_twin(target):
    m, twin = lab.machine(target, SPONGE), lab.machine("host-portable", SPONGE)
    for state in STATES:
        assert permute(m, state)[0] == permute(twin, state)[0]


@pytest.mark.parametrize("target", CHIPS)
def test_kernel_survives_interrupts(target):
    m = lab.machine(target, SPONGE)
    assert permute(m, STATES[-1], interrupts=True)[0] == permute(m, STATES[-1])[0]


@pytest.mark.parametrize("target", CHIPS)
def test_kernel_takes_one_path_and_leaves_nothing_on_the_stack(target):
    m = lab.machine(target, SPONGE)
    runs = {(permute(m, state)[1].trace, m.dead_stack()) for state in STATES}
    assert len(runs) == 1


def test_valgrind_sees_no_use_of_the_state():
    assert permute(lab.machine("valgrind", SPONGE), STATES[-1])[1].errors == 0


@pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="needs AVX2")
@pytest.mark.parametrize("target", ["host", "asan", "valgrind"])
def test_four_ways_are_four_independent_sponges(target):
    m = lab.machine(target, FOUR_WAY)
    states = m.buffer(b"\xa5" * 4 * STATE_BYTES)

    for size in (0, 7, 8, 34, 71):
        # Way 0 absorbs a second block while the others already squeeze their first.
        messages = [random.Random(way).randbytes(size + (136 if way == 0 else 0)) for way in range(4)]
        for way in range(4):
            m.call("wattle_keccak4_clear", states, way)
        blocks = []
        for step in range(2):
            for way, (rate, suffix, _) in enumerate(FUNCTIONS.values()):
                if step == 0 or way == 0:
                    block = messages[way][step * rate :][:rate]
                    secret = m.buffer(block, secret=True)
                    m.call("wattle_keccak4_absorb", states, way, rate, secret, len(block), suffix)
            assert not m.call("wattle_keccak4_permute", states).errors
            lanes = states.ints("u64")
            blocks.append([struct.pack("<21Q", *lanes[way:84:4]) for way in range(4)])

        assert blocks[1][0][:32] == hashlib.sha3_256(messages[0]).digest()
        assert blocks[0][1][:64] == hashlib.sha3_512(messages[1]).digest()
        assert blocks[0][2] + blocks[1][2] == hashlib.shake_128(messages[2]).digest(2 * 168)
        assert blocks[0][3][:136] + blocks[1][3][:136] == hashlib.shake_256(messages[3]).digest(2 * 136)
