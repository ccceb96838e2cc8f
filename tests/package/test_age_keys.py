"""X-Wing's key files: age's two strings, and the DER forms."""

import base64
import json
import textwrap
from pathlib import Path

import pytest
from package.support import SAMPLES, VECTORS, assert_refused, output_of, run

from lab.keys import key_of
from wattle import InvalidKeyError, PrivateKey, PublicKey

RECORDED = json.loads((VECTORS / "xwing-age.json").read_text())
IDENTITY, RECIPIENT = RECORDED["age"][0]["identity"], RECORDED["age"][0]["recipient"]
OTHER = RECORDED["age"][1]["recipient"]
CLASSICAL = "age1" + "q" * 58

# As Bouncy Castle writes them.
PKCS8 = bytes.fromhex("3034020100300d060b2b0601040183e62d81c87a0420")
SPKI = bytes.fromhex("308204d4300d060b2b0601040183e62d81c87a038204c100")


@pytest.mark.parametrize("case", RECORDED["age"], ids=lambda case: case["comment"])
def test_the_files_are_those_of_age(case, folder):
    key = PrivateKey.parse(case["identity"])
    key.save("a.key")
    key.public_key.save("a.pub")
    assert Path("a.key").read_text() == f"# public key: {case['recipient']}\n{case['identity']}\n"
    assert Path("a.pub").read_text() == f"{case['recipient']}\n"
    assert PublicKey.load("a.pub") == key.public_key


def test_the_frozen_samples():
    key = PrivateKey.load(SAMPLES / "xwing.identity")
    assert key.to_bytes() == bytes(range(32))
    assert key.public_key == PublicKey.load(SAMPLES / "xwing.recipient")


@pytest.mark.parametrize("case", RECORDED["xwing"], ids=lambda case: case["seed"][:8])
def test_der_and_bare_bytes(case):
    seed, public = bytes.fromhex(case["seed"]), bytes.fromhex(case["public_key"])
    for kind, prefix, data in ((PrivateKey, PKCS8, seed), (PublicKey, SPKI, public)):
        key = kind.parse(prefix + data)
        assert (key.set_name, key.to_bytes()) == ("xwing", data)
        assert kind.parse(key.to_pem()).to_bytes() == kind.parse(data.hex(), "X-Wing").to_bytes() == data
        assert "".join(key.to_pem().splitlines()[1:-1]) == base64.b64encode(prefix + data).decode()
    assert PrivateKey.parse(seed, "xwing").public_key.to_bytes() == public


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "spaces": lambda text: ("  " + text.replace("\n", " \t\n\n")).encode(),
    "wrapped in a mail": lambda text: "\n".join(
        f"> {part}" for line in text.splitlines() for part in textwrap.wrap(line, 72, break_on_hyphens=False)
    ).encode(),
    "in a sentence": lambda text: f'Here it is: "{text.split()[-1]}". Regards'.encode(),
    "other case": lambda text: text.swapcase().encode(),
    "twice": lambda text: (text + text).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(way):
    key = PrivateKey.parse(SAVED[way](f"# created: today\n# public key: {RECIPIENT}\n{IDENTITY}\n"))
    assert key.to_bytes() == PrivateKey.parse(IDENTITY).to_bytes()
    assert PublicKey.parse(SAVED[way](f"{RECIPIENT}\n")) == key.public_key


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (PublicKey, RECIPIENT[:-5], "cut short: 5 characters"),
        (PublicKey, RECIPIENT[:100] + RECIPIENT[101:] + "q", "checksum"),
        (PrivateKey, IDENTITY[:-1] + "1", "checksum"),
        (PublicKey, f"# {RECIPIENT}", "outside its comments"),
        (PublicKey, f"# public key: {RECIPIENT}\n{IDENTITY}", "this is a private key"),
        (PrivateKey, RECIPIENT, "this is a public key"),
        (PublicKey, f"{RECIPIENT}\n{OTHER}", "2 keys"),
        (PublicKey, f"{RECIPIENT}\n{OTHER[1:]}", "a recipient in the file is damaged"),
        (PublicKey, f"{RECIPIENT}\n{CLASSICAL}", "classical X25519 recipient"),
        (PublicKey, f"{RECIPIENT}\nssh-ed25519 AAAA", "SSH key"),
        (PublicKey, "age1yubikey1" + "q" * 59, "plugin yubikey"),
        (PrivateKey, "AGE-PLUGIN-YUBIKEY-1" + "Q" * 30, "plugin yubikey"),
        (PrivateKey, "AGE-SECRET-KEY-1" + "Q" * 58, "classical X25519 identity"),
        (PrivateKey, "age-encryption.org/v1\n-> scrypt", "passphrase"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_each_refusal_names_its_cause(kind, text, cause):
    with pytest.raises(InvalidKeyError, match=cause):
        kind.parse(text)


def test_a_file_of_recipients(folder):
    Path("team").write_text(f"# Alice\n{RECIPIENT}\n\n# Bob\n{OTHER}\n# {CLASSICAL}\n")
    file = output_of("encrypt", "-k", "team", input=b"21.5")
    assert all(PrivateKey.parse(case["identity"]).decrypt(file) == b"21.5" for case in RECORDED["age"][:2])
    assert len(json.loads(output_of("inspect", "--json", "team"))["fingerprints"]) == 2
    assert_refused(run("header", "-k", "team"), "holds 2 keys")


def test_an_identity_is_never_shown_or_replaced(folder):
    key_of("xwing").public_key.save("a.pub")
    for arguments in (
        ["decrypt", "-k", IDENTITY],
        ["keygen", "-o", IDENTITY.lower()],
        ["sets", IDENTITY[:60]],
    ):
        result = run(*arguments)
        assert result.returncode != 0
        assert IDENTITY[19:40].encode() not in result.stderr.upper()
    for name, content in (("keys.txt", IDENTITY.encode("utf-16")), ("bare.key", bytes(range(100, 164, 2)))):
        Path(name).write_bytes(content)
        assert_refused(run("encrypt", "-k", "a.pub", "--force", "-o", name), "private key")
        assert Path(name).read_bytes() == content
