"""ML-KEM key files, ciphertexts and secrets, exchanged live with OpenSSL 3.5 and PyPI's `cryptography`."""

import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mlkem
from package.support import output_of

from lab.keys import key_of
from wattle import PrivateKey, PublicKey, _keyfile
from wattle.hazmat import scheme

SETS = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]


@pytest.fixture(scope="module")
def openssl(from_conda):
    """Debian 12's OpenSSL has no ML-KEM."""
    program = from_conda("openssl=3.5") / "bin" / "openssl"

    def run(arguments):
        return subprocess.run([program, *arguments.split()], check=True, stdout=subprocess.PIPE).stdout

    assert run("version").startswith(b"OpenSSL 3.5.")
    return run


def same_secrets():
    ours, theirs = Path("ours").read_bytes(), Path("theirs").read_bytes()
    return len(ours) == 32 and ours == theirs


@pytest.mark.parametrize("name", SETS)
def test_openssl_encapsulates_to_our_files(name, openssl, folder):
    output_of("keygen", name, "-o", "a")
    assert openssl("pkey -in a.key -pubout") == Path("a.pub").read_bytes()
    assert openssl("pkey -in a.key -provparam ml-kem.output_formats=seed-only") == Path("a.key").read_bytes()
    openssl("pkeyutl -encap -pubin -inkey a.pub -out ciphertext -secret theirs")
    output_of("raw", "decaps", "-k", "a.key", "-o", "ours", "ciphertext")
    assert same_secrets()


@pytest.mark.parametrize("name", SETS)
def test_we_encapsulate_to_openssls_files(name, openssl, folder):
    openssl(f"genpkey -algorithm {name} -out a.key -outpubkey a.pub")
    output_of("raw", "encaps", "-k", "a.pub", "--secret", "ours", "-o", "ciphertext")
    openssl("pkeyutl -decap -inkey a.key -in ciphertext -secret theirs")
    assert same_secrets()


@pytest.mark.parametrize("form", ["seed-priv", "seed-only", "priv-only", "bare-seed", "bare-priv"])
@pytest.mark.parametrize("name", SETS)
def test_every_private_form_that_openssl_writes(name, form, openssl, folder):
    openssl(f"genpkey -algorithm {name} -out a.key -outpubkey a.pub")
    openssl("pkeyutl -encap -pubin -inkey a.pub -out ciphertext -secret theirs")
    for encoding in ("-outform PEM", "-outform DER", "-text"):
        content = openssl(f"pkey -in a.key -provparam ml-kem.output_formats={form} {encoding}")
        key = PrivateKey.parse(content)
        assert key.public_key.to_pem() == Path("a.pub").read_text()
        Path("ours").write_bytes(scheme(name).decaps(key.to_bytes(), Path("ciphertext").read_bytes()))
        assert same_secrets()
    key.save("again.key")
    assert openssl("pkey -in again.key -pubout") == Path("a.pub").read_bytes()


@pytest.mark.parametrize("encoding", ["PEM", "DER"])
@pytest.mark.parametrize(
    ("algorithm", "protection", "cause"),
    [
        ("ML-KEM-768", "-passout pass:secret", "password"),
        ("ED25519", "-nocrypt", "ed25519"),
        ("ML-DSA-44", "-nocrypt", "another algorithm"),
    ],
)
def test_openssls_other_keys_are_named(algorithm, protection, cause, encoding, openssl, folder):
    openssl(f"genpkey -algorithm {algorithm} -out a.key")
    with pytest.raises(ValueError, match=cause):
        _keyfile.parse(openssl(f"pkcs8 -topk8 -in a.key {protection} -outform {encoding}"), None, None)


@pytest.mark.parametrize("size", [768, 1024])
def test_cryptography_in_both_directions(size):
    kem, ours = scheme(f"mlkem{size}"), key_of(f"mlkem{size}")
    secret, ciphertext = serialization.load_pem_public_key(ours.public_key.to_pem().encode()).encapsulate()
    assert kem.decaps(ours.to_bytes(), ciphertext) == secret
    assert serialization.load_pem_private_key(ours.to_pem().encode(), None).decapsulate(ciphertext) == secret

    theirs = getattr(mlkem, f"MLKEM{size}PrivateKey").generate()
    for encoding in (serialization.Encoding.PEM, serialization.Encoding.DER):
        public = theirs.public_key().public_bytes(encoding, serialization.PublicFormat.SubjectPublicKeyInfo)
        private = theirs.private_bytes(
            encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        ciphertext, secret = kem.encaps(PublicKey.parse(public).to_bytes())
        assert theirs.decapsulate(ciphertext) == secret
        assert kem.decaps(PrivateKey.parse(private).to_bytes(), ciphertext) == secret
