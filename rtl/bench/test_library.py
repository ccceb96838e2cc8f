"""Random operations against the C library: every message length of each design, under stalls too."""

import random

import pytest

import lab
from rtl.design import DEGREES
from rtl.model import Stalls

from . import words

OPERATIONS = 250  # in each direction, for each of the four designs
OPERATIONS_PER_KEY = 25


class Library:
    """The C calls, with randomness that the test supplies."""

    def __init__(self, set_name):
        roots = [f"wattle_{name}" for name in (*DEGREES, "ntru_keygen", "ntru_encrypt", "ntru_decrypt")]
        self.host, self.set = lab.machine("host", roots), f"wattle_{set_name}"
        names = ["PUBLIC_KEY_BYTES", "PRIVATE_KEY_BYTES", "CIPHERTEXT_BYTES", "MESSAGE_BYTES"]
        names += ["KEYGEN_WORK", "ENCRYPT_WORK", "DECRYPT_WORK"]
        sizes = self.host.constants(*(f"WATTLE_{set_name.upper()}_{name}" for name in names))
        self.public_bytes, self.private_bytes, self.ciphertext_bytes, self.longest, *work = sizes
        self.work = self.host.buffer(max(work))

    def call(self, operation, *arguments):
        return self.host.call(
            f"wattle_ntru_{operation}", self.set, *arguments, self.work, len(self.work)
        ).value

    def keygen(self, randomness):
        with self.host.scope():
            public, private = self.host.buffer(self.public_bytes), self.host.buffer(self.private_bytes)
            assert (
                self.call("keygen", public, len(public), private, len(private), self.host.rng(randomness))
                == 0
            )
            return public.read(), private.read()

    def encrypt(self, key, message, salt):
        with self.host.scope():
            out = self.host.buffer(self.ciphertext_bytes)
            assert (
                self.call("encrypt", out, len(out), message, len(message), key, len(key), self.host.rng(salt))
                == 0
            )
            return out.read()

    def decrypt(self, key, ciphertext):
        with self.host.scope():
            out, length = self.host.buffer(self.longest), self.host.buffer(self.host.target.word)
            code = self.call("decrypt", out, len(out), length, ciphertext, len(ciphertext), key, len(key))
            return None if code else out.read()[: length.ints("size")[0]]


@pytest.fixture
def library(design):
    return Library(design.set_name)


def test_agrees_in_both_directions(design, core, case, library):
    chance = random.Random(str(design))
    for number in range(OPERATIONS):
        core.stalls = Stalls(*(chance.choice([0, 0, 10, 50]) for _ in range(4)), seed=number)
        if number % OPERATIONS_PER_KEY == 0:
            public_key, private_key = library.keygen(chance.randbytes(1024))
            core.load(public_key, private_key)
        message = chance.randbytes(number * 37 % (library.longest + 1))  # every length, in a mixed order
        ours, theirs = (chance.randbytes(len(case.salts[0])) for _ in range(2))

        ciphertext = core.encrypt(message, ours)
        assert ciphertext == library.encrypt(public_key, message, ours)
        assert library.decrypt(private_key, ciphertext) == message
        assert core.decrypt(library.encrypt(public_key, message[::-1], theirs)) == message[::-1]


def test_agrees_on_damaged_ciphertexts(design, keyed, case, library):
    chance = random.Random(str(design))
    for _ in range(25):
        damaged = bytearray(case.ciphertext)
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        assert library.decrypt(case.private_key, bytes(damaged)) is None
        assert keyed.complete(words.decrypt(damaged)).reply == [words.FAILURE]
