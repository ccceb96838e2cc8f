"""What each function of a profile does, in the manual's words."""

import collections
import re
from collections.abc import Mapping, Sequence

OTHER = "the rest"

# The first pattern that is found in a function's name decides.
_STEPS = {
    "keccak|sponge|shake": "hashing: Keccak",
    "sha512": "hashing: SHA-512",
    "sha256|sha1|_md_": "hashing: SHA-256",
    "chacha|drbg": "random bytes",
    "wipe|memset|memcpy|memmove": "copying, wiping",
    "ntt|transform": "transforms (NTT)",
    "sort|distribute|make_list|shuffle": "sorting",
    "invert|divstep|eliminate|carryless|slice|spread": "inverting",
    "noise|sample|cdt|uniform|indices": "sampling",
    "pack|code|compress|trits|digits|add_message|mismatch|join|split": "packing, coding",
    "multiply|product|gather|repeat|add_rows|tabulate|patterns|fold|reduce_lane|_chunk": "multiplying",
}


def cycles_by_step(profile: Mapping[str, Sequence[int]]) -> collections.Counter[str]:
    """From each function's own cycles, which come first in its costs."""
    steps: collections.Counter[str] = collections.Counter()
    for function, (own, *_) in profile.items():
        steps[next((step for pattern, step in _STEPS.items() if re.search(pattern, function)), OTHER)] += own
    return steps
