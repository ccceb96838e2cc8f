"""What the tests of the Python package share."""

import functools
import json
import subprocess
from pathlib import Path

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
