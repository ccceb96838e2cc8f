"""Running NTRU encryption with one of the library's functions replaced by a study's."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import lab
from lab.scheme import Call, Case, roots_for, sizes_from_macros

from . import require_equal

Profile = Mapping[str, tuple[int, int, int]]


class Replaced:
    """A build in which `functions` go to the study's wrappers, where `study_method` picks a method.

    Method 0 is the library's own, and gives the ciphertext that the others must match.
    """

    def __init__(self, target: str, sets: list[str], functions: list[str], sources: list[str]) -> None:
        self.machine = lab.machine(
            target,
            [*roots_for(sets, ["encrypt"]), "study_method"],
            flags=[f"-Wl,--wrap={function}" for function in functions],
            extra_sources=[Path(__file__).with_name(name) for name in sources],
            ram=32 * 1024,
        )
        self.sizes = sizes_from_macros(self.machine, sets)
        self.host = lab.machine("host", roots_for(sets, ["keygen"]))
        self.host_sizes = sizes_from_macros(self.host, sets)

    def profiles(self, name: str, methods: list[int]) -> list[Profile]:
        """One encryption for the library and each method."""
        stream = hashlib.shake_256(name.encode()).digest(1024)
        with self.host.scope():
            start = Case(name, keygen_random=stream, random=stream[::-1], message=b"21.5")
            keygen = Call(self.host, self.host_sizes[name], "keygen", start)
            keygen.run()
            case = keygen.completed()
        found: list[Profile] = []
        ciphertexts = []
        for method in [0, *methods]:
            with self.machine.scope():
                self.machine.write(self.machine.symbol("study_method"), bytes([method]))
                call = Call(self.machine, self.sizes[name], "encrypt", case)
                result = call.run(profile=True)
                ciphertexts.append((result.value, call.produced()["ciphertext"]))
            require_equal(ciphertexts[-1], (0, ciphertexts[0][1]), f"method {method} on {name}")
            found.append(result.profile)
        return found


def per_try(profile: Profile, function: str) -> int:
    """The cycles of a function with its callees, in one try of the encryption."""
    tries = profile["wattle_ntru_multiply"][1]
    entries = [entry for name, entry in profile.items() if name.partition(".")[0] == function]
    # A function that is reached by a tail call has only its own cycles.
    return sum(max(own, with_callees) for own, _, with_callees in entries) // tries
