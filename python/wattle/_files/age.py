"""age's format, version 1, for X-Wing keys: a file key sealed to each recipient, and the data under it."""

import hmac
import os
import re
from collections.abc import Iterator, Sequence

from .. import _context
from .._errors import DecryptionError, InputError
from .._material import Material
from . import age_header
from .age_header import Stanza
from .chunks import Cipher, FirstChunkError
from .source import Source

__all__ = ["KDF", "SET", "VERSION", "decrypt", "encrypt", "recipient_kind"]

VERSION = 1
SET, KDF = "xwing", "hkdf_sha256"

_TYPE = b"mlkem768x25519"
_INFO = b"age-encryption.org/" + _TYPE
_FILE_KEY_BYTES = _NONCE_BYTES = 16
_KINDS = {_TYPE: SET, b"X25519": "classical X25519", b"scrypt": "passphrase"}
_MOST_KINDS_SHOWN = 3


def encrypt(keys: Sequence[Material], source: Source, bulk: bool) -> Iterator[bytes]:
    if len(keys) > age_header.MOST_STANZAS:
        raise InputError(f"a file has at most {age_header.MOST_STANZAS} recipients, not {len(keys)}")
    file_key, nonce = os.urandom(_FILE_KEY_BYTES), os.urandom(_NONCE_BYTES)
    covered = age_header.encode(_wrap(file_key, key) for key in keys)
    yield b"%s %s\n%s" % (covered, age_header.to_base64(_mac(file_key, covered)), nonce)
    yield from Cipher(_hkdf(nonce, file_key, b"payload")).seal(source, bulk)


def decrypt(keys: Sequence[Material], source: Source, bulk: bool) -> Iterator[bytes]:
    header = age_header.read(source)
    file_key = _find_file_key(header.stanzas, keys)
    if not hmac.compare_digest(_mac(file_key, header.covered), header.mac):
        raise DecryptionError("the file's header was changed: its MAC does not verify")
    try:
        yield from Cipher(_hkdf(source.read(_NONCE_BYTES), file_key, b"payload")).open(source, bulk)
    except FirstChunkError:
        raise DecryptionError("the file's data is damaged, cut short, reordered or extended") from None


def recipient_kind(stanza: Stanza) -> str:
    """What opens a stanza, in words that are safe to show."""
    name = stanza.words[0]
    if name in _KINDS:
        return _KINDS[name]
    if name in (b"ssh-rsa", b"ssh-ed25519"):
        return "classical SSH"
    return f"plugin {name.decode()}" if re.fullmatch(rb"[\w.+-]{1,24}", name) else "plugin"


def _hkdf(salt: bytes, secret: bytes, info: bytes) -> bytes:
    """One block of HKDF-SHA256."""
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")


def _mac(file_key: bytes, covered: bytes) -> bytes:
    return hmac.digest(_hkdf(b"", file_key, b"header"), covered, "sha256")


def _wrap(file_key: bytes, key: Material) -> Stanza:
    enc, sender = _context.encapsulate(_context.setup_of(SET, KDF), key.public_bytes())
    _context.schedule(sender, _INFO)
    return Stanza([_TYPE, age_header.to_base64(enc)], sender.seal(file_key))


def _find_file_key(stanzas: list[Stanza], keys: Sequence[Material]) -> bytes:
    ours = [stanza for stanza in stanzas if stanza.words[0] == _TYPE]
    identities = [key for key in keys if key.parameters.name == SET]
    for key in identities:
        for stanza in ours:
            if file_key := _unwrap(stanza, key):
                return file_key
    others = list(dict.fromkeys(recipient_kind(stanza) for stanza in stanzas if stanza.words[0] != _TYPE))
    named = ", ".join(others[:_MOST_KINDS_SHOWN])
    if not ours:
        raise DecryptionError(f"this age file has no X-Wing recipient, only: {named}; open it with `age -d`")
    if not identities:
        raise DecryptionError(
            f"the file is for a key of {SET}, and this key belongs to {keys[0].parameters.name}"
        )
    also = f"; Wattle cannot open it for its other recipients: {named}" if others else ""
    raise DecryptionError(f"decryption failed: the file is for another key, or its header is damaged{also}")


def _unwrap(stanza: Stanza, key: Material) -> bytes | None:
    setup = _context.setup_of(SET, KDF)
    enc = age_header.from_base64(stanza.words[1]) if len(stanza.words) == 2 else b""
    if (len(enc), len(stanza.body)) != (setup.scheme.ciphertext_bytes, _FILE_KEY_BYTES + _context.TAG_BYTES):
        raise DecryptionError("the file's header is damaged: an X-Wing stanza has the wrong shape")
    try:
        recipient = _context.decapsulate(setup, key.private_bytes(), enc)
    except DecryptionError:
        raise DecryptionError(
            "the file's header is damaged: its X25519 share gives a secret of zero"
        ) from None
    _context.schedule(recipient, _INFO)
    try:
        return recipient.open(stanza.body)
    except DecryptionError:
        return None
