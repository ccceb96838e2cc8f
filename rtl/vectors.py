"""Reads files in the format of tests/vectors/ntru-eess.json."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from lab import ROOT

DEFAULT = ROOT / "tests" / "vectors" / "ntru-eess.json"


class Vector(NamedTuple):
    name: str
    public_key: bytes
    private_key: bytes
    ciphertext: bytes
    message: bytes = b""
    salts: tuple[bytes, ...] = ()  # those that force a retry, then the one used


class Vectors(NamedTuple):
    valid: list[Vector]
    refused: list[Vector]


def _vector(name: str, entry: dict[str, Any], valid: bool) -> Vector:
    try:
        public_key, private_key, ciphertext = (
            bytes.fromhex(entry[field]) for field in ("public_key", "private_key", "ciphertext")
        )
        if not valid:
            return Vector(f"{name}: {entry.get('why', 'refused')}", public_key, private_key, ciphertext)
        salts = tuple(bytes.fromhex(salt) for salt in [*entry.get("rejected_b", []), entry["b"]])
        return Vector(name, public_key, private_key, ciphertext, bytes.fromhex(entry["message"]), salts)
    except KeyError as error:
        raise ValueError(f"{name} has no field {error}") from None
    except (TypeError, ValueError):
        raise ValueError(f"{name} has a field that is not hexadecimal") from None


def read(path: Path, set_name: str) -> Vectors:
    """The vectors of one set. A list that the file lacks is empty; a malformed file is a ValueError."""
    document = json.loads(path.read_bytes())
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object with lists of vectors")
    if document.get("dialect", "eess") != "eess":
        raise ValueError(f"its dialect is {document['dialect']}, and the core speaks eess")

    def gather(*lists: str, valid: bool) -> list[Vector]:
        found = []
        for name in lists:
            for number, entry in enumerate(document.get(name, [])):
                if not isinstance(entry, dict) or "set" not in entry:
                    raise ValueError(f"{name}[{number}] names no set")
                if entry["set"] == set_name:
                    found.append(_vector(f"{name}[{number}]", entry, valid))
        return found

    return Vectors(gather("cases", "alt_keys", valid=True), gather("invalid", "noncanonical", valid=False))


def longest(set_name: str) -> Vector:
    """The project's own vector with the longest message."""
    return max(read(DEFAULT, set_name).valid, key=lambda vector: len(vector.message))
