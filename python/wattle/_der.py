"""ML-KEM and X-Wing keys in DER: SubjectPublicKeyInfo, and PKCS#8 with a seed, an expanded key or both.

Each level is taken apart where its shape is known, so nesting in the input never drives a recursion.
"""

from typing import NamedTuple

from asn1crypto import parser

from . import _sets
from ._armor import HAS_PASSWORD
from ._errors import InvalidKeyError
from ._scheme import scheme_of

__all__ = ["Fields", "parse", "private_key_info", "public_key_info"]

_INTEGER, _BIT_STRING, _OCTET_STRING, _OID, _SEQUENCE = 0x02, 0x03, 0x04, 0x06, 0x30
_SEED, _ATTRIBUTES, _PUBLIC_KEY = 0x80, 0xA0, 0x81  # context-specific tags
_MOST_FIELDS = 5


class Fields(NamedTuple):
    """What a structure held. Nothing has checked yet that the parts agree."""

    parameters: _sets.ParameterSet
    public: bytes | None = None
    seed: bytes | None = None
    expanded: bytes | None = None


def public_key_info(parameters: _sets.ParameterSet, key: bytes) -> bytes:
    return _emit(_SEQUENCE, _emit(_SEQUENCE, _emit(_OID, parameters.oid)), _emit(_BIT_STRING, b"\0", key))


def private_key_info(parameters: _sets.ParameterSet, key: bytes) -> bytes:
    """PKCS#8 of a seed, or of an expanded key whose seed is lost. X-Wing's seed has no tag."""
    tag = _SEED if len(key) == parameters.seed_bytes else _OCTET_STRING
    inner = key if parameters.family == "xwing" else _emit(tag, key)
    algorithm = _emit(_SEQUENCE, _emit(_OID, parameters.oid))
    return _emit(_SEQUENCE, _emit(_INTEGER, b"\0"), algorithm, _emit(_OCTET_STRING, inner))


def parse(der: bytes) -> Fields:
    tags, values = _split(der)
    if tags != (_SEQUENCE,):
        raise _malformed("it is not one sequence")
    tags, values = _split(values[0])
    if tags == (_SEQUENCE, _BIT_STRING):
        return Fields(_algorithm(values[0]), public=_bits(values[1]))
    if tags == (_SEQUENCE, _OCTET_STRING):
        raise InvalidKeyError(HAS_PASSWORD)
    optional = ((), (_ATTRIBUTES,), (_PUBLIC_KEY,), (_ATTRIBUTES, _PUBLIC_KEY))
    if tags[:3] != (_INTEGER, _SEQUENCE, _OCTET_STRING) or tags[3:] not in optional:
        raise _malformed("it is neither SubjectPublicKeyInfo nor PKCS#8")
    if values[0] not in (b"\0", b"\1"):
        raise _malformed("its PKCS#8 version is unknown")
    fields = _private_key(_algorithm(values[1]), values[2])
    return fields._replace(public=_bits(values[-1])) if tags[-1] == _PUBLIC_KEY else fields


def _private_key(parameters: _sets.ParameterSet, content: bytes) -> Fields:
    # The first two are untagged: X-Wing's form, and those of early implementations of ML-KEM.
    if len(content) == parameters.seed_bytes:
        return Fields(parameters, seed=content)
    if len(content) == scheme_of(parameters.name).private_key_bytes:
        return Fields(parameters, expanded=content)
    tags, values = _split(content)
    if tags == (_SEED,):
        return Fields(parameters, seed=values[0])
    if tags == (_OCTET_STRING,):
        return Fields(parameters, expanded=values[0])
    if tags == (_SEQUENCE,):
        tags, values = _split(values[0])
        if tags == (_OCTET_STRING, _OCTET_STRING):
            return Fields(parameters, seed=values[0], expanded=values[1])
    raise _malformed("it holds neither a seed nor an expanded key")


def _algorithm(content: bytes) -> _sets.ParameterSet:
    tags, values = _split(content)
    if tags[:1] != (_OID,) or not 0 < len(values[0]) <= 32:
        raise _malformed("it names no algorithm")
    for entry in _sets.ALL:
        if entry.seed_bytes and entry.oid == values[0]:
            if len(tags) > 1:
                raise _malformed("its algorithm identifier takes no parameters")
            return entry

    from asn1crypto.keys import PublicKeyAlgorithmId

    name = PublicKeyAlgorithmId(contents=values[0]).native
    raise InvalidKeyError(f"the key is for another algorithm ({name}), not ML-KEM or X-Wing")


def _bits(content: bytes) -> bytes:
    if content[:1] != b"\0":
        raise _malformed("its public key is not a whole number of bytes")
    return content[1:]


def _split(content: bytes) -> tuple[tuple[int, ...], list[bytes]]:
    """The identifier bytes and the contents of the few elements that follow each other in `content`."""
    tags: list[int] = []
    values: list[bytes] = []
    while content.strip(b"\r\n"):  # an editor may have ended the file with a line break
        if len(tags) == _MOST_FIELDS or content[0] & 0x1F == 0x1F or content[1:2] == b"\x80":
            raise _malformed("it has the structure of no key")
        try:
            *_, header, value, _ = parser.parse(content)
        except ValueError:
            raise _malformed("it is cut short, or a length in it is wrong") from None
        tags.append(content[0])
        values.append(value)
        content = content[len(header) + len(value) :]
    return tuple(tags), values


def _emit(identifier: int, *parts: bytes) -> bytes:
    return bytes(parser.emit(identifier >> 6, identifier >> 5 & 1, identifier & 0x1F, b"".join(parts)))


def _malformed(why: str) -> InvalidKeyError:
    return InvalidKeyError(f"the key's DER is malformed: {why}")
