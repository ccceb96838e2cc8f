"""X-Wing keys as age writes them: an identity is the private key, and a recipient the public one.

Each has a checksum, so however a file was saved or wrapped, what is read is the key or nothing.
"""

import re
from collections.abc import Iterator

from . import _digits, _sets
from ._errors import InvalidKeyError
from ._material import Material
from ._scheme import scheme_of

__all__ = ["IDENTITY", "encode", "holds_any", "key_file", "parse"]

IDENTITY = re.compile(r"AGE-(?:SECRET-KEY-(?:PQ-)?|PLUGIN-[A-Z0-9._+-]{1,40}-)1", re.IGNORECASE)

_SET = "xwing"
_PREFIXES = {"private": "age-secret-key-pq-", "public": "age1pq"}
_CHECKSUM_DIGITS = 6
_DIGIT = "[02-9ac-hj-np-z]"  # no "1", which ends the prefix
_KEY = re.compile(
    rf"(?<![a-z0-9+/])(?:{IDENTITY.pattern}|age1(?P<plugin>[a-z0-9._+-]{{1,40}}1)?(?={_DIGIT}{{20}}))",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"^[\s>\ufeff\udcfe\udcff]{0,80}#.*", re.MULTILINE)
_PIECE_OF_A_KEY = re.compile(rf"{_DIGIT}{{40}}", re.IGNORECASE)
_SSH_KEY = re.compile(r"^\s{0,80}(?:ssh-|ecdsa-sha2-)", re.MULTILINE)
_HOW_TO_MAKE = "`wattle keygen xwing` and `age-keygen -pq` make keys that Wattle can use"


def encode(key: Material) -> str:
    import bech32

    text = bech32.bech32_encode(_PREFIXES[key.kind], bech32.convertbits(key.data, 8, 5) or [])
    return text.upper() if key.kind == "private" else text


def key_file(key: Material) -> str:
    comment = f"# public key: {encode(key.public_half())}\n" if key.kind == "private" else ""
    return f"{comment}{encode(key)}\n"


def holds_any(text: str) -> bool:
    return bool(_KEY.search(text))


def parse(text: str) -> list[Material]:
    """The keys outside the comments. Identities of other kinds are passed over, but a recipient never is."""
    text = _COMMENT.sub("", text)
    keys: list[Material] = []
    foreign: list[InvalidKeyError] = []
    leftovers = [_KEY.split(text, maxsplit=1)[0]]
    for start, rest in _candidates(text):
        kind = next((kind for kind, prefix in _PREFIXES.items() if start[0].lower() == f"{prefix}1"), None)
        if kind is not None:
            key, leftover = _decode(kind, start[0], rest.translate(_digits.SPACING))
            keys.append(key)
            leftovers.append(leftover)
        elif IDENTITY.match(start[0]):
            foreign.append(_foreign(start))
        else:
            raise _foreign(start)
    if _SSH_KEY.search(text):
        raise InvalidKeyError(f"the file holds an SSH key, a classical recipient; {_HOW_TO_MAKE}")
    if not keys:
        raise (foreign[0] if foreign else InvalidKeyError("the file has no key outside its comments"))
    if any(key.kind == "public" for key in keys) and any(map(_PIECE_OF_A_KEY.search, leftovers)):
        raise InvalidKeyError("a recipient in the file is damaged: it does not begin with age1pq1")
    return keys


def _candidates(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each key's prefix, and the text from there to the next one."""
    starts = list(_KEY.finditer(text))
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
        yield start, text[start.end() : end]


def _decode(kind: str, prefix: str, rest: str) -> tuple[Material, str]:
    import bech32

    scheme = scheme_of(_SET)
    size = scheme.private_key_bytes if kind == "private" else scheme.public_key_bytes
    length = -(-8 * size // 5) + _CHECKSUM_DIGITS
    name = "identity" if kind == "private" else "recipient"
    if len(rest) < length:
        raise InvalidKeyError(f"the age {name} is cut short: {length - len(rest)} characters are missing")
    _, values = bech32.bech32_decode(prefix + rest[:length])
    data = bech32.convertbits(values or [], 5, 8, pad=False)
    if not data or len(data) != size:
        raise InvalidKeyError(f"the age {name} is damaged: its checksum does not match")
    check = Material.from_private if kind == "private" else Material.from_public
    return check(_sets.find(_SET), bytes(data)), rest[length:]


def _foreign(start: re.Match[str]) -> InvalidKeyError:
    prefix = start[0].lower()
    if prefix.startswith("age-plugin-"):
        what = f"an identity of age's plugin {prefix.removeprefix('age-plugin-')[:-2]}"
    elif start["plugin"]:
        what = f"a recipient of age's plugin {start['plugin'][:-1].lower()}"
    else:
        what = (
            f"a classical X25519 {'recipient' if prefix == 'age1' else 'identity'}, which is not post-quantum"
        )
    return InvalidKeyError(f"this is {what}; {_HOW_TO_MAKE}")
