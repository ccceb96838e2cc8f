"""Ascon-AEAD128 against Bouncy Castle's answers."""

import json
import random

import pytest
from sym.builds import BUILDS, check, machine

import lab
from lab import ascon, symmetric

VECTORS = [
    {name: bytes.fromhex(value) for name, value in vector.items()}
    for vector in json.loads((lab.ROOT / "tests/vectors/ascon.json").read_text())["aead"]
]
CONTEXT_BYTES, NONCE_AT = 56, 24


def context(m, nonce):
    return m.buffer((b"\xa5" * NONCE_AT + nonce).ljust(CONTEXT_BYTES, b"\xa5"))


def tag_after(m, verb, vector, out, text):
    state = context(m, vector["nonce"])
    m.call("wattle_ascon_start", state, m.buffer(vector["key"], odd=True))
    m.call("wattle_ascon_absorb", state, vector["aad"] or None, len(vector["aad"]))
    m.call(f"wattle_ascon_{verb}", state, out, text, len(vector["plaintext"]))
    return state.read()[NONCE_AT:][:16]


def test_the_model_gives_the_known_answers():
    for v in VECTORS:
        assert ascon.seal(v["key"], v["nonce"], v["aad"], v["plaintext"]) == v["sealed"]


@pytest.mark.parametrize("build", ["atmega328p", "cortex-m0", "cortex-m4", "rv32imc", "asan"])
def test_every_number_of_rounds(build):
    for rounds in range(1, 13):
        check(machine(build), random.Random(rounds).randbytes, symmetric.ascon_permute, rounds)


@pytest.mark.parametrize("build", BUILDS)
def test_known_answers(build):
    m = machine(build)
    for number, vector in enumerate(VECTORS[:: 7 if build in ("avr-nomul", "atmega1284+portable") else 1]):
        with m.scope():
            text = m.buffer(vector["plaintext"], odd=number % 2 == 1)
            tag = tag_after(m, "encrypt", vector, text, text)
            assert text.read() + tag == vector["sealed"]
            assert tag_after(m, "decrypt", vector, None, text) == tag
            assert tag_after(m, "decrypt", vector, text, text) == tag
            assert text.read() == vector["plaintext"]


@pytest.mark.parametrize("build", ["atmega328p", "cortex-m0", "asan"])
def test_a_derived_key_is_the_ciphertext_of_zeros(build):
    m = machine(build)
    vectors = [vector for vector in VECTORS if not vector["aad"] and len(vector["plaintext"]) >= 16]
    assert vectors
    for vector in vectors:
        with m.scope():
            key = m.buffer(vector["key"], odd=True)
            m.call("wattle_ascon_derive", context(m, vector["nonce"]), key, key)
            assert key.read() == bytes(
                a ^ b for a, b in zip(vector["plaintext"][:16], vector["sealed"][:16], strict=True)
            )
