"""Key files: writing them, and working out which key of which set a file holds.

See docs/reference/formats.md.
"""

import contextlib
import hmac
import os
import re
from collections.abc import Iterator
from typing import BinaryIO, Literal, TypeAlias

from . import _age_keys, _armor, _digits, _files, _ntru_blob, _secrets, _sets
from ._diagnosis import MOST_BYTES, refuse_text
from ._errors import InputError, InvalidKeyError
from ._material import Material
from ._scheme import scheme_of

__all__ = ["MOST_BYTES", "Kind", "Path", "load", "named", "only", "parse", "read_all", "to_file", "to_pem"]

Kind: TypeAlias = Literal["public", "private"]
Path: TypeAlias = str | os.PathLike[str]

_OUR_LABEL = re.compile(r"WATTLE(.+)(PUBLIC|PRIVATE)KEY")
# A sequence whose first field is a sequence or a small integer.
_DER_START = re.compile(rb"\x30(?:[\x00-\x80]|\x81.|\x82..|\x83...)(?:\x30|\x02\x01)", re.DOTALL)


def to_file(key: Material) -> bytes:
    """What a key file holds."""
    return (_age_keys.key_file if key.parameters.family == "xwing" else to_pem)(key).encode()


def to_pem(key: Material) -> str:
    parameters = key.parameters
    if not parameters.seed_bytes:  # the standards, whose keys have a form in DER
        return _armor.wrap(f"WATTLE {parameters.name} {key.kind} KEY".upper(), key.data)

    from . import _der

    encode = _der.public_key_info if key.private is None else _der.private_key_info
    return _armor.wrap(f"{key.kind} KEY".upper(), encode(parameters, key.data))


def load(path: Path, kind: Kind | None, set_name: str | None) -> Material:
    with _secrets.naming(path):
        file = open(path, "rb")  # noqa: SIM115
    with file, named(os.fsdecode(path)):
        return parse(file.read(MOST_BYTES + 1), kind, set_name)


def read_all(file: BinaryIO, name: str, kind: Kind | None, set_name: str | None) -> list[Material]:
    """As `parse`, for a file that may list several keys, as age's do. Any error has the file's name."""
    with named(name):
        return _parse_all(file.read(MOST_BYTES + 1), kind, set_name)


@contextlib.contextmanager
def named(name: str) -> Iterator[None]:
    """Puts a file's name on any InvalidKeyError."""
    try:
        yield
    except InvalidKeyError as error:
        raise InvalidKeyError(f"{name}: {error}") from None


def parse(content: bytes, kind: Kind | None, set_name: str | None) -> Material:
    """The key in a file. It must be of `kind` and of the set `set_name`, where those are given."""
    return only(_parse_all(content, kind, set_name))


def only(keys: list[Material]) -> Material:
    """The key of a file that may hold no more than one."""
    if len(keys) > 1:
        raise InvalidKeyError(f"the file holds {len(keys)} keys, where one belongs")
    return keys[0]


def _parse_all(content: bytes, kind: Kind | None, set_name: str | None) -> list[Material]:
    wanted = None if set_name is None else _sets.find(set_name)
    if _files.is_encrypted(content):
        raise InvalidKeyError(
            "this is an encrypted file, where a key belongs; a key under a passphrase is not read"
        )
    if len(content) > MOST_BYTES:
        raise InvalidKeyError("too large for a key file: over 1 MB")
    text = _digits.text_of(content)
    if _age_keys.holds_any(text) and not _armor.MARKER.search(_armor.compact_pem(text)):
        keys = _of_kind(_age_keys.parse(text), kind)
    else:
        keys = _of_kind(_one_key_or_pair(content, wanted), kind)
    return [_of_set(key, wanted) for key in {key.data: key for key in keys}.values()]


def _one_key_or_pair(content: bytes, wanted: _sets.ParameterSet | None) -> list[Material]:
    blocks = list(dict.fromkeys(_armor.unwrap(content)))  # a reply may quote the same key again
    if blocks[0].label is None:
        refuse_text(content, blocks[0].data)
    if len(blocks) > 2:
        raise InvalidKeyError(f"the file holds {len(blocks)} keys; keep each in a file of its own")
    keys = [_identify(block, wanted) for block in blocks]
    if len(keys) > 1 and (keys[0].kind == keys[1].kind or keys[0].public != keys[1].public):
        raise InvalidKeyError("the file holds 2 keys that are not a pair; keep each in a file of its own")
    return keys


def _of_kind(keys: list[Material], kind: Kind | None) -> list[Material]:
    """Where no kind is asked for, private keys come before public ones."""
    if chosen := [key for key in keys if key.kind == (kind or "private")]:
        return chosen
    if kind == "private":
        raise InvalidKeyError("this is a public key, where a private key belongs")
    if kind == "public":
        raise InvalidKeyError("this is a private key, where a public key belongs; `wattle pubkey` gives that")
    return keys


def _of_set(key: Material, wanted: _sets.ParameterSet | None) -> Material:
    if wanted is None or wanted == key.parameters:
        return key
    if wanted.name.removesuffix("_vartime") == key.parameters.name.removesuffix("_vartime"):
        return Material(wanted, key.public, key.private)  # the two samplers share their keys
    raise InvalidKeyError(f"the key belongs to {key.parameters.name}, not {wanted.name}")


def _identify(block: _armor.Block, wanted: _sets.ParameterSet | None) -> Material:
    if block.label is None:
        return _from_unlabelled(block.data, wanted)
    if not block.label.startswith("WATTLE"):
        return _from_der(block.data)
    if (ours := _OUR_LABEL.fullmatch(block.label)) is None:
        raise InvalidKeyError("the PEM label is damaged, or comes from a later Wattle")
    try:
        parameters = _sets.find(ours[1])
    except InputError:
        raise InvalidKeyError(f"the key belongs to {ours[1].lower()}, a set that this Wattle lacks") from None
    return (Material.from_public if ours[2] == "PUBLIC" else Material.from_private)(parameters, block.data)


def _from_unlabelled(data: bytes, wanted: _sets.ParameterSet | None) -> Material:
    if named := _ntru_blob.set_of(data):
        is_public = data.startswith(_ntru_blob.PUBLIC_TAG)
        return (Material.from_public if is_public else Material.from_private)(named, data)
    # A bare key may begin like anything, so a length that fits the named set decides before its first bytes.
    if wanted is not None and (kind := _kind_by_length(wanted, len(data))):
        return (Material.from_public if kind == "public" else Material.from_private)(wanted, data)
    if _ntru_blob.is_libntru(data):
        raise InvalidKeyError(_ntru_blob.LIBNTRU)
    fitting = [entry.name for entry in _sets.ALL if _kind_by_length(entry, len(data))]
    if _ntru_blob.is_reference_der(data) or (not fitting and _DER_START.match(data)):
        return _from_der(data)
    hint = f"their length fits {' or '.join(fitting)}" if fitting else "no set has a key of that length"
    if wanted is not None:
        raise InvalidKeyError(f"these {len(data)} bytes are not a key of {wanted.name}; {hint}")
    if fitting:
        raise InvalidKeyError(
            f"these {len(data)} bytes do not name their set, so give --set (set_name in Python); {hint}"
        )
    raise InvalidKeyError(f"no key found in these {len(data)} bytes; {hint}")


def _kind_by_length(parameters: _sets.ParameterSet, length: int) -> Kind | None:
    if parameters.family == "ntru":
        return None  # its keys name their set
    scheme = scheme_of(parameters.name)
    if length == scheme.private_key_bytes or 0 < length == parameters.seed_bytes:
        return "private"
    return "public" if length == scheme.public_key_bytes else None


def _from_der(der: bytes) -> Material:
    from . import _der

    if _ntru_blob.is_reference_der(der):
        raise InvalidKeyError(_ntru_blob.REFERENCE_DER)
    parameters, public, seed, expanded = _der.parse(der)
    if seed is not None:
        key = Material.from_seed(parameters, seed)
        if expanded is not None and not hmac.compare_digest(expanded, key.private_bytes()):
            raise InvalidKeyError("the private key is damaged: its seed disagrees with its expanded key")
    elif expanded is not None:
        if len(expanded) == parameters.seed_bytes:
            raise InvalidKeyError("the key's DER is malformed: its seed is tagged as an expanded key")
        key = Material.from_private(parameters, expanded)
    else:
        return Material.from_public(parameters, public or b"")
    if public not in (None, key.public):
        raise InvalidKeyError("the private key is damaged: it disagrees with the public key stored beside it")
    return key
