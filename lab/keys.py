"""Keys that are the same on every run. ML-KEM's time depends on its key, and so do NTRUEncrypt's retries."""

import ctypes
import functools
import random

from wattle import PrivateKey, _sets
from wattle._scheme import SEED_BYTES, Scheme


def recorded_rng(stream: bytes) -> "ctypes.Array[ctypes.c_void_p]":
    """A `wattle_rng` that hands out `stream`, and fails once that is used up."""
    left = bytearray(stream)

    def fill(_: int, out: int, size: int) -> int:
        if size > len(left):
            return 1
        ctypes.memmove(out, bytes(left[:size]), size)
        del left[:size]
        return 0

    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)(fill)
    return (ctypes.c_void_p * 2)(ctypes.cast(callback, ctypes.c_void_p), None)


class SeededScheme(Scheme):
    """As `wattle.hazmat.scheme`, with fixed randomness for a key pair and a few encryptions."""

    def __init__(self, set_name: str) -> None:
        super().__init__(_sets.find(set_name))
        self._rng = recorded_rng(random.Random(set_name).randbytes(100_000))


@functools.cache
def key_of(set_name: str) -> PrivateKey:
    if set_name.startswith("mlkem"):
        return PrivateKey.from_bytes(random.Random(set_name).randbytes(SEED_BYTES), set_name)
    return PrivateKey.from_bytes(SeededScheme(set_name).keygen()[1], set_name, allow_legacy=True)
