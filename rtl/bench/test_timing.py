"""Cycle counts: their targets, and that nothing secret changes them."""

import random

from lab import ROOT
from rtl import model, vectors
from rtl.design import DESIGNS, MOST_CYCLES, PUBLISHED, recorded

from . import words
from .forge import Forge


def timing(outcome):
    return outcome.cycles, outcome.timing


def test_cycles_meet_their_targets(design):
    encrypt, decrypt = model.cycles(design)
    assert encrypt <= MOST_CYCLES[design][0]
    assert decrypt <= MOST_CYCLES[design][1]
    figures = recorded()[str(design)]
    assert (figures["encrypt_cycles"], figures["decrypt_cycles"]) == (encrypt, decrypt), "run `make synth`"


def test_the_manual_gives_the_recorded_figures():
    figures, manual = recorded(), " ".join((ROOT / "docs/reference/fpga.md").read_text().split())
    rows = [(each.set_name, f"`{each.configuration}`", figures[str(each)]) for each in DESIGNS]
    rows += [(set_name, "published", row) for set_name, row in PUBLISHED.items()]
    for set_name, design, row in rows:
        cells = " | ".join(f"{figure:,}" for figure in row.values())
        assert f"| {set_name} | {design} | {cells} " in manual
    routed = "{mhz} MHz, in {luts:,} LUT4s, {flip_flops:,} flip-flops and {block_rams} block RAMs"
    assert routed.format(**figures["ecp5"]) in manual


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
