"""wattle.fpga. The other tests run its requests on the core."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wattle
from rtl import vectors
from wattle import fpga

from . import words

SET = "ees1499ep1"
DRIVER = fpga.Driver("EES-1499-ep1")
CASE = vectors.longest(SET)
(TRIT_KEY,) = (v.private_key for v in vectors.read(vectors.DEFAULT, SET).valid if v.private_key[0] == 0xFE)
SUCCESS = 0xE << 60


def test_words_are_as_documented():
    assert DRIVER.encrypt(b"123456789").pdi == (
        0x2 << 60,
        0x4300_0009 << 32,
        0x3132_3334_3536_3738,
        0x39 << 56,
    )
    assert DRIVER.decrypt(CASE.ciphertext) == words.decrypt(CASE.ciphertext)
    assert DRIVER.load_public_key(CASE.public_key).pdi[:2] == (0x4 << 60, 0xC300_080E << 32)
    private = DRIVER.load_private_key(CASE.private_key)
    assert (private.pdi, private.sdi[:3], len(private.sdi)) == ((0x7 << 60,), (0x4000, 0xC300, 316), 161)
    assert private.sdi_bytes[:6] == bytes.fromhex("4000 c300 013c")
    assert DRIVER.erase_keys().pdi_bytes == bytes.fromhex("50000000 00000000")
    assert DRIVER.salt(bytes(range(32)))[:2] == (0x0001_0203, 0x0405_0607)
    assert len(DRIVER.salt()) == 8 and DRIVER.salt() != DRIVER.salt()


def test_a_request_prints_no_secret():
    assert repr(DRIVER.load_private_key(CASE.private_key)) == repr(DRIVER.encrypt(b"secret")) == "Request()"


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary(max_size=247))
def test_a_reply_is_read_as_words_or_bytes(message):
    reply = fpga.Request((*words.segment(0, words.PLAINTEXT, message).pdi[1:], SUCCESS))
    request = DRIVER.decrypt(CASE.ciphertext)
    assert request.result(reply.pdi) == request.result(bytearray(reply.pdi_bytes)) == message


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ([], "does not end with a status"),
        (SUCCESS.to_bytes(8, "little"), "byte order"),
        (bytes(9), "8-byte words"),
        ([-1, SUCCESS], "unsigned"),
        ([SUCCESS], "another request"),
        ([0x4300_0009 << 32, 0, SUCCESS], "lost or gained"),
        ([0x4300_0001 << 32, 0, 0, SUCCESS], "lost or gained"),
        ([0x5300_0001 << 32, 0, SUCCESS], "another request"),
    ],
)
def test_a_damaged_reply_is_an_error(reply, cause):
    with pytest.raises(wattle.InputError, match=cause):
        DRIVER.decrypt(CASE.ciphertext).result(reply)


def test_a_failure_status_raises_what_the_request_suggests():
    for request, kind in [
        (DRIVER.decrypt(CASE.ciphertext), wattle.DecryptionError),
        (DRIVER.load_public_key(CASE.public_key), wattle.InvalidKeyError),
        (DRIVER.load_private_key(CASE.private_key), wattle.InvalidKeyError),
        (DRIVER.encrypt(b""), wattle.Error),
    ]:
        with pytest.raises(wattle.Error, match="the core refused") as raised:
            request.result([words.FAILURE])
        assert raised.type is kind


@pytest.mark.parametrize(
    ("call", "argument", "cause"),
    [
        (fpga.Driver, "ees1087ep2", "implements ees1087ep1 and ees1499ep1"),
        (DRIVER.encrypt, bytes(248), "at most 247 bytes"),
        (DRIVER.decrypt, CASE.ciphertext[1:], "2062 bytes, not 2061"),
        (DRIVER.salt, bytes(24), "32 bytes, not 24"),
        (DRIVER.load_public_key, b"", "not an NTRUEncrypt key"),
        (DRIVER.load_public_key, bytes.fromhex("05db0800"), "libntru"),
        (DRIVER.load_public_key, vectors.longest("ees1087ep1").public_key, "is for ees1087ep1"),
        (DRIVER.load_public_key, CASE.private_key, "this is a private key"),
        (DRIVER.load_public_key, CASE.public_key + b"\0", "2067 bytes, not 2068"),
        (DRIVER.load_private_key, CASE.public_key, "this is a public key"),
        (DRIVER.load_private_key, CASE.private_key[:-1], "2285 bytes, not 2284"),
        (DRIVER.load_private_key, CASE.private_key[:-1] + b"\1", "unused bits"),
        (DRIVER.load_private_key, TRIT_KEY[:-1] + bytes([243]), "out of range"),
        (DRIVER.load_private_key, TRIT_KEY[:-20] + b"\1" * 20, "wrong weight"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(call, argument, cause):
    with pytest.raises(wattle.InputError, match=cause):
        call(argument)
