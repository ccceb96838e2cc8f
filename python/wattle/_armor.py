"""Takes a key's bytes into PEM, and out of the text that holds them.

docs/reference/formats.md lists the forms.
"""

import binascii
import itertools
import json
import re
from typing import NamedTuple

from . import _digits
from ._errors import InvalidKeyError

__all__ = ["HAS_PASSWORD", "MARKER", "Block", "compact_pem", "unwrap", "wrap"]

HAS_PASSWORD = "the key is encrypted with a password; decrypt it with `openssl pkey` first"
MARKER = re.compile(r"-(BEGIN|END)([A-Z0-9_]{1,60})-")
_JSON_ESCAPE = re.compile(r"\\(?:[nrt/]|u[0-9A-Fa-f]{4})")


class Block(NamedTuple):
    label: str | None  # a PEM label, without its spaces
    data: bytes


def wrap(label: str, data: bytes) -> str:
    from asn1crypto import pem

    return str(pem.armor(label, data).decode())


def unwrap(content: bytes) -> list[Block]:
    """The PEM blocks in `content`; else its hex or base64, decoded; else `content` as it is."""
    text = _digits.text_of(content)
    if MARKER.search(compact := compact_pem(text)):
        return _pem_blocks(compact)
    decoded = _digits.decode(text)
    return [Block(None, content if decoded is None else decoded[1])]


def compact_pem(text: str) -> str:
    """Without spacing, padding and escapes. Base64 has no backslash, and no digit after an "="."""
    text = _JSON_ESCAPE.sub(lambda escape: str(json.loads(f'"{escape[0]}"')), text).translate(
        _digits.LINE_ENDS
    )
    unquoted = binascii.a2b_qp(text.encode("ascii", "ignore")).decode("ascii", "ignore")
    return unquoted.translate(_digits.SPACING | dict.fromkeys(b"="))


def _pem_blocks(compact: str) -> list[Block]:
    """asn1crypto's reader would skip damaged digits in silence, and misses any PEM that is not flush left."""
    markers = list(MARKER.finditer(compact))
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
        blocks.append(Block(begin[2], _digits.from_base64(compact[begin.end() : end.start()].strip("-"))))
    return blocks
