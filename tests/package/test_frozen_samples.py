"""Files written by release 0.1.0, which every later release must open. Add samples, but never change one."""

import json

import pytest
from package.support import SAMPLES

from wattle import PrivateKey, PublicKey, _keyfile
from wattle._scheme import scheme_of

FINGERPRINTS = json.loads((SAMPLES / "fingerprints.json").read_text())


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_key_files(name):
    for suffix, kind in ((".key", "private"), (".pub", "public")):
        key = _keyfile.load(SAMPLES / f"{name}{suffix}", kind, None)
        assert key.parameters.name == name
        assert _keyfile.to_pem(key) == (SAMPLES / f"{name}{suffix}").read_text()
    assert key.digest().hex() == FINGERPRINTS[name]


@pytest.mark.parametrize(
    ("name", "data"),
    [("mlkem768", bytes(range(256)) * 257), ("sntrup761", b"21.5"), ("ees743ep1", b"")],
    ids=["mlkem768-two-chunks", "sntrup761-short", "ees743ep1-empty"],
)
def test_encrypted_files(name, data):
    key = PrivateKey.load(SAMPLES / f"{name}.key")
    assert key.decrypt((SAMPLES / f"{name}.wattle").read_bytes()) == data
    assert key.public_key == PublicKey.load(SAMPLES / f"{name}.pub")


def test_a_ring_lwe_ciphertext():
    key = _keyfile.load(SAMPLES / "rlwe256.key", "private", None)
    assert scheme_of("rlwe256").decrypt(key.data, (SAMPLES / "rlwe256.raw").read_bytes()) == bytes(range(32))
