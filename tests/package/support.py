"""What the tests of the Python package share."""

import ctypes
import functools
import json
import subprocess
from pathlib import Path

import wattle
from lab import worktree
from wattle import _sets

VECTORS = Path(__file__).parent.parent / "vectors"
SAMPLES = Path(__file__).parent / "samples"

SECURE_SETS = [entry.name for entry in _sets.ALL if entry.standing != "study"]
ONE_PER_SECURE_FAMILY = ["mlkem768", "sntrup761", "ees743ep1"]


@functools.cache
def vectors(name):
    """A vector file's lists, with hex as bytes."""

    def decode(entry):
        text = ("set", "why", "note", "made_by", "source", "dialect")
        return {k: bytes.fromhex(v) if isinstance(v, str) and k not in text else v for k, v in entry.items()}

    return json.loads((VECTORS / f"{name}.json").read_text(), object_hook=decode)


@functools.cache
def key_of(set_name):
    return wattle.PrivateKey.generate(set_name, allow_legacy=True)


def recorded_rng(stream):
    """A `wattle_rng` that hands out `stream`, and fails once that is used up."""
    left = bytearray(stream)

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
    def fill(_, out, size):
        if size > len(left):
            return 1
        ctypes.memmove(out, bytes(left[:size]), size)
        del left[:size]
        return 0

    return (ctypes.c_void_p * 2)(ctypes.cast(fill, ctypes.c_void_p), None)


def flipped(data, offset):
    changed = bytearray(data)
    changed[offset] ^= 1
    return bytes(changed)


def run(*arguments, input=b"", **options):
    """Run the `wattle` command in the current folder."""
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([*worktree.COMMAND, *arguments], input=input, stderr=subprocess.PIPE, **options)


def output_of(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def assert_refused(result, cause, status=1):
    """The command failed with one line that names the cause."""
    (line,) = result.stderr.decode().splitlines()
    assert line.startswith("wattle: ")
    assert cause in line
    assert result.returncode == status
