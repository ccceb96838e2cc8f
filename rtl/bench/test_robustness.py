"""Stalls, bad requests and resets, in bulk. protocol.py does the same through AXI4-Stream, with cocotb."""

import itertools
import random

import pytest

from rtl.design import DEGREES
from rtl.model import Stalls
from wattle.fpga import Request

from . import words
from .words import CIPHERTEXT, DECRYPT, ENCRYPT, KEY, LOAD_PUBLIC, PLAINTEXT, segment


def refuses(core, request):
    """Without taking a salt, though one is on offer."""
    outcome = core.exchange(request, [0] * 8)
    return outcome.reply == [words.FAILURE] and outcome.taken == (len(request.pdi), len(request.sdi), 0)


def works(core, case):
    decrypted = core.decrypt(case.ciphertext)
    return (decrypted, core.encrypt(case.message, *case.salts)) == (case.message, case.ciphertext)


def test_stalls_change_no_result(core, case):
    for seed, stalls in enumerate(itertools.product([0, 90], [0, 70], [0, 97], [0, 90])):
        core.stalls = Stalls(*stalls, seed)
        core.load(case.public_key, case.private_key)
        assert works(core, case)
        assert refuses(core, words.decrypt(case.ciphertext[::-1]))


def test_unknown_instructions(keyed, case):
    unknown = [code << 60 for code in set(range(16)) - {2, 3, 4, 5, 7}]
    unknown += [words.ERASE << 60 | 1 << bit for bit in range(60)]
    assert all(refuses(keyed, Request((word,))) for word in unknown)
    assert works(keyed, case)


@pytest.mark.parametrize("stall", [0, 40])
def test_wrong_lengths_and_types(keyed, case, stall):
    keyed.stalls = Stalls(stall, stall, stall, stall)
    longest, size = len(case.message), len(case.ciphertext)
    requests = [segment(ENCRYPT, PLAINTEXT, b"\xff" * n) for n in (longest + 1, 256, 257, 0xFFFF)]
    requests += [words.decrypt((case.ciphertext * 50)[:n]) for n in (0, 1, size - 8, size + 9, 0xFFFF)]
    requests += [segment(ENCRYPT, CIPHERTEXT, b"text"), segment(DECRYPT, PLAINTEXT, case.ciphertext)]
    for request in requests:
        assert refuses(keyed, request)
        assert works(keyed, case)


def test_bytes_beyond_the_length_are_ignored(keyed, case):
    expected = keyed.encrypt(b"abc", *case.salts)
    assert keyed.perform(segment(ENCRYPT, PLAINTEXT, b"abc", fill=b"\xff"), case.salts) == expected
    assert keyed.perform(segment(DECRYPT, CIPHERTEXT, expected, fill=b"\xff")) == b"abc"


def test_a_bad_public_key_leaves_none(keyed, case):
    h = case.public_key[5:]
    bad = [segment(LOAD_PUBLIC, KEY, data) for data in (b"", h[:-1], h + b"\0", h * 2, h[:-1] + b"\xff")]
    for request in [*bad, segment(LOAD_PUBLIC, PLAINTEXT, h)]:
        assert refuses(keyed, request)
        assert refuses(keyed, keyed.driver.encrypt(b""))
        assert refuses(keyed, words.decrypt(case.ciphertext))
        keyed.perform(keyed.driver.load_public_key(case.public_key))
        assert works(keyed, case)


def test_a_bad_private_key_leaves_none(design, keyed, case):
    n = DEGREES[design.set_name]
    good = list(keyed.driver.load_private_key(case.private_key).sdi[3:])
    lists = [[], good[:-1], [*good, 1], good * 3]
    lists += [[*good[:-1], index] for index in (n, 2047, good[-1] + n, good[-1] + 2048, good[-1] + 0x8000)]
    lists += [[*good[:-1], good[earlier]] for earlier in (0, -2, -3, -4)]
    bad = [
        *map(words.private_key, lists),
        words.private_key(good, instruction=0),
        words.private_key(good, kind=4),
    ]
    for request in bad:
        assert refuses(keyed, request)
        assert refuses(keyed, words.decrypt(case.ciphertext))
        keyed.perform(words.private_key(good))
        assert works(keyed, case)
    keyed.perform(words.private_key([0, *range(n - len(good) + 1, n)]))  # the extremes are positions too


def test_operations_need_their_keys(core, case):
    encrypt, decrypt = core.driver.encrypt(case.message), core.driver.decrypt(case.ciphertext)
    for _ in range(2):
        assert refuses(core, encrypt) and refuses(core, decrypt)
        core.perform(core.driver.load_private_key(case.private_key))
        assert refuses(core, encrypt) and refuses(core, decrypt)
        core.perform(core.driver.erase_keys())
        core.perform(core.driver.load_public_key(case.public_key))
        assert core.encrypt(case.message, *case.salts) == case.ciphertext
        assert refuses(core, decrypt)
        core.perform(core.driver.load_private_key(case.private_key))
        assert works(core, case)
        core.perform(core.driver.erase_keys())


def test_a_reset_at_any_time(keyed, case):
    chance = random.Random(3)
    driver = keyed.driver
    operations = [
        (driver.encrypt(case.message), driver.salt(case.salts[-1])),
        (driver.decrypt(case.ciphertext), ()),
        (driver.load_public_key(case.public_key), ()),
        (driver.load_private_key(case.private_key), ()),
        (driver.erase_keys(), ()),
    ]
    for request, salt in operations:
        whole = keyed.exchange(request, salt).cycles
        keyed.load(case.public_key, case.private_key)
        for cycle in (1, 2, 3, whole - 20, whole - 1, *chance.sample(range(whole), 8)):
            assert not keyed.exchange(request, salt, limit=cycle).ended
            keyed.reset(wait=chance.choice([0, 600]))
            assert refuses(keyed, driver.encrypt(b"the keys are gone"))
            keyed.load(case.public_key, case.private_key)
            assert works(keyed, case)
