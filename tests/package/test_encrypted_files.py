"""The format of `wattle encrypt`, held to docs/reference/formats.md by a second implementation."""

import base64
import hashlib
import io
import os
import random
import tracemalloc

import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from package.support import ONE_PER_SECURE_FAMILY, SAMPLES, SECURE_SETS, flipped

import wattle
from lab.keys import key_of
from wattle import DecryptionError

CHUNK, TAG = 65536, 16
HEADER = b"\x89WATTLE\x01" + bytes.fromhex("0041 0011 0003")
START = len(HEADER) + 1088
SIZES = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 3 * CHUNK + 5]


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)] or [b""]


def peer_cipher(public_key, enc, secret):
    """HPKE's one-stage schedule from hashlib and `cryptography`: the AEAD, and the nonce of each chunk."""

    def prefixed(data):
        return len(data).to_bytes(2, "big") + data

    info = HEADER + hashlib.sha256(public_key.public_bytes_raw()).digest() + hashlib.sha256(enc).digest()
    labelled = prefixed(b"") + prefixed(secret) + b"HPKE-v1HPKE" + HEADER[8:] + prefixed(b"secret")
    derived = hashlib.shake_256(labelled + b"\x00\x6c\x00" + prefixed(b"") + prefixed(info)).digest(44)
    base = int.from_bytes(derived[32:], "big")
    return ChaCha20Poly1305(derived[:32]), lambda number: (base ^ number).to_bytes(12, "big")


def peer_key():
    return MLKEM768PrivateKey.from_seed_bytes(key_of("mlkem768").to_bytes())


def peer_encrypt(chunks):
    public_key = peer_key().public_key()
    secret, enc = public_key.encapsulate()
    aead, nonce = peer_cipher(public_key, enc, secret)
    sealed = (aead.encrypt(nonce(i), chunk, bytes([i == len(chunks) - 1])) for i, chunk in enumerate(chunks))
    return HEADER + enc + b"".join(sealed)


def peer_decrypt(file):
    assert file.startswith(HEADER)
    enc, chunks = file[len(HEADER) : START], pieces(file[START:], CHUNK + TAG)
    aead, nonce = peer_cipher(peer_key().public_key(), enc, peer_key().decapsulate(enc))
    return b"".join(aead.decrypt(nonce(i), c, bytes([i == len(chunks) - 1])) for i, c in enumerate(chunks))


@pytest.mark.parametrize("size", SIZES)
def test_both_directions_with_the_second_implementation(size):
    key, data = key_of("mlkem768"), os.urandom(size)
    file = key.public_key.encrypt(data)
    assert len(file) == START + size + TAG * max(1, -(-size // CHUNK))
    assert peer_decrypt(file) == data
    assert key.decrypt(peer_encrypt(pieces(data, CHUNK))) == data


@pytest.mark.parametrize("set_name", SECURE_SETS)
def test_every_set(set_name):
    key = key_of(set_name)
    assert key.decrypt(bytearray(key.public_key.encrypt(b"any length"))) == b"any length"


def test_a_result_is_not_held_twice():
    key, data = key_of("mlkem768"), bytes(64 * CHUNK)
    for convert in (key.public_key.encrypt, key.decrypt):
        tracemalloc.start()
        data = convert(data)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < 1.5 * len(data)


def test_a_source_may_trickle():
    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(min(size, sizes.choice([1, 7, 5000])))

    sizes, key, data = random.Random(1), key_of("mlkem768"), os.urandom(2 * CHUNK)
    file = b"".join(key.public_key.encrypt_stream(Trickle(data)))
    assert b"".join(key.decrypt_stream(Trickle(file))) == peer_decrypt(file) == data


def test_a_dry_non_blocking_source_is_not_the_end():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with open(reader, "rb") as source, open(writer, "wb"), pytest.raises(wattle.Error, match="non-blocking"):
        list(key_of("mlkem768").public_key.encrypt_stream(source))


@pytest.mark.parametrize("set_name", ONE_PER_SECURE_FAMILY)
def test_every_cut_and_every_changed_byte_is_refused(set_name):
    key = key_of(set_name)
    file = key.public_key.encrypt(b"21.5")
    for offset in range(len(file)):
        for damaged in (file[:offset], flipped(file, offset)):
            with pytest.raises(DecryptionError):
                key.decrypt(damaged)


def test_each_kind_of_damage_gets_its_cause():
    key = key_of("mlkem768")
    file, other = (key.public_key.encrypt(bytes(3 * CHUNK)) for _ in range(2))
    start, (first, second, last) = file[:START], pieces(file[START:], CHUNK + TAG)
    for cause, damaged in [
        ("is empty", b""),
        ("not a file that Wattle encrypted", b"Dear Bob, here is the file."),
        ("handled as text", file.decode("latin-1").encode("utf-16")),
        ("handled as text", file.decode("utf-8", "replace").encode()),
        ("format version 2", file[:7] + b"\2" + file[8:]),
        ("KEM 0x0000", file[:8] + b"\0\0" + file[10:]),
        ("KDF 0x0001", file[:10] + b"\0\1" + file[12:]),
        ("for a key of sntrup761", key_of("sntrup761").public_key.encrypt(b"")),
        ("for another key", wattle.PrivateKey.generate().public_key.encrypt(bytes(CHUNK))),
        ("cut short, inside its header", file[:10]),
        ("cut short, before its data", file[:500]),
        ("cut short", start),
        ("^the file is cut short$", start + first + second),
        ("after 131072 bytes", file[:-1]),
        ("after 65536 bytes", start + first + first + last),
        ("after 65536 bytes", start + first + last),
        ("is damaged", start + second + first + last),
        ("is damaged", other[:START] + file[START:]),
        ("bytes after its end", file + b"\n"),
        ("bytes after its end", file + file),
        ("stray bytes", peer_encrypt([bytes(CHUNK), b""])),
    ]:
        with pytest.raises(DecryptionError, match=cause):
            key.decrypt(damaged)


AS_TEXT = {
    "LF to CRLF": lambda file: file.replace(b"\n", b"\r\n"),
    "LF to CRLF, once only": lambda file: file.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
    "LF to CR": lambda file: file.replace(b"\n", b"\r"),
    "CR dropped": lambda file: file.replace(b"\r", b""),
    "universal newlines": lambda file: file.replace(b"\r\n", b"\n").replace(b"\r", b"\n"),
    "a final LF": lambda file: file + b"\n",
    "a final CRLF": lambda file: file + b"\r\n",
    "seven bits": lambda file: bytes(byte & 127 for byte in file),
    "zeros dropped": lambda file: file.replace(b"\0", b""),
    "zeros to spaces": lambda file: file.replace(b"\0", b" "),
    "bad UTF-8 dropped": lambda file: file.decode("utf-8", "ignore").encode(),
    "UTF-8 with a mark": lambda file: file.decode("utf-8", "replace").encode("utf-8-sig"),
    "UTF-32": lambda file: file.decode("latin-1").encode("utf-32"),
}


@pytest.mark.parametrize("way", AS_TEXT)
@pytest.mark.parametrize("set_name", ONE_PER_SECURE_FAMILY)
def test_a_transfer_as_text_is_named(set_name, way):
    key = key_of(set_name)
    for size in (9000, CHUNK + 9000):
        with pytest.raises(DecryptionError, match=r"handled as text.*as binary"):
            key.decrypt(AS_TEXT[way](key.public_key.encrypt(bytes(size))))


@pytest.mark.parametrize("set_name", ONE_PER_SECURE_FAMILY)
def test_a_frozen_file_is_blamed_on_text_only_if_converted(set_name):
    file = (SAMPLES / f"{set_name}.wattle").read_bytes()
    key = wattle.PrivateKey.load(SAMPLES / f"{set_name}.key")
    for cause, damaged in [
        ("line ends were converted", file.replace(b"\n", b"\r\n")),
        ("for another key", flipped(file, 20)),
        ("in base64; decode it first", base64.encodebytes(file)),
        ("in hex; decode it first", file.hex().encode()),
    ]:
        with pytest.raises(DecryptionError, match=cause):
            key.decrypt(damaged)


def test_only_verified_chunks_are_released():
    key, data = key_of("mlkem768"), os.urandom(2 * CHUNK)
    stream = key.decrypt_stream(io.BytesIO(flipped(key.public_key.encrypt(data), -100)))
    assert next(stream) == data[:CHUNK]
    with pytest.raises(DecryptionError):
        next(stream)
