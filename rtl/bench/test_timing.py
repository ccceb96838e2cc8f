"""Cycle counts: their targets, and that nothing secret changes them."""

import random
import re

from rtl import vectors
from rtl.design import MOST_CYCLES, ROOT

from . import words
from .forge import Forge


def timing(outcome):
    return outcome.cycles, outcome.timing


def test_cycles_meet_their_targets_and_match_the_manual(design, keyed, case):
    encrypt = keyed.complete(keyed.driver.encrypt(case.message), case.salts).cycles
    decrypt = keyed.complete(keyed.driver.decrypt(case.ciphertext)).cycles
    assert encrypt <= MOST_CYCLES[design][0]
    assert decrypt <= MOST_CYCLES[design][1]
    row = rf"\| {design.set_name} \| `{design.configuration}` \| {encrypt:,} \| {decrypt:,} \|"
    assert re.search(row, (ROOT / "docs" / "fpga.md").read_text())


def test_encryption_shows_only_the_length(design, core, case):
    chance = random.Random(1)
    for length in (0, 1, len(case.message)):
        seen = set()
        for key in vectors.read(vectors.DEFAULT, design.set_name).valid:
            core.load(key.public_key, key.private_key)
            for message in (bytes(length), b"\xff" * length, chance.randbytes(length)):
                salt = chance.randbytes(len(case.salts[0]))
                seen.add(timing(core.complete(core.driver.encrypt(message), [salt])))
        assert len(seen) == 1


def test_decryption_shows_neither_key_nor_message_nor_failure(design, core, case):
    known = vectors.read(vectors.DEFAULT, design.set_name)
    no_key = core.complete(words.decrypt(case.ciphertext))
    assert no_key.reply == [words.FAILURE]

    for vector in known.valid + known.refused:
        core.load(vector.public_key, vector.private_key)
        assert timing(core.complete(words.decrypt(vector.ciphertext))) == timing(no_key), vector.name

    core.load(case.public_key, case.private_key)
    forge = Forge(design.set_name, case.public_key)
    assert forge.encrypt(case.message, case.salts[-1]).ciphertext == case.ciphertext
    for fault, ciphertext in forge.faults(case.message, case.salts[-1]).items():
        outcome = core.complete(words.decrypt(ciphertext))
        assert (outcome.reply, timing(outcome)) == ([words.FAILURE], timing(no_key)), fault


def test_loading_a_private_key_shows_nothing_of_it(design, core, case):
    good = core.driver.load_private_key(case.private_key).sdi[3:]
    keys = [good, sorted(good), range(len(good)), [7] * len(good), [0xFFFF, *good[1:]]]
    assert len({timing(core.complete(words.private_key(positions))) for positions in keys}) == 1
