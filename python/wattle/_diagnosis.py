"""What a file seems to be, where it is not read as a key: to say why not, or to keep an output off it."""

import contextlib
import re
from collections.abc import Container, Iterator

from . import _age_keys, _armor, _digits, _ntru_blob, _sets
from ._errors import InvalidKeyError
from ._material import Material
from ._scheme import SEED_BYTES, scheme_of

__all__ = ["MOST_BYTES", "is_private_key", "may_be_seed", "refuse_text"]

MOST_BYTES = 1_000_000  # in a key file

_CONTROLS = frozenset(map(chr, [*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20), 0x7F]))
_PKCS8_START = re.compile(rb"\x30(?:[\x00-\x7f]|\x81.|\x82..)\x02\x01[\x00\x01]", re.DOTALL)
_PRIVATE_LABEL = re.compile("(?:BEGIN|-END)[A-Z0-9_]{0,60}PRIVATEKEY")  # whatever became of its dashes
_SEED_IN_BASE64 = 86  # digits, before two of padding
_MOST_LAYERS = 4


def refuse_text(content: bytes, data: bytes) -> None:
    """Raise with the cause if `data`, which was unwrapped from `content` without a label, is text."""
    text = _digits.text_of(data)
    compact = _armor.compact_pem(text)
    if data != content:
        is_text = len(data) > SEED_BYTES and (_is_text(data) or _armor.MARKER.search(compact))
        if is_text and (decoded := _digits.decode(_digits.text_of(content))):
            raise InvalidKeyError(
                f"this is a text file, encoded once more; decode it first, with `{decoded[0]}`"
            )
    elif not data.strip() or (len(data) < SEED_BYTES and not text.translate(_digits.SPACING)):
        raise InvalidKeyError("the key file is empty")
    elif _is_text(data):
        raise InvalidKeyError(_why_no_key(text, compact))


def is_private_key(content: bytes) -> bool:
    """Whether a file is recognisably anyone's private key, even one that is damaged or encoded twice."""
    return any(
        _PRIVATE_LABEL.search(_armor.compact_pem(_digits.text_of(data)))
        or _age_keys.IDENTITY.search(_digits.text_of(data))
        or _PKCS8_START.match(data)
        or _ntru_blob.is_private(data)
        or _passes_as_bare_key(data)
        for data in _layers(content)
    )


def may_be_seed(content: bytes, sizes: Container[int] = (SEED_BYTES,)) -> bool:
    """Any bytes of a seed's size that are not text are a seed, and nothing tells one from other data."""
    return any(len(data) in sizes and not _is_text(data) for data in _layers(content))


def _passes_as_bare_key(data: bytes) -> bool:
    """A key has most byte values. That rules out a run of zeros, which Ring-LWE's check would pass."""
    for entry in _sets.ALL:
        fits = entry.family != "ntru" and len(data) == scheme_of(entry.name).private_key_bytes
        if fits and len(set(data)) > 128:
            with contextlib.suppress(InvalidKeyError):
                Material.from_private(entry, data)
                return True
    return False


def _layers(content: bytes) -> Iterator[bytes]:
    """`content`, what its hex or base64 stands for, and so on."""
    with contextlib.suppress(InvalidKeyError):
        for _ in range(_MOST_LAYERS if len(content) <= MOST_BYTES else 0):
            yield content
            if (decoded := _digits.decode(_digits.text_of(content), SEED_BYTES)) is None:
                return
            content = decoded[1]


def _is_text(data: bytes) -> bool:
    """Random bytes, even as few as a seed's 64, are all but never this close to ASCII."""
    text = _digits.text_of(data)
    return len(text.encode("ascii", "ignore")) > 0.8 * len(text) and _CONTROLS.isdisjoint(text)


def _why_no_key(text: str, compact: str) -> str:
    if "BEGIN" in compact and "KEY" in compact:
        return "the PEM text's BEGIN and END lines are damaged: each needs plain hyphens on both sides"
    if stray := _digits.stray_in_hex(text):
        return f"the key's hex is damaged: it holds {stray!a}"
    if text.lstrip().startswith(("ssh-", "ecdsa-sha2-")):
        return "this is an SSH key, which Wattle cannot use"
    if len(compact) == _SEED_IN_BASE64 and text.translate(_digits.SPACING).endswith("=="):
        return "this may be a bare seed in base64, which is not read; decode it first, with `base64 -d`"
    return "no key found: this is text, but not PEM, hex or base64"
