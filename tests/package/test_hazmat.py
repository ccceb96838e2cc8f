"""The binding: published vectors through Python, errors, buffers and threads."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from package.support import ONE_PER_SECURE_FAMILY, vectors

import wattle
from lab.keys import recorded_rng
from wattle import hazmat
from wattle.hazmat import scheme

pytestmark = pytest.mark.filterwarnings("ignore:rlwe.* is for study")


def exchange(chosen, public, private):
    """(what went in, what came out) for either kind of scheme."""
    if chosen.is_kem:
        ciphertext, secret = chosen.encaps(public)
        return secret, chosen.decaps(private, ciphertext)
    message = bytes(range(chosen.message_bytes))
    return message, chosen.decrypt(private, chosen.encrypt(public, message))


def test_ntru_vectors(monkeypatch):
    data = vectors("ntru-eess")
    for case in data["cases"]:
        ntru = scheme(case["set"])
        salts = b"".join(map(bytes.fromhex, case.get("rejected_b", []))) + case["b"]
        monkeypatch.setattr(ntru, "_rng", recorded_rng(case["seed_f"] + case["seed_g"] + salts))
        assert ntru.keygen() == (case["public_key"], case["private_key"])
        assert ntru.encrypt(case["public_key"], case["message"]) == case["ciphertext"]
    for case in data["cases"] + data["alt_keys"]:
        assert scheme(case["set"]).decrypt(case["private_key"], case["ciphertext"]) == case["message"]
    for case in data["invalid"] + data["noncanonical"]:
        with pytest.raises(wattle.DecryptionError):
            scheme(case["set"]).decrypt(case["private_key"], case["ciphertext"])


@pytest.mark.parametrize("family", ["mlkem", "sntrup"])
def test_kem_vectors(family, monkeypatch):
    data = vectors(family)
    for case in data["cases"]:
        kem = scheme(case["set"])
        monkeypatch.setattr(kem, "_rng", recorded_rng(case["keygen_random"] + case["encaps_random"]))
        assert kem.keygen() == (case["public_key"], case["private_key"])
        assert kem.encaps(case["public_key"]) == (case["ciphertext"], case["shared_secret"])
    for case in data["cases"] + data["rejected"]:
        assert scheme(case["set"]).decaps(case["private_key"], case["ciphertext"]) == case["shared_secret"]


def test_mlkem_takes_seeds_and_refuses_invalid_keys():
    data = vectors("mlkem")
    for case in data["cases"]:
        kem = scheme(case["set"])
        assert kem.keygen_from_seed(case["keygen_random"]) == (case["public_key"], case["private_key"])
        assert kem.decaps(case["keygen_random"], case["ciphertext"]) == case["shared_secret"]
    for case in data["invalid_public_keys"]:
        with pytest.raises(wattle.InvalidKeyError):
            scheme(case["set"]).encaps(case["public_key"])
    for case in data["invalid_private_keys"]:
        with pytest.raises(wattle.InvalidKeyError):
            scheme(case["set"]).decaps(case["private_key"], case["ciphertext"])


@pytest.mark.parametrize("name", hazmat.SET_NAMES)
def test_every_set_round_trips_with_fresh_keys(name):
    chosen = scheme(name)
    public, private = chosen.keygen()
    assert (len(public), len(private)) == (chosen.public_key_bytes, chosen.private_key_bytes)
    assert public != chosen.keygen()[0]
    sent, received = exchange(chosen, public, private)
    wrong_bits = (int.from_bytes(sent, "big") ^ int.from_bytes(received, "big")).bit_count()
    assert len(received) == len(sent) > 0
    assert wrong_bits <= (6 if chosen.family == "rlwe" else 0)


def test_names_are_forgiven():
    assert scheme("ML-KEM-768") is scheme("ml_kem_768") is scheme("mlkem768")
    assert scheme("RLWE-256-vartime").name == "rlwe256_vartime"
    assert pickle.loads(pickle.dumps(scheme("EES443EP1"))) is scheme("ees443ep1")


@pytest.mark.parametrize(
    ("name", "hint"),
    [("sntrup76", "did you mean sntrup761"), ("Kyber768", "incompatible"), ("", "`wattle sets`")],
)
def test_an_unknown_name_gets_a_hint(name, hint):
    with pytest.raises(wattle.InputError, match=hint):
        scheme(name)


def test_ring_lwe_warns_and_wants_a_whole_message():
    with pytest.warns(UserWarning, match="not CCA-secure and sometimes decrypts wrongly"):
        rlwe = scheme("rlwe256")
    with pytest.raises(wattle.InputError, match="too short: rlwe256 takes exactly 32"):
        rlwe.encrypt(rlwe.keygen()[0], b"short")


def test_bad_ntru_input_names_the_cause():
    ntru = scheme("ees443ep1")
    public, private = ntru.keygen()
    ciphertext = ntru.encrypt(public, b"")
    libntru = vectors("libntru-keys")["cases"][0]
    for error, cause, call in [
        (wattle.InputError, "at most 49 bytes", lambda: ntru.encrypt(public, bytes(50))),
        (wattle.InputError, "not a KEM", lambda: ntru.encaps(public)),
        (wattle.InputError, "no seed form", lambda: ntru.keygen_from_seed(bytes(64))),
        (wattle.InvalidKeyError, "where a private key belongs", lambda: ntru.decrypt(public, ciphertext)),
        (wattle.InvalidKeyError, "where a public key belongs", lambda: ntru.encrypt(private, b"")),
        (wattle.InvalidKeyError, "has 614 bytes", lambda: ntru.encrypt(public[:-1], b"")),
        (wattle.InvalidKeyError, "belongs to ees443ep1", lambda: scheme("ees439ep1").encrypt(public, b"")),
        (wattle.InvalidKeyError, "malformed", lambda: ntru.decrypt(private[:615] + bytes(50), ciphertext)),
        (wattle.InvalidKeyError, "libntru", lambda: ntru.encrypt(libntru["public_key"], b"")),
        (wattle.InvalidKeyError, "libntru", lambda: ntru.decrypt(libntru["private_key"], ciphertext)),
        (wattle.DecryptionError, "cut short: it has 609", lambda: ntru.decrypt(private, ciphertext[:-1])),
        (wattle.DecryptionError, "too long", lambda: ntru.decrypt(private, ciphertext + b"\n")),
        (wattle.DecryptionError, "another key", lambda: ntru.decrypt(ntru.keygen()[1], ciphertext)),
    ]:
        with pytest.raises(error, match=cause):
            call()


@pytest.mark.parametrize("name", ["mlkem512", "sntrup653"])
def test_bad_kem_input_names_the_cause(name):
    kem = scheme(name)
    public, private = kem.keygen()
    ciphertext, _ = kem.encaps(public)
    for error, cause, call in [
        (wattle.InputError, "is a KEM", lambda: kem.encrypt(public, b"")),
        (wattle.InputError, "is a KEM", lambda: kem.decrypt(private, ciphertext)),
        (wattle.InvalidKeyError, "has 0 bytes", lambda: kem.encaps(b"")),
        (wattle.InvalidKeyError, "where a private key belongs", lambda: kem.decaps(public, ciphertext)),
        (wattle.DecryptionError, "cut short", lambda: kem.decaps(private, b"")),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_a_failing_generator_is_an_error(monkeypatch):
    ntru = scheme("ees443ep1")
    monkeypatch.setattr(ntru, "_rng", recorded_rng(b""))
    with pytest.raises(wattle.Error, match="random generator failed"):
        ntru.keygen()


def test_any_buffer_is_taken_but_no_text_or_number():
    ntru = scheme("ees443ep1")
    public, private = ntru.keygen()
    ciphertext = ntru.encrypt(bytearray(public), memoryview(b"h-i-")[::2])
    assert ntru.decrypt(memoryview(private), bytearray(ciphertext)) == b"hi"
    for message in ("hi", 2, None):
        with pytest.raises(TypeError):
            ntru.encrypt(public, message)


@pytest.mark.parametrize("name", ONE_PER_SECURE_FAMILY)
def test_threads_share_a_scheme(name):
    chosen = scheme(name)
    start = threading.Barrier(4)

    def work(_):
        public, private = chosen.keygen()
        start.wait()
        return [exchange(chosen, public, private) for _ in range(100)], chosen._work.memory

    with ThreadPoolExecutor(4) as pool:
        results, workspaces = zip(*pool.map(work, range(4)), strict=True)
    assert all(sent == received for pairs in results for sent, received in pairs)
    assert len({id(memory) for memory in workspaces}) == 4
    assert not any(any(memory) for memory in workspaces)
