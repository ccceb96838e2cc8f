"""What tests/schemes leaves open for X-Wing: a live peer, unusual points, seeds' timing, and linking."""

import hashlib
from dataclasses import replace
from random import Random

import pytest
from cryptography.hazmat.primitives import hpke as peer
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from package.support import assert_refused, run, vectors

import lab
from families import ERR_DECRYPT, ERR_KEY, all_families, prepared
from families.xwing import FAMILY, SMALL_ORDER, P
from lab.keys import key_of
from lab.scheme import PREPARED, roots_for
from schemes.harness import CHIPS, Build, Rig, check_case, rig_for, secret_left_on_stack, timing_leak
from wattle import DecryptionError, InvalidKeyError, PublicKey, hazmat, hpke

pytestmark = pytest.mark.usefixtures("package")

CASE = FAMILY.good_case("xwing", "keygen")


def halves(seed):
    expanded = hashlib.shake_256(seed).digest(96)
    return MLKEM768PrivateKey.from_seed_bytes(expanded[:64]), X25519PrivateKey.from_private_bytes(
        expanded[64:]
    )


def combined(*parts):
    return hashlib.sha3_256(b"".join(parts) + rb"\.//^" + b"\\").digest()


def with_point(data, u):
    return data[:-32] + u.to_bytes(32, "little")


@pytest.mark.parametrize("name", ["xwing", "X-Wing", "mlkem768x25519", "MLKEM768-X25519"])
def test_its_names(name):
    assert hazmat.scheme(name).name == hpke.Suite(name).kem == "xwing"


@pytest.mark.parametrize("kdf", ["hkdf-sha256", "shake256"])
def test_hpke_live_with_cryptography_in_both_directions(kdf):
    ours, key, draw = hpke.Suite("xwing", kdf), key_of("xwing"), Random(kdf).randbytes
    their_kdf = getattr(peer.KDF, kdf.upper().replace("-", "_"))
    theirs = peer.Suite(peer.KEM.MLKEM768_X25519, their_kdf, peer.AEAD.CHACHA20_POLY1305)
    their_key = peer.MLKEM768X25519PrivateKey(*halves(key.to_bytes()))
    for size in range(0, 2000, 50):  # enough for the key to prepare itself
        message, info = draw(size), draw(size % 300)
        enc, sender = ours.sender(key.public_key, info)
        assert theirs.decrypt(enc + sender.seal(message), their_key, info) == message
        sealed = theirs.encrypt(message, their_key.public_key(), info)
        assert ours.recipient(key, sealed[: len(enc)], info).open(sealed[len(enc) :]) == message


def test_hpke_vectors_as_recipient():
    kdfs = {0x01: "hkdf-sha256", 0x11: "shake256"}
    cases = [case for case in vectors("hpke")["cases"] if case["kem"] == 0x647A and case["kdf"] in kdfs]
    assert len(cases) == 5
    for case in cases:
        inputs = [case[name] for name in ("private_key", "enc", "info", "psk", "psk_id")]
        recipient = hpke.Suite("xwing", kdfs[case["kdf"]]).recipient(*inputs)
        for each in case["messages"]:
            assert recipient.open(each["ciphertext"], each["aad"], each["seq"]) == each["plaintext"]
        for each in case["exports"]:
            assert recipient.export(each["context"], each["length"]) == each["value"]


def test_random_seeds_give_the_peer_s_public_keys():
    for seed in map(Random(0).randbytes, [32] * 100):
        public = b"".join(half.public_key().public_bytes_raw() for half in halves(seed))
        assert hazmat.scheme("xwing").keygen_from_seed(seed) == (public, seed)


@pytest.mark.parametrize("u", [2, 4, P + 9, 2**255 + 9, 2**256 - 1], ids=hex)
def test_a_point_is_hashed_as_it_came(u):
    """On the twist, beyond p, or with its last bit set."""
    rig, (sk_m, sk_x), point = rig_for(FAMILY, "asan"), halves(CASE.private_key), u.to_bytes(32, "little")
    ss_m, their_point = sk_m.decapsulate(CASE.ciphertext[:-32]), X25519PublicKey.from_public_bytes(point)
    secret = combined(ss_m, sk_x.exchange(their_point), point, CASE.public_key[-32:])
    received = replace(CASE, ciphertext=with_point(CASE.ciphertext, u), secret=secret)
    ss_x = X25519PrivateKey.from_private_bytes(CASE.random[32:]).exchange(their_point)
    secret = combined(ss_m, ss_x, CASE.ciphertext[-32:], point)
    sent = replace(CASE, public_key=with_point(CASE.public_key, u), secret=secret)
    for case in (received, prepared(received)):
        check_case(rig, "decrypt", case)
    for case in (sent,) if u == 2 else (sent, prepared(sent)):
        check_case(rig, "encrypt", case)


@pytest.mark.parametrize("u", [*SMALL_ORDER, 2**255, 2**255 + 1], ids=hex)
def test_a_point_that_gives_zero_is_refused_on_both_sides(u):
    rig, key, enc = rig_for(FAMILY, "asan"), with_point(CASE.public_key, u), with_point(CASE.ciphertext, u)
    check_case(rig, "stream", replace(CASE, public_key=key, error=ERR_KEY))
    for case in (CASE, prepared(CASE)):
        check_case(rig, "decrypt", replace(case, ciphertext=enc, error=ERR_DECRYPT))
    with pytest.raises(InvalidKeyError, match="malformed"):
        PublicKey.from_bytes(key, "xwing")
    with pytest.raises(DecryptionError):
        hpke.Suite("xwing").recipient(CASE.private_key, enc)


def test_a_key_on_the_twist_has_no_prepared_header(tmp_path):
    PublicKey.from_bytes(with_point(CASE.public_key, 2), "xwing").save(path := tmp_path / "twist.pub")
    assert_refused(run("header", "-k", str(path), "--prepared"), "its X25519 point is not on the curve")


def test_prepared_keys_keep_their_first_version():
    keys = prepared(CASE).public_key, prepared(CASE).private_key
    assert [hashlib.sha256(key).hexdigest()[:32] for key in keys] == [
        "6d2f0362c8911f44bdb3fd1ef38a8c42",
        "7af23c4aacfcf12edd08d5ad487786c2",
    ]


# A seed gives ML-KEM's matrix too, on which the time may depend. This holds ML-KEM's d still.
FIXED_MATRIX = """
#include <string.h>
#include "wattle.h"
__typeof__(wattle_mlkem_keygen_from_seed) __real_wattle_mlkem_keygen_from_seed,
    __wrap_wattle_mlkem_keygen_from_seed;
int __wrap_wattle_mlkem_keygen_from_seed(const wattle_mlkem_set *set, uint8_t *pk, size_t pk_cap, uint8_t *sk,
                                         size_t sk_cap, const uint8_t seed[64], void *work, size_t work_len)
{
    memset((void *)(uintptr_t)seed, 0, 32);
    return __real_wattle_mlkem_keygen_from_seed(set, pk, pk_cap, sk, sk_cap, seed, work, work_len);
}
"""


@pytest.mark.wide
@pytest.mark.parametrize("target", [*CHIPS, "cortex-m4"])
def test_key_generation_hides_its_seed_under_one_matrix(target):
    family = replace(FAMILY, time_class=lambda operation, case: None, keygen_is_comparable=True)
    build = Build(target, ("-Wl,--wrap=wattle_mlkem_keygen_from_seed",), (lab.c_source(FIXED_MATRIX),))
    rig = Rig(family, build)
    assert timing_leak(rig, "xwing", "keygen") is None
    assert secret_left_on_stack(rig, "xwing", "keygen") is None
    assert timing_leak(Rig(family, Build(target)), "xwing", "keygen") is not None


def linked(target, roots):
    return {name for name in lab.build.link(lab.TARGETS[target], roots).symbols if name.startswith("wattle_")}


@pytest.mark.parametrize("target", [*CHIPS, "cortex-m4"])
def test_firmware_links_only_the_parts_that_it_names(target):
    others = [name for family in all_families() if family.name != "xwing" for name in family.sets]
    calls = ["wattle_node_announce", "wattle_link_send", "wattle_hpke_encap", "wattle_hpke_decap"]
    kems = ["wattle_hpke_mlkem768_sender", "wattle_hpke_mlkem768_recipient"]
    without = linked(target, [*roots_for(others), *calls, *kems])
    assert [name for name in without if "xwing" in name or "25519" in name] == []

    plain, fast = (linked(target, roots_for([name], ["stream"])) for name in ("xwing", "xwing" + PREPARED))
    assert {"wattle_x25519_climb", "wattle_mlkem768"} <= plain - fast
    assert "wattle_prepared_check_header" in fast - plain
    assert not {"wattle_mlkem_keygen_from_seed", "wattle_x25519_write_table"} & (plain | fast)
