"""libFuzzer, under ASan and UBSan, on what the C library parses. `make fuzz` searches for longer."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from lab import build, cache
from lab.keys import SeededScheme
from wattle import hazmat

CLANG = "clang"
SANITIZERS = ("-O1", "-gline-tables-only", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")
# The arithmetic is constant time, so its comparisons teach the fuzzer nothing, and tracing them is slow.
FLAGS = (*SANITIZERS, "-fno-sanitize-coverage=trace-cmp")
SMALL_CHIPS = ("-DWATTLE_SECRET_INDEXING=1",)


def fuzzer(harness, flags):
    source = Path(__file__).with_name(harness)
    objects = [build.compile_file(CLANG, (*FLAGS, *flags), path) for path in build.library_sources()]
    objects.append(build.compile_file(CLANG, (*SANITIZERS, *flags), source))
    inputs = ("fuzzer", [path.name for path in objects])
    return cache.cached(inputs, ".elf", lambda out: cache.run_tool([CLANG, *SANITIZERS, *objects, "-o", out]))


def fuzz(program, seeds, runs, seconds, corpus, findings):
    """An input that fails is kept in `findings`. Running the program on it repeats the failure."""
    for number, seed in enumerate(seeds):
        (corpus / f"{number:03}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", f"-runs={runs}"]
    command = [program, *limits, "-detect_leaks=0", "-timeout=60", f"-artifact_prefix={findings}/", corpus]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, f"{program}\n{result.stderr[-4000:]}"
    print(*re.findall(r".*DONE.*", result.stderr))


def scheme_seeds():
    """A valid input for each set and operation."""
    for name in hazmat.SET_NAMES:
        scheme = SeededScheme(name)
        public, private = scheme.keygen()
        message = bytes(scheme.message_bytes)
        ciphertext = scheme.encaps(public)[0] if scheme.is_kem else scheme.encrypt(public, message)
        for operation, key, data in ((b"\0", public, message), (b"\1", private, ciphertext)):
            yield name.encode().ljust(16, b"\0") + operation + len(key).to_bytes(2, "big") + key + data


@pytest.mark.parametrize(
    "flags",
    [pytest.param(SMALL_CHIPS, id="small-chips"), pytest.param((), id="host", marks=pytest.mark.slow)],
)
def test_keys_and_ciphertexts(flags, package, fuzz_seconds, tmp_path, findings):
    fuzz(fuzzer("fuzz_schemes.c", flags), scheme_seeds(), 1000, fuzz_seconds, tmp_path, findings)


def test_the_harness_knows_every_set():
    source = Path(__file__).with_name("fuzz_schemes.c").read_text()
    assert sorted(re.findall(r"SET\([a-z]+, (\w+)\)", source)) == sorted(hazmat.SET_NAMES)


def test_the_store(fuzz_seconds, tmp_path, findings):
    noise = random.Random(1).randbytes
    header = b"W\1\3" + b"\0\0\7" + noise(36)
    records = [session.to_bytes(3, "big") + noise(36) for session in (5, 0xFFFFFD, 0)]
    seeds = [bytes([mend]) + header + b"".join(records) for mend in (0b11, 0b1111)] + [b"\0" + b"\xff" * 160]
    fuzz(fuzzer("fuzz_store.c", SMALL_CHIPS), seeds, 10_000, fuzz_seconds, tmp_path, findings)
