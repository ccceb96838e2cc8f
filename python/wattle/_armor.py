"""Keys as text: PEM, hex and base64, in the forms that docs/formats.md lists.

No rule here drops a digit, and each key has a fixed length, so lost or added digits never give another key.
"""

import base64
import binascii
import contextlib
import itertools
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ._errors import InvalidKeyError

__all__ = ["HAS_PASSWORD", "Block", "has_private_label", "is_text", "layers", "unwrap", "wrap"]

HAS_PASSWORD = "the key is encrypted with a password; decrypt it with `openssl pkey` first"

# Space and quote marks; then what other encodings leave of a byte-order mark, U+00A0, U+0085 and U+2028.
_SPACING = dict.fromkeys(map(ord, " \t\r\n\xa0\u2002\u2003\u3000\ufeff>|" + "\udcff\udcfe\udca0\udc85("))
_LINE_ENDS = dict.fromkeys(map(ord, "\r\v\f\x85\u2028\u2029"), "\n")
_JSON_ESCAPE = re.compile(r"\\(?:[nrt/]|u[0-9A-Fa-f]{4})")
_MARKER = re.compile(r"-(BEGIN|END)([A-Z0-9_]{1,60})-")
_HEX_PUNCTUATION = re.compile(r"0[xX]|[:,]")
_BRACKETS = "{}\"'`*#;"  # where the text around a key touches its digits
_HEX_DIGITS = frozenset("0123456789ABCDEFabcdef")
_BASE64_DIGITS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
_CONTROLS = frozenset(map(chr, [*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20), 0x7F]))

_LEAST_HEX_DIGITS = 32  # a shorter run is a word or a number in the text around the key
_LEAST_BARE_BASE64 = 100  # characters; any shorter sentence could pass for an ML-KEM seed
_SEED_BYTES = 64  # the shortest key
_MOST_LAYERS = 4


class Block(NamedTuple):
    label: str | None  # a PEM label, without its spaces
    data: bytes


def wrap(label: str, data: bytes) -> str:
    from asn1crypto import pem

    return str(pem.armor(label, data).decode())


def unwrap(content: bytes) -> list[Block]:
    """The PEM blocks in `content`; else its hex or base64, decoded; else binary `content` as it is."""
    text = _text(content)
    if _MARKER.search(compact := _compact_pem(text)):
        return _pem_blocks(compact)
    if not content.strip() or (len(content) < _SEED_BYTES and not text.translate(_SPACING)):
        raise InvalidKeyError("the key file is empty")
    if (decoded := _decode_digits(text)) is not None:
        command, data = decoded
        inner = _text(data)
        if len(data) > _SEED_BYTES and (_is_prose(inner) or _MARKER.search(_compact_pem(inner))):
            raise InvalidKeyError(
                f"this is a text file, encoded once more; decode it first, with `{command}`"
            )
        return [Block(None, data)]
    if _is_prose(text):
        raise InvalidKeyError(_why_no_key(text, compact))
    return [Block(None, content)]


def layers(content: bytes) -> Iterator[bytes]:
    """`content`, what its hex or base64 stands for, and so on."""
    with contextlib.suppress(InvalidKeyError):
        for _ in range(_MOST_LAYERS):
            yield content
            if (decoded := _decode_digits(_text(content), _SEED_BYTES)) is None:
                return
            content = decoded[1]


def has_private_label(content: bytes) -> bool:
    """Whether `content` has a BEGIN or END line of anyone's private key, whatever became of its dashes."""
    return bool(re.search("(?:BEGIN|-END)[A-Z0-9_]{0,60}PRIVATEKEY", _compact_pem(_text(content))))


def is_text(content: bytes) -> bool:
    return _is_prose(_text(content))


def _text(content: bytes) -> str:
    """A key is ASCII, which most encodings share, and to which UTF-16 and UTF-32 add only zero bytes."""
    return content.decode("utf-8", "surrogateescape").replace("\0", "").translate(_LINE_ENDS)


def _is_prose(text: str) -> bool:
    """Random bytes, even as few as a seed's 64, are all but never this close to ASCII."""
    return len(text.encode("ascii", "ignore")) > 0.8 * len(text) and _CONTROLS.isdisjoint(text)


def _compact_pem(text: str) -> str:
    """Without spacing, padding and escapes. Base64 has no backslash, and no digit after an "="."""
    text = _JSON_ESCAPE.sub(lambda escape: str(json.loads(f'"{escape[0]}"')), text).translate(_LINE_ENDS)
    unquoted = binascii.a2b_qp(text.encode("ascii", "ignore")).decode("ascii", "ignore")
    return unquoted.translate(_SPACING | dict.fromkeys(b"="))


def _pem_blocks(compact: str) -> list[Block]:
    """asn1crypto's reader would skip damaged digits in silence, and misses any PEM that is not flush left."""
    markers = list(_MARKER.finditer(compact))
    # Other things, such as a certificate or the signature around a mail, matter only if there is no key.
    ours = [m for m in markers if m[2] in ("PUBLICKEY", "PRIVATEKEY") or m[2].startswith("WATTLE")]
    if not ours:
        label = re.sub(r"(?<=.)(PUBLIC|PRIVATE|KEY|BLOCK|REQUEST)", r" \1", markers[0][2])
        if label == "ENCRYPTED PRIVATE KEY":
            raise InvalidKeyError(HAS_PASSWORD)
        raise InvalidKeyError(f"the file holds a PEM {label}, not a key that Wattle can use")
    blocks = []
    for begin, end in itertools.zip_longest(ours[::2], ours[1::2]):
        if begin[1] != "BEGIN":
            raise InvalidKeyError("the PEM text has no BEGIN line: its start is missing")
        if end is None or end[1] != "END":
            raise InvalidKeyError("the PEM text is cut short: it has no END line")
        if end[2] != begin[2]:
            raise InvalidKeyError("the PEM text is damaged: its BEGIN and END lines disagree")
        blocks.append(Block(begin[2], _base64(compact[begin.end() : end.start()].strip("-"))))
    return blocks


def _decode_digits(text: str, least_base64: int = _LEAST_BARE_BASE64) -> tuple[str, bytes] | None:
    """The bytes that hex or bare base64 stands for, after the command that would decode it."""
    if (data := _hex(text)) is not None:
        return "xxd -r -p", data
    digits = text.translate(_SPACING).strip(_BRACKETS).rstrip("=")
    if len(digits) >= least_base64 and _BASE64_DIGITS.issuperset(digits) and not _is_nearly_hex(digits):
        return "base64 -d", _base64(digits)
    return None


def _base64(digits: str) -> bytes:
    """`digits` has no padding."""
    if stray := _first_outside(_BASE64_DIGITS, digits):
        raise InvalidKeyError(f"the key's base64 is damaged: it holds {stray!a}")
    if len(digits) % 4 == 1:
        raise InvalidKeyError("the key's base64 is damaged: characters are missing or added")
    return base64.b64decode(digits + "=" * (-len(digits) % 4))


def _hex(text: str) -> bytes | None:
    """The one long run of lines that hold only hex, of which the first may begin with a name."""
    runs: list[list[str]] = [[]]
    for spaced in filter(None, text.split("\n")):
        line = spaced.translate(_SPACING)
        digits, value = (
            _HEX_PUNCTUATION.sub("", part).strip(_BRACKETS)
            for part in (line, re.split("[=:]", line, maxsplit=1)[-1])
        )
        if _HEX_DIGITS.issuperset(digits):
            runs[-1].append(digits)
        elif _HEX_DIGITS.issuperset(value) and len(value) >= _LEAST_HEX_DIGITS // 2:
            runs.append([value])
        elif runs[-1]:
            runs.append([])
    long_runs = [digits for digits in map("".join, runs) if len(digits) >= _LEAST_HEX_DIGITS]
    if not long_runs:
        return None
    if len(long_runs) > 1:
        raise InvalidKeyError("the hex is interrupted by other text, or holds more than one key")
    if len(long_runs[0]) % 2:
        raise InvalidKeyError("the hex has an odd number of digits")
    return bytes.fromhex(long_runs[0])


def _is_nearly_hex(digits: str) -> bool:
    return sum(digit not in _HEX_DIGITS for digit in digits) < len(digits) // 10


def _first_outside(alphabet: frozenset[str], digits: str) -> str:
    return next((digit for digit in digits if digit not in alphabet), "")


def _why_no_key(text: str, compact: str) -> str:
    digits = _HEX_PUNCTUATION.sub("", text.translate(_SPACING))
    if "BEGIN" in compact and "KEY" in compact:
        return "the PEM text's BEGIN and END lines are damaged: each needs plain hyphens on both sides"
    if _is_nearly_hex(unmarked := digits.replace("\\x", "").replace("-", "").replace("//", "")) and unmarked:
        return f"the key's hex is damaged: it holds {_first_outside(_HEX_DIGITS, digits)!a}"
    if text.lstrip().startswith(("ssh-", "ecdsa-sha2-")):
        return "this is an SSH key, which Wattle cannot use"
    if len(compact) == len(base64.b64encode(bytes(_SEED_BYTES)).rstrip(b"=")) and digits.endswith("=="):
        return "this may be a bare seed in base64, which is not read; decode it first, with `base64 -d`"
    return "no key found: this is text, but not PEM, hex or base64"
