"""wattle.hpke against other implementations' vectors, against a live peer, and when misused."""

import copy
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import hpke as peer
from cryptography.hazmat.primitives import serialization
from package.support import ONE_PER_SECURE_FAMILY, SECURE_SETS, flipped, vectors

import wattle
from lab.keys import key_of, recorded_rng
from wattle import DecryptionError, InputError, InvalidKeyError, _sets, hpke

KEMS = {0x40: "mlkem512", 0x41: "mlkem768", 0x42: "mlkem1024"}
KDFS = {0x01: "hkdf-sha256", 0x11: "shake256"}
CASES = [c for c in vectors("hpke")["cases"] if c["kem"] in KEMS and c["kdf"] in KDFS and c["aead"] == 3]
PSK = {"psk": bytes(range(32)), "psk_id": b"sensor"}


def exchange(set_name="mlkem768", kdf="shake256", **inputs):
    suite, key = hpke.Suite(set_name, kdf, allow_legacy=True), key_of(set_name)
    enc, sender = suite.sender(key.public_key, **inputs)
    return sender, suite.recipient(key, enc, **inputs)


def test_no_vector_is_lost():
    assert len(CASES) == 22


@pytest.mark.parametrize("case", CASES, ids=lambda c: f"{KEMS[c['kem']]}-{KDFS[c['kdf']]}-{c['mode']}")
def test_vectors_as_recipient_and_as_sender(case, monkeypatch):
    suite = hpke.Suite(KEMS[case["kem"]], kdf=KDFS[case["kdf"]], aead="chacha20poly1305")
    inputs = {name: case[name] for name in ("info", "psk", "psk_id")}
    expanded = wattle.hazmat.scheme(suite.kem).keygen_from_seed(case["private_key"])[1]
    recipients = [suite.recipient(key, case["enc"], **inputs) for key in (case["private_key"], expanded)]
    monkeypatch.setattr(suite._setup, "rng", recorded_rng(case["encap_randomness"]))
    enc, sender = suite.sender(case["public_key"], **inputs)
    assert enc == case["enc"]

    sent = 0
    for message in case["messages"]:
        for _ in range(sent, message["seq"]):
            sender.seal(b"")
        assert sender.seal(message["plaintext"], message["aad"]) == message["ciphertext"]
        sent = message["seq"] + 1
        for recipient in recipients:
            assert (
                recipient.open(message["ciphertext"], message["aad"], message["seq"]) == message["plaintext"]
            )
    for export in case["exports"]:
        for side in (sender, *recipients):
            assert side.export(export["context"], export["length"]) == export["value"]


@pytest.mark.parametrize("kdf", KDFS.values())
@pytest.mark.parametrize("set_name", ["mlkem768", "mlkem1024"])
def test_live_with_cryptography_in_both_directions(set_name, kdf):
    ours, key = hpke.Suite(set_name, kdf), key_of(set_name)
    theirs = peer.Suite(
        getattr(peer.KEM, set_name.upper()),
        getattr(peer.KDF, kdf.upper().replace("-", "_")),
        peer.AEAD.CHACHA20_POLY1305,
    )
    their_key = serialization.load_pem_private_key(key.to_pem().encode(), None)
    for size in (0, 1, 63, 64, 65, 1000, 70_001):
        message, info = os.urandom(size), os.urandom(size % 300)
        enc, sender = ours.sender(key.public_key, info)
        assert theirs.decrypt(enc + sender.seal(message), their_key, info) == message
        sealed = theirs.encrypt(message, their_key.public_key(), info)
        assert ours.recipient(key, sealed[: len(enc)], info).open(sealed[len(enc) :]) == message


@pytest.mark.parametrize("set_name", SECURE_SETS)
def test_every_set_in_psk_mode_under_its_id(set_name):
    sender, recipient = exchange(set_name, "hkdf-sha256", info=b"test", **PSK)
    assert recipient.open(sender.seal(b"21.5", b"header"), b"header") == b"21.5"
    assert sender.export(b"", 32) == recipient.export(b"", 32)
    suite_id = b"HPKE" + _sets.find(set_name).kem_id.to_bytes(2, "big") + b"\x00\x01\x00\x03"
    assert suite_id in sender._exporter.raw


def test_order_and_failure():
    sender, recipient = exchange()
    first, second, third = (sender.seal(bytes([number])) for number in range(3))
    assert recipient.open(third, seq=2) == b"\2"
    for wrong in (second, flipped(first, 0), flipped(first, -1), first[:15], first + b"\0"):
        with pytest.raises(DecryptionError):
            recipient.open(wrong)
    with pytest.raises(DecryptionError):
        recipient.open(first, b"other")
    with pytest.raises(DecryptionError):
        recipient.open(first, seq=1 << 32)
    assert [recipient.open(message) for message in (first, second, third)] == [b"\0", b"\1", b"\2"]


@pytest.mark.parametrize("set_name", ONE_PER_SECURE_FAMILY)
def test_any_difference_between_the_sides_fails(set_name):
    suite, key = hpke.Suite(set_name), key_of(set_name)
    enc, sender = suite.sender(key.public_key, **PSK)
    message = sender.seal(b"21.5")
    right = {"private_key": key, "enc": enc, **PSK}
    assert suite.recipient(**right).open(message) == b"21.5"
    for change in (
        {"private_key": wattle.PrivateKey.generate(set_name)},
        {"enc": flipped(enc, 9)},
        {"enc": enc[:-1]},
        {"info": b"x"},
        {"psk": bytes(32)},
        {"psk_id": b"other"},
    ):
        with pytest.raises(DecryptionError):
            suite.recipient(**right | change).open(message)


def test_misuse_names_the_cause():
    suite, key = hpke.Suite(), key_of("mlkem768")
    sender, recipient = exchange(kdf="HKDF_SHA256")
    for error, cause, call in [
        (InputError, "unknown KDF", lambda: hpke.Suite(kdf="shake128")),
        (InputError, "unknown AEAD", lambda: hpke.Suite(aead="aes128gcm")),
        (InputError, "both psk and psk_id", lambda: suite.sender(key.public_key, psk=bytes(32))),
        (InputError, "both psk and psk_id", lambda: suite.sender(key.public_key, psk_id=b"x")),
        (InputError, "at least 32", lambda: suite.sender(key.public_key, psk=bytes(31), psk_id=b"x")),
        (InputError, "limit is 65535", lambda: suite.sender(key.public_key, info=bytes(65536))),
        (InputError, "0 to 8160", lambda: sender.export(b"", 8161)),
        (InputError, "0 to 8160", lambda: sender.export(b"", -1)),
        (InputError, "seq runs", lambda: recipient.open(bytes(16), seq=-1)),
        (InputError, "seq runs", lambda: recipient.open(bytes(16), seq=1 << 64)),
        (InvalidKeyError, "where a public key belongs", lambda: suite.sender(key)),
        (InvalidKeyError, "where a private key belongs", lambda: suite.recipient(key.public_key, b"")),
        (InvalidKeyError, "belongs to mlkem512", lambda: suite.sender(key_of("mlkem512").public_key)),
        (InvalidKeyError, "malformed", lambda: suite.sender(b"\xff" * 1184)),
        (InvalidKeyError, "has 63 bytes", lambda: suite.recipient(bytes(63), bytes(1088))),
        (TypeError, "bytes-like", lambda: sender.seal("21.5")),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_large_buffers_of_every_kind():
    sender, recipient = exchange()
    data = os.urandom(80_000)
    for buffer in (bytearray(data), memoryview(data), memoryview(bytearray(data)).cast("I")):
        assert recipient.open(bytearray(sender.seal(buffer))) == data


def test_threads_never_share_a_nonce():
    sender, recipient = exchange()
    with ThreadPoolExecutor(4) as pool:
        sealed = list(pool.map(sender.seal, [bytes(20_000)] * 400))
    assert len(set(sealed)) == 400
    assert recipient.open(sender.seal(b"next"), seq=400) == b"next"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_sender_cannot_be_duplicated():
    sender, _ = exchange()
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="cannot be copied"):
            duplicate(sender)
    if (child := os.fork()) == 0:
        try:
            sender.seal(b"")
        except wattle.Error:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_a_dropped_context_is_wiped():
    sender, _ = exchange()
    secrets = sender._state, sender._exporter
    assert all(any(secret.raw) for secret in secrets)
    del sender
    assert not any(any(secret.raw) for secret in secrets)
