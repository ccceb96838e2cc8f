"""Hypothesis as a fuzzer that cannot lose the input of a failure."""

import time

from hypothesis import given, settings


def search(strategy, check, *, seconds, log):
    """Run `check` on 300 seeded examples, or on fresh ones for so many seconds.

    Each example reaches the file `log` before it runs, as a line of Python, and stays there if it fails. So
    not even a crash, a hang or a failure that does not come again can lose it. Success removes the file.
    """
    began, examples, kept = time.monotonic(), 0, 0

    @settings(max_examples=300, derandomize=not seconds)
    @given(strategy)
    def batch(case):
        nonlocal examples, kept
        examples += 1
        start = file.seek(kept)
        kept += file.write(f"{case!a}\n".encode())
        file.truncate()
        check(case)
        kept = start

    print(f"The inputs that fail are kept in {log}")
    with log.open("wb", buffering=0) as file:
        batch()
        while time.monotonic() - began < seconds:
            batch()
    log.unlink()
    print(f"{examples} examples in {time.monotonic() - began:.0f} s")
