"""Keys as text: writing PEM, and finding the bytes again in whatever people have made of a file."""

import base64
import binascii
import codecs
import itertools
import re
import unicodedata
from typing import NamedTuple

from ._errors import InvalidKeyError

__all__ = ["HAS_PASSWORD", "Block", "unwrap", "wrap"]

HAS_PASSWORD = "the key is encrypted with a password; decrypt it with `openssl pkey` first"

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, with which it begins
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_ESCAPED_BREAKS = re.compile(r"\\[rnt]")
_ESCAPED_ASCII = re.compile(r"\\u00([2-7][0-9A-Fa-f])")
_QUOTED_PRINTABLE = re.compile("=(?:3D|20|09|0D|0A)")  # its forms of padding and of space
_COLOURS = re.compile(r"\x1b\[[0-9;]*[mK]")
_LINE_COMMENTS = re.compile(r"^[ \t]*//[ \t]", re.MULTILINE)
# Space, invisible characters, and the marks of quoted mail, comments and string literals.
_DECORATION = re.compile("[\\s\u00ad\u200b-\u200f\u2060\ufeff\x1a>|#*;,\"'`\\\\]+")
_MARKER = re.compile(r"-(BEGIN|END)([A-Z0-9_]{1,60})-")
_HEX_PUNCTUATION = re.compile(r"0[xX]|[-:{}]")
_HEX = re.compile(r"[0-9A-Fa-f]+")
_NOT_HEX = re.compile(r"[^0-9A-Fa-f]")
_NAME = re.compile(r"^[^=:]*[=:]")
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f\x7f]")

_LEAST_HEX_DIGITS = 32  # a shorter run is a word or a number in the text around the key
_LEAST_BARE_BASE64 = 100  # characters; any shorter sentence could pass for an ML-KEM seed


class Block(NamedTuple):
    label: str | None  # a PEM label, without its spaces
    data: bytes


def wrap(label: str, data: bytes) -> str:
    """PEM, as RFC 7468 writes it."""
    body = base64.b64encode(data).decode()
    lines = "".join(body[start : start + 64] + "\n" for start in range(0, len(body), 64))
    return f"-----BEGIN {label}-----\n{lines}-----END {label}-----\n"


def unwrap(content: bytes) -> list[Block]:
    """The PEM blocks in `content`; else its hex or base64, decoded; else binary `content` as it is."""
    marked = [name for mark, name in _BYTE_ORDER_MARKS if content.startswith(mark)]
    # Text around a key may begin like a byte-order mark, so PEM is looked for without that guess too.
    texts = [_COLOURS.sub("", _decode(content, encoding)) for encoding in [*marked, "utf-8"]]
    for compact in map(_compact_pem, texts):
        if _MARKER.search(compact):
            return _pem_blocks(compact)
    text, lines = texts[0], _bare_lines(texts[0], commented=True)
    compact = "".join(lines)
    if not content.strip() or (not text.strip("\ufeff \t\r\n") and b"\0\0\0\0" not in content):
        raise InvalidKeyError("the key file is empty")
    if (data := _hex(lines)) is not None:
        return [Block(None, data)]
    if not _is_text(text):
        return [Block(None, content)]
    strays = _NOT_HEX.findall(digits := _HEX_PUNCTUATION.sub("", compact))
    if 0 < len(strays) < len(digits) // 10:
        raise InvalidKeyError(f"the key's hex is damaged: it holds {strays[0]!a}")
    if len(compact) >= _LEAST_BARE_BASE64 and not _NOT_BASE64.search(compact.rstrip("=")):
        return [Block(None, _base64(compact.rstrip("=")))]
    if text.lstrip().startswith(("ssh-", "ecdsa-sha2-")):
        raise InvalidKeyError("this is an SSH key, which Wattle cannot use")
    raise InvalidKeyError("no key found: this is text, but not PEM, hex or base64")


def _decode(content: bytes, encoding: str) -> str:
    """Only the ASCII matters, so a wrong guess at the encoding of the text around a key does no harm."""
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = content.decode("cp1252" if encoding == "utf-8" else encoding, "replace")
    return text.replace("\0", "")  # which reads UTF-16 without a mark too


def _is_text(text: str) -> bool:
    """Random bytes, even as few as a seed's 64, are all but never this close to ASCII."""
    ascii_share = len(text.encode("ascii", "ignore")) / max(len(text), 1)
    return ascii_share > 0.95 and not _CONTROLS.search(text)


def _compact_pem(text: str) -> str:
    """Base64 has "3D" and "//" among its digits, so escapes and comments are told apart line by line."""
    commented = any("//" in line.partition("BEGIN")[0] for line in text.splitlines() if "BEGIN" in line)
    return "".join(_bare_lines(_QUOTED_PRINTABLE.sub("", text), commented=commented)).replace("=", "")


def _bare_lines(text: str, *, commented: bool) -> list[str]:
    """Undo what word processors, mail and programming languages do to text."""
    text = _DASHES.sub("-", text if text.isascii() else unicodedata.normalize("NFKC", text))
    text = _ESCAPED_ASCII.sub(lambda escape: chr(int(escape[1], 16)), _ESCAPED_BREAKS.sub("\n", text))
    text = (_LINE_COMMENTS.sub("", text) if commented else text).replace("\\x", "")
    return [_DECORATION.sub("", line) for line in text.splitlines() if line]


def _pem_blocks(compact: str) -> list[Block]:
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


def _base64(digits: str) -> bytes:
    """`digits` has no padding."""
    if stray := _NOT_BASE64.search(digits):
        raise InvalidKeyError(f"the key's base64 is damaged: it holds {stray[0]!a}")
    try:
        return base64.b64decode(digits + "=" * (-len(digits) % 4))
    except binascii.Error:
        raise InvalidKeyError("the key's base64 is damaged: characters are missing or added") from None


def _hex(lines: list[str]) -> bytes | None:
    """The one long run of lines that hold only hex, of which the first may begin with a name."""
    runs: list[list[str]] = [[]]
    for line in lines:
        digits = _HEX_PUNCTUATION.sub("", line)
        value = _HEX_PUNCTUATION.sub("", _NAME.sub("", line))
        if _HEX.fullmatch(digits):
            runs[-1].append(digits)
        elif _HEX.fullmatch(value) and len(value) >= _LEAST_HEX_DIGITS // 2:
            runs.append([value])
        elif digits and runs[-1]:
            runs.append([])
    long_runs = [digits for digits in map("".join, runs) if len(digits) >= _LEAST_HEX_DIGITS]
    if not long_runs:
        return None
    if len(long_runs) > 1:
        raise InvalidKeyError("the hex is interrupted by other text, or holds more than one key")
    if len(long_runs[0]) % 2:
        raise InvalidKeyError("the hex has an odd number of digits")
    return bytes.fromhex(long_runs[0])
