"""age's format: against recorded files of age and age-encryption, and live against age itself."""

import base64
import hashlib
import hmac
import io
import json
import os
import random
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from package.support import SAMPLES, VECTORS, assert_refused, flipped, output_of, run

from lab import conda
from lab.keys import key_of, recorded_rng
from wattle import DecryptionError, PrivateKey, _context, _files
from wattle._keys import material_of

CHUNK, TAG = 65536, 16
RUN = 8 * CHUNK  # what the command hands to a thread at once
HEADER = 70 + 1557
RECORDED = json.loads((VECTORS / "xwing-age.json").read_text())
V1 = b"age-encryption.org/v1\n"
NO_MAC = b"--- " + b"A" * 43 + b"\n"


def encrypt(data, *keys, **options):
    return b"".join(_files.encrypt([material_of(key) for key in keys], io.BytesIO(data), **options))


def comment(case):
    return case["comment"]


@pytest.mark.parametrize("case", RECORDED["age"], ids=comment)
def test_what_age_wrote(case):
    key = PrivateKey.parse(case["identity"])
    assert key.decrypt(bytes.fromhex(case["file"])) == bytes.fromhex(case["plaintext"])


@pytest.mark.parametrize("bulk", [False, True])
@pytest.mark.parametrize("case", RECORDED["age_writer"], ids=lambda case: str(case["plaintext_length"]))
def test_the_same_randomness_gives_the_same_file(case, bulk, monkeypatch):
    keys = [PrivateKey.parse(identity) for identity in case["identities"]]
    data = hashlib.shake_256(bytes.fromhex(case["plaintext_seed"])).digest(case["plaintext_length"])
    rng = recorded_rng(bytes.fromhex("".join(case["encaps_random"])))
    monkeypatch.setattr(_context.setup_of("xwing", "hkdf_sha256"), "rng", rng)
    monkeypatch.setattr(
        os, "urandom", io.BytesIO(bytes.fromhex(case["file_key"] + case["payload_nonce"])).read
    )
    file = encrypt(data, *keys, bulk=bulk)
    assert (len(file), hashlib.sha256(file).hexdigest()) == (case["file_length"], case["file_sha256"])
    assert all(key.decrypt(file) == data for key in keys)


@pytest.mark.parametrize("case", RECORDED["age_refused"], ids=comment)
def test_what_age_refuses(case):
    with pytest.raises(DecryptionError):
        PrivateKey.parse(case["identity"]).decrypt(bytes.fromhex(case["file"]))


def test_the_frozen_samples():
    key = PrivateKey.load(SAMPLES / "xwing.identity")
    assert key.decrypt((SAMPLES / "xwing.age").read_bytes()) == b"21.5"
    assert key.decrypt((SAMPLES / "xwing.armored.age").read_bytes()) == bytes(range(256))


@pytest.fixture(scope="module")
def age(from_conda):
    programs = from_conda(conda.AGE) / "bin"

    def call(line, input=b""):
        program, *arguments = line.split()
        return subprocess.run(
            [programs / program, *arguments], input=input, stdout=subprocess.PIPE, check=True
        ).stdout

    return call


@pytest.mark.parametrize("armored", [False, True])
def test_both_directions_with_age_at_each_boundary(age, folder, armored):
    key = key_of("xwing")
    key.save("a.key")
    key.public_key.save("a.pub")
    edges = [n + d for n in (CHUNK, 2 * CHUNK, RUN, 2 * RUN, 6 * RUN) for d in (-1, 0, 1)]
    for size in [0, 1, 2, 3, 21, *edges]:  # 21 bytes fill the armor's last line
        data = random.Random(size).randbytes(size)
        theirs = age("age -R a.pub" + " -a" * armored, data)
        for bulk in (False, True):
            ours = encrypt(data, key, armored=armored, bulk=bulk)
            assert len(ours) == len(theirs)
            assert age("age -d -i a.key", ours) == data
            assert b"".join(_files.decrypt([material_of(key)], io.BytesIO(theirs), bulk=bulk)) == data


def test_the_commands_with_age(age, folder):
    output_of("keygen", "X-Wing", "-o", "ours")
    age("age-keygen -pq -o theirs.txt")
    age("age-keygen -o classical.txt")
    recipient = age("age-keygen -y theirs.txt")
    assert output_of("pubkey", "theirs.txt") == recipient
    assert age("age-keygen -y ours.key") == Path("ours.pub").read_bytes()

    file = output_of("encrypt", "-a", "-k", "ours.pub", "-k", recipient.decode().strip(), input=b"21.5")
    assert age("age -d -i theirs.txt", file) == age("age -d -i ours.key", file) == b"21.5"
    facts = json.loads(output_of("inspect", "--json", "-", input=file))
    assert (facts["set"], facts["armored"], facts["recipients"]) == ("xwing", True, {"xwing": 2})

    Path("all.txt").write_bytes(
        b"".join(Path(n).read_bytes() for n in ("classical.txt", "theirs.txt", "ours.key"))
    )
    assert output_of("decrypt", "-k", "all.txt", input=age("age -R ours.pub", b"21.5")) == b"21.5"

    classical = age("age-keygen -y classical.txt").decode().strip()
    assert_refused(run("encrypt", "-k", classical), "classical X25519 recipient")
    assert_refused(run("decrypt", "-k", "classical.txt"), "classical X25519 identity")
    assert_refused(
        run("decrypt", "-k", "ours.key", input=age(f"age -r {classical}")), "only: classical X25519"
    )


def test_only_x_wing_has_armor_and_several_recipients(folder):
    for name in ("xwing", "mlkem768", "sntrup761"):
        key_of(name).save(f"{name}.key")
        key_of(name).public_key.save(f"{name}.pub")
    assert_refused(run("encrypt", "-a", "-k", "mlkem768.pub", "-o", "out"), "can have armor")
    assert_refused(run("encrypt", "-k", "xwing.pub", "-k", "mlkem768.pub", "-o", "out"), "several recipients")
    assert not Path("out").exists()

    PrivateKey.generate().save("other.key")
    file = key_of("mlkem768").public_key.encrypt(b"21.5")
    assert output_of("decrypt", "-kxwing.key", "-kother.key", "-kmlkem768.key", input=file) == b"21.5"
    assert output_of("decrypt", "-kmlkem768.key", "-kother.key", input=file) == b"21.5"


def with_stanza(stanza, monkeypatch):
    """An authentic file whose header has one more stanza."""
    with monkeypatch.context() as patch:
        patch.setattr(os, "urandom", bytes)
        file = encrypt(b"21.5", key_of("xwing"))
    covered = V1 + stanza + file[len(V1) : HEADER - 45]
    mac_key = hmac.digest(hmac.digest(b"", bytes(16), "sha256"), b"header\1", "sha256")
    return (
        covered + b" " + base64.b64encode(hmac.digest(mac_key, covered, "sha256"))[:-1] + file[HEADER - 1 :]
    )


@pytest.mark.parametrize(
    "stanza",
    [
        b"-> grease !~ x\n\n",
        b"-> MLKEM768X25519\n" + b"A" * 64 + b"\n\n",
        b"-> a" + b" b" * 128 + b"\nAA\n",
        b"-> a\n\n" * 1023,
    ],
    ids=["empty body", "full line", "129 words", "1024 stanzas"],
)
def test_other_stanzas_are_passed_over(stanza, monkeypatch):
    assert key_of("xwing").decrypt(with_stanza(stanza, monkeypatch)) == b"21.5"


@pytest.mark.parametrize(
    ("stanza", "cause"),
    [
        (b"-> a" + b" b" * 129 + b"\n\n", "limit of 129"),
        (b"-> a\n\n" * 1024, "over 1024 recipients"),
        (b"-> a\n" + (b"A" * 64 + b"\n") * 33000 + b"\n", "over 2 MiB"),
        (b"-> a  b\n\n", "empty word"),
        (b"->\n\n", "begins no stanza"),
        (b"-> \xe9\n\n", "begins no stanza"),
        (b"-> a\n", "too long"),
        (b"-> a\n" + b"A" * 68 + b"\n", "too long"),
        (b"-> a\nAB\n", "bad base64"),
        (b"-> a\nAA==\n", "bad base64"),
        (b"-> mlkem768x25519 AAAA\n" + b"A" * 43 + b"\n", "wrong shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_header_is_refused_although_its_mac_is_right(stanza, cause, monkeypatch):
    with pytest.raises(DecryptionError, match=cause):
        key_of("xwing").decrypt(with_stanza(stanza, monkeypatch))


@pytest.mark.parametrize("start", [V1, V1 + b"-> ", _files.age_armor.BEGIN + b"\n", b" "])
def test_an_endless_header_takes_bounded_memory(start):
    class Endless(io.BytesIO):
        def read(self, size):
            return super().read(size) or start[-1:].replace(b"\n", b"A") * size

    key = key_of("xwing")
    tracemalloc.start()
    with pytest.raises(DecryptionError):
        list(key.decrypt_stream(Endless(start)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 << 20


def test_every_cut_and_every_changed_byte_is_refused():
    key = key_of("xwing")
    file = key.public_key.encrypt(b"21.5")
    for offset in range(len(file)):
        for damaged in (file[:offset], flipped(file, offset)):
            with pytest.raises(DecryptionError):
                key.decrypt(damaged)


@pytest.mark.parametrize("set_name", ["xwing", "mlkem768"])
def test_damage_far_into_a_file_leaves_no_output(set_name, folder):
    key, data = key_of(set_name), random.Random(1).randbytes(5 * RUN)
    key.save("a.key")
    file, sealed = key.public_key.encrypt(data), CHUNK + TAG
    for cause, damaged, good in [
        ("the file is cut short", file[:-sealed], 38),
        ("after 1703936 bytes", flipped(file, -14 * sealed), 26),
        ("reordered", file[: -3 * sealed] + file[-2 * sealed : -sealed] * 2 + file[-sealed:], 37),
        ("bytes after its end", file + bytes(RUN), 39),
    ]:
        Path("in").write_bytes(damaged)
        assert_refused(run("decrypt", "-k", "a.key", "-o", "out", "in"), cause)
        assert sorted(os.listdir()) == ["a.key", "in"]
        pieces = []
        with pytest.raises(DecryptionError):
            pieces.extend(_files.decrypt([material_of(key)], io.BytesIO(damaged), bulk=True))
        assert b"".join(pieces) == data[: good * CHUNK]


def test_each_kind_of_damage_gets_its_cause():
    key = key_of("xwing")
    file, text = key.public_key.encrypt(b"21.5"), encrypt(b"21.5", key, armored=True)
    lines = text.splitlines(keepends=True)
    for cause, damaged in [
        ("other than v1", file.replace(b"/v1", b"/v2")),
        ("line ends were converted", file.replace(b"\n", b"\r\n")),
        ("its encoding was changed", file.decode("latin-1").encode("utf-16")),
        ("a line end was added", file + b"\n"),
        ("in base64; decode it first", base64.encodebytes(file)),
        ("cut short, inside its header", file[:900]),
        ("cut short, before its data", file[: HEADER + 20]),
        ("its MAC does not verify", V1 + b"-> a\n\n" + file[len(V1) :]),
        ("names no recipient", V1 + NO_MAC),
        ("only: passphrase", V1 + b"-> scrypt c2FsdA 18\n\n" + NO_MAC),
        ("only: plugin piv-p256, classical SSH", V1 + b"-> piv-p256\n\n-> ssh-rsa\n\n" + NO_MAC),
        ("for another key", PrivateKey.generate("xwing").public_key.encrypt(b"")),
        ("for a key of mlkem768", key_of("mlkem768").public_key.encrypt(b"")),
        ("saved as UTF-16", text.decode().encode("utf-16")),
        ("must come first", b"Dear Bob,\n" + text),
        ("must come first", b" " + text),
        ("is indented", text.replace(b"\n", b"\n ")),
        ("is indented, cut, joined", b"".join([*lines[:5], b"\n", *lines[5:]])),
        ("no END line", text[:1000]),
        ("no END line", text[:-10]),
        ("after its END line", text + b"Yours, Alice"),
        ("after its END line", text + b" " * 2000),
        ("not whole base64", text.replace(b"=", b"")),
    ]:
        with pytest.raises(DecryptionError, match=cause):
            key.decrypt(damaged)
    with pytest.raises(DecryptionError, match="for a key of xwing, and this key belongs to mlkem768"):
        key_of("mlkem768").decrypt(file)


def test_armor_as_people_save_it():
    key = key_of("xwing")
    text = encrypt(b"21.5", key, armored=True)
    for saved in (
        text.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + text,
        b"\n \n" + text + b"\n\t",
        text.rstrip(),
    ):
        assert key.decrypt(saved) == b"21.5"
    assert_refused(run("inspect", "-", input=text.replace(b"\n", b" \n")), "without spaces")
