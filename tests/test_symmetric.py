"""The symmetric primitives against hashlib, hmac, cryptography and siphash24, on every target."""

import functools
import hashlib
import random
import re

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab import symmetric as sym

ERR_SIZE, ERR_DECRYPT = -1, -3
VARIANTS = {"": (), "portable": lab.PORTABLE_FLAGS, "arduino": lab.ARDUINO_FLAGS, "twins": ()}
TUNED_CHIPS = ["atmega328p", "atmega2560", "cortex-m0"]
CHIPS = [*TUNED_CHIPS, "atmega1284+arduino", "atmega1284+portable", "cortex-m0+portable", "avr-nomul"]
HOSTS = ["host", "host+twins", "host-portable", "asan", "asan-indexing", "big-endian"]
BUILDS = [*CHIPS, *HOSTS, "microbit", "cortex-m4"]
SIZES = [0, 1, 15, 16, 17, 63, 64, 65, 129, 300]
# One call of each kind.
CALLS = [
    (sym.compress, "sha1"),
    (sym.compress, "sha256"),
    (sym.expand, "sha1", 3),
    (sym.expand, "sha256", 3),
    (sym.hmac_sha256, 70, 60),
    (sym.hkdf_expand, 44),
    (sym.chacha20_block,),
    (sym.drbg_fill, 100),
    (sym.poly1305_blocks, 2),
    (sym.seal, 21),
    (sym.unseal, 21),
    (sym.siphash, 21),
]
each_call = pytest.mark.parametrize("call", CALLS, ids=lambda call: f"{call[0].__name__}{list(call[1:])}")


@functools.cache
def machine(build):
    """A target, with a variant after a plus sign. "twins" hides the processor's features from the library."""
    target, _, variant = build.partition("+")
    if variant != "twins":
        return lab.machine(target, sym.ROOTS, flags=VARIANTS[variant])
    if not lab.machine(target, []).constant("WATTLE_AVX2"):
        pytest.skip("only x86-64 chooses kernels at run time")
    m = lab.machine(target, [*sym.ROOTS, "wattle_cpu_probe"])
    assert m.call("wattle_cpu_probe", 0).value == 0
    return m


def draws():
    """Random bytes, both extremes, and runs of the extremes, which make long carries."""
    rng = random.Random(1)
    return [
        rng.randbytes,
        bytes,
        lambda size: b"\xff" * size,
        lambda size: bytes(rng.choices([0xFF, 0xFE, 0, 1], [12, 1, 2, 1], k=size)),
    ]


def check(m, draw, function, *arguments, **options):
    with m.scope():
        return function(m, draw, *arguments, **options)


def check_sizes(build, function, sizes, *arguments):
    draw = random.Random(build).randbytes
    for size in sizes:
        for odd in (False, True):
            check(machine(build), draw, function, size, *arguments, odd=odd)


@each_call
@pytest.mark.parametrize("build", BUILDS)
def test_random_and_extreme_inputs(build, call):
    for draw in draws():
        check(machine(build), draw, *call)


def test_the_checks_can_fail():
    m = lab.machine("host", sym.ROOTS)
    real_call = m.call
    m.call = lambda name, *arguments, **options: real_call(
        name.replace("sha256", "sha1"), *arguments, **options
    )
    with pytest.raises(lab.Fault, match="sha256 expand gave"):
        check(m, bytes, sym.expand, "sha256", 1)


# Hashes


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
        check(machine(build), random.Random(count).randbytes, sym.expand, md, count, first)


@pytest.mark.parametrize("build", BUILDS)
def test_hmac_and_hkdf_lengths(build):
    check_sizes(build, sym.hmac_sha256, [0, 1, 32, 64, 65, 200], 0)
    check_sizes(build, sym.hkdf_expand, [1, 32, 33, 64])


def test_the_longest_hkdf_output():
    check_sizes("asan", sym.hkdf_expand, [255 * 32])


@pytest.mark.parametrize("build", BUILDS)
def test_siphash_lengths(build):
    check_sizes(build, sym.siphash, [*range(18), 127, 128, 255, 256, 263])


# ChaCha20 and Poly1305


@pytest.mark.parametrize("build", BUILDS)
def test_generator_lengths(build):
    check_sizes(build, sym.drbg_fill, [0, 1, 31, 32, 33, 95, 96, 97, 225, 544, 700])


def test_the_generator_works_beyond_64_kb_of_flash():
    m = lab.machine("atmega2560", lab.DRBG_ROOTS, flags=["-Wl,-Ttext=0x10000"])
    check(m, random.Random(0).randbytes, sym.drbg_fill, 100)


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
        cipher, scratch = sym.chacha20_struct(m, key, counter, nonce, odd=False), m.buffer(64)
        first, second = m.buffer(600), m.buffer(10)
        m.call("wattle_chacha20_xor", cipher, scratch, first, None, 600)
        m.call("wattle_chacha20_xor", cipher, scratch, second, None, 10)
        stream = sym.key_stream(key, counter, nonce, 650)
        assert (first.read(), second.read()) == (stream[:600], stream[640:])


@pytest.mark.parametrize("build", BUILDS)
def test_poly1305_carries(build):
    for count in (1, 3, 40, 43):
        for draw in draws():
            check(machine(build), draw, sym.poly1305_blocks, count, odd=count == 3)
    for _ in range(40):
        check(machine(build), draw, sym.poly1305_blocks, 1)


@pytest.mark.parametrize("build", BUILDS)
def test_poly1305_reduces_fully_at_the_end(build):
    m, prime = machine(build), sym.POLY1305_PRIME
    for h in (0, 2**128 - 5, 2**128 - 1, prime - 2**64, prime - 1, prime, prime + 1, 2**130, 5 * 2**128 - 1):
        for s in (0, 1, 2**128 - 1):
            with m.scope():
                mac = m.buffer(bytes(16) + s.to_bytes(16, "little") + h.to_bytes(20, "little"))
                m.call("wattle_poly1305_finish", mac)
                assert sym.little(mac.read()[16:32]) == (h % prime + s) % 2**128


@pytest.mark.parametrize("build", BUILDS)
def test_aead_lengths(build):
    for function in (sym.seal, sym.unseal):
        check_sizes(build, function, SIZES)
        for aad_len in (0, 16, 257):
            check_sizes(build, function, [0, 5], aad_len)


@pytest.mark.parametrize("build", ["asan", "host+twins"])
def test_aead_lengths_around_the_vector_paths(build):
    for function in (sym.seal, sym.unseal):
        check_sizes(build, function, [192, 193, 511, 512, 513, 639, 640, 656, 672, 703, 1024, 65536], 700)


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


# Secrets


@each_call
@pytest.mark.parametrize("build", CHIPS)
def test_the_trace_does_not_depend_on_the_data(build, call):
    results = [check(machine(build), draw, *call) for draw in draws()]
    assert len({(result.cycles, result.trace) for result in results}) == 1


@pytest.mark.parametrize("build", ["valgrind", "valgrind+twins"])
def test_valgrind_sees_no_use_of_a_secret(build):
    """It hides the SHA extensions, so those kernels are only compared with hashlib."""
    m = machine(build)
    for call in [*CALLS, (sym.drbg_fill, 700), (sym.seal, 1300), (sym.unseal, 1300)]:
        assert check(m, random.Random(0).randbytes, *call).errors == 0, m.log()


@each_call
@pytest.mark.parametrize("build", ["atmega328p", "atmega1284+arduino", "cortex-m0"])
def test_nothing_secret_stays_on_the_stack(build, call, monkeypatch):
    m, real_call = machine(build), machine(build).call
    runs = []

    def recording_call(*arguments, **options):
        result = real_call(*arguments, **options)
        runs[-1].append(m.dead_stack())
        return result

    monkeypatch.setattr(m, "call", recording_call)
    for seed in range(2):
        runs.append([])
        check(m, random.Random(seed).randbytes, *call)
    assert runs[0] == runs[1]


@each_call
@pytest.mark.parametrize("build", TUNED_CHIPS)
def test_interrupts_do_no_harm(build, call):
    check(machine(build), random.Random(0).randbytes, *call, interrupts=True)


# What the assembly says of itself


KERNELS = {
    "sha1_compress": lambda count: (sym.compress, "sha1"),
    "sha1_expand": lambda count: (sym.expand, "sha1", count),
    "sha256_compress": lambda count: (sym.compress, "sha256"),
    "sha256_expand": lambda count: (sym.expand, "sha256", count),
    "chacha20_block": lambda count: (sym.chacha20_block,),
    "poly1305_blocks": lambda count: (sym.poly1305_blocks, count),
    "siphash": lambda count: (sym.siphash, 8 * count),
}
HEAD = r"void wattle_{}\(.*?Stack +(\d+) bytes.*?Cycles +([\d,]*\d)(?: \+ ([\d,]*\d))?"


@pytest.mark.parametrize(
    ("build", "arch", "return_address", "absent"),
    [("atmega328p", "avr", 2, "sha1_expand"), ("cortex-m0", "armv6m", 0, "")],
)
def test_the_stated_stack_and_cycles(build, arch, return_address, absent):
    for name in KERNELS.keys() - {absent}:
        source = lab.ROOT / f"src/wattle/arch/{arch}/{name.partition('_')[0]}_{arch}.S"
        stated = re.search(HEAD.format(name), source.read_text(), re.DOTALL).groups("0")
        stack, base, each = (int(number.replace(",", "")) for number in stated)
        for count in (1, 4):
            result = check(machine(build), bytes, *KERNELS[name](count))
            assert (name, result.stack - return_address, result.cycles) == (name, stack, base + each * count)
