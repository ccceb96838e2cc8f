"""Each module here defines FAMILY, and so gets every test of tests/schemes."""

import functools
import importlib
import json
import pkgutil
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import lab
from lab.scheme import (
    ERR_DECRYPT,
    ERR_KEY,
    ERR_SIZE,
    OK,
    PREPARED,
    Case,
    decrypts,
    prepared_case,
    preparing_roots,
)

__all__ = [
    "ERR_DECRYPT",
    "ERR_KEY",
    "ERR_SIZE",
    "Case",
    "Family",
    "all_families",
    "fresh_secrets",
    "kem_case",
    "prepared",
]

VECTORS = Path(__file__).resolve().parent.parent / "vectors"

# What the KEMs' vector files call the fields of a Case.
KEM_FIELDS = {
    "keygen_random": "keygen_random",
    "public_key": "public_key",
    "private_key": "private_key",
    "encaps_random": "random",
    "ciphertext": "ciphertext",
    "shared_secret": "secret",
}


def kem_case(entry: dict[str, str], **more: Any) -> Case:
    values = {ours: bytes.fromhex(entry[theirs]) for theirs, ours in KEM_FIELDS.items() if theirs in entry}
    return Case(entry["set"].lower().replace("-", ""), label=entry.get("why", ""), **(values | more))


def fresh_secrets(operation: str, case: Case, random: Random) -> Case:
    """The same public inputs with other randomness and another message. The stream allows for retries."""
    if operation == "keygen":
        return replace(case, keygen_random=random.randbytes(16 * len(case.stream_for(operation))))
    if decrypts(operation):
        return case
    message = None if case.message is None else random.randbytes(len(case.message))
    return replace(case, random=random.randbytes(16 * len(case.stream_for(operation))), message=message)


@dataclass(frozen=True)
class Family:
    name: str
    sets: Sequence[str]  # the prepared ones too

    # One to three sets that between them take every path. Only they get the costly tests in a quick run.
    focus: Sequence[str]

    # A JSON file in tests/vectors, and what turns its contents into cases. Malformed keys belong here too,
    # as cases with an `error`.
    vector_file: str
    read: Callable[[Any], Iterable[Case]]

    # The (start, stop) spans of a private key that are secret, from the set's name and the key.
    secret_spans: Callable[[str, bytes], Iterable[tuple[int, int]]]

    # The public facts that an operation's time may depend on. Calls that agree on them, and draw equally
    # many random bytes, must take the same path. Decryption is compared over all vectors of a set, the other
    # operations over what `vary` makes of one; it is applied to decryption as well.
    time_class: Callable[[str, Case], Hashable] = lambda operation, case: None
    vary: Callable[[str, Case, Random], Case] = fresh_secrets

    # Whether an operation of a set claims constant time. If not, the checks must be seen to fail.
    constant_time: Callable[[str, str], bool] = lambda set_name, operation: True

    # Whether random draws that become part of the public key may steer addresses in an operation.
    indexes_by_public_draws: Callable[[str], bool] = lambda operation: False

    # Whether two key generations can share a `time_class`. If not, the family's own tests must compare them.
    keygen_is_comparable: bool = True

    # The (set, operation, target) whose vectors are left to `make test-all`, beyond key generation on the
    # simulated chips outside `focus`.
    slow: Callable[[str, str, str], bool] = lambda set_name, operation, target: False

    def cases(self, set_name: str, operation: str, file: Path | None = None) -> list[Case]:
        """A prepared set has the cases of its plain one, but for the keys that cannot be prepared."""
        if set_name.endswith(PREPARED):
            plain = self.cases(set_name.removesuffix(PREPARED), operation, file)
            return [prepared(case) for case in plain if case.error == OK]
        every = _load(self.read, file or VECTORS / self.vector_file)
        return [case for case in every if case.set == set_name and case.serves(operation)]

    def good_case(self, set_name: str, operation: str) -> Case:
        """A case that succeeds, with the longest message."""
        good = [case for case in self.cases(set_name, operation) if not case.error]
        return max(good, key=lambda case: len(case.message or b""))


@functools.lru_cache(maxsize=4)
def _preparer(set_name: str) -> lab.Machine:
    return lab.machine("host", preparing_roots(set_name + PREPARED))


@functools.cache
def prepared(case: Case) -> Case:
    """The case with its keys prepared by the host."""
    return prepared_case(_preparer(case.set), case)


@functools.cache
def _load(read: Callable[[Any], Iterable[Case]], file: Path) -> list[Case]:
    cases = read(json.loads(file.read_text()))
    return [replace(case, label=case.label or f"case {number}") for number, case in enumerate(cases)]


@functools.cache
def all_families() -> list[Family]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{name}").FAMILY for name in names]
