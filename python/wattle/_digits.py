"""Bytes written as hex or base64, with the spacing and in the encodings that docs/reference/formats.md lists.

No rule here drops a digit, and each key has a fixed length, so lost or added digits never give another key.
"""

import base64
import re

from ._errors import InvalidKeyError

__all__ = ["LINE_ENDS", "SPACING", "decode", "from_base64", "stray_in_hex", "text_of"]

# Space and quote marks; then what other encodings leave of a byte-order mark, U+00A0, U+0085 and U+2028.
SPACING = dict.fromkeys(map(ord, " \t\r\n\xa0\u2002\u2003\u3000\ufeff>|" + "\udcff\udcfe\udca0\udc85("))
LINE_ENDS = dict.fromkeys(map(ord, "\r\v\f\x85\u2028\u2029"), "\n")
_HEX_PUNCTUATION = re.compile(r"0[xX]|[:,]")
_BRACKETS = "{}\"'`*#;"  # where the text around a key touches its digits
_HEX_DIGITS = frozenset("0123456789ABCDEFabcdef")
_BASE64_DIGITS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")

_LEAST_HEX_DIGITS = 32  # a shorter run is a word or a number in the text around the key
_LEAST_BARE_BASE64 = 100  # characters; any shorter sentence could pass for an ML-KEM seed


def text_of(content: bytes) -> str:
    """A key is ASCII, which most encodings share, and to which UTF-16 and UTF-32 add only zero bytes."""
    return content.decode("utf-8", "surrogateescape").replace("\0", "").translate(LINE_ENDS)


def decode(text: str, least_base64: int = _LEAST_BARE_BASE64) -> tuple[str, bytes] | None:
    """The bytes that hex or bare base64 stands for, after the command that would decode it."""
    if (data := _hex(text)) is not None:
        return "xxd -r -p", data
    digits = text.translate(SPACING).strip(_BRACKETS).rstrip("=")
    if len(digits) >= least_base64 and _BASE64_DIGITS.issuperset(digits) and not _is_nearly_hex(digits):
        return "base64 -d", from_base64(digits)
    return None


def from_base64(digits: str) -> bytes:
    """`digits` has no padding."""
    if stray := _first_outside(_BASE64_DIGITS, digits):
        raise InvalidKeyError(f"the key's base64 is damaged: it holds {stray!a}")
    if len(digits) % 4 == 1:
        raise InvalidKeyError("the key's base64 is damaged: characters are missing or added")
    return base64.b64decode(digits + "=" * (-len(digits) % 4))


def stray_in_hex(text: str) -> str:
    """The first character that spoils what is nearly all hex, or ""."""
    digits = _HEX_PUNCTUATION.sub("", text.translate(SPACING))
    unmarked = digits.replace("\\x", "").replace("-", "").replace("//", "")
    return _first_outside(_HEX_DIGITS, digits) if _is_nearly_hex(unmarked) else ""


def _hex(text: str) -> bytes | None:
    """The one long run of lines that hold only hex, of which the first may begin with a name."""
    runs: list[list[str]] = [[]]
    for spaced in filter(None, text.split("\n")):
        line = spaced.translate(SPACING)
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
