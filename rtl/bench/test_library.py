"""Random operations against the C library: every message length of each design, under stalls too."""

import random

import pytest

import lab
from lab.scheme import OK, Call, Case, roots_for, sizes_from_macros
from rtl.design import DEGREES
from rtl.model import Stalls

from . import words

OPERATIONS = 250  # in each direction, for each of the four designs
OPERATIONS_PER_KEY = 25


class Library:
    """The C calls, with randomness that the test supplies."""

    def __init__(self, set_name):
        self.host, self.set = lab.machine("host", roots_for(DEGREES)), set_name
        self.sizes = sizes_from_macros(self.host, [set_name])[set_name]

    def run(self, operation, **inputs):
        """The inputs with the outputs, or None after an error."""
        with self.host.scope():
            call = Call(self.host, self.sizes, operation, Case(self.set, **inputs))
            return call.completed() if call.run().value == OK else None

    def keygen(self, randomness):
        keys = self.run("keygen", keygen_random=randomness)
        return keys.public_key, keys.private_key

    def encrypt(self, key, message, salt):
        return self.run("encrypt", public_key=key, message=message, random=salt).ciphertext

    def decrypt(self, key, ciphertext):
        done = self.run("decrypt", private_key=key, ciphertext=ciphertext)
        return done.message if done else None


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
        message = chance.randbytes(number * 37 % (library.sizes.message + 1))  # every length, mixed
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
