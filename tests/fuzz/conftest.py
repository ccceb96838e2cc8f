import functools
import os

import pytest
from fuzz import searching

from lab import ROOT


@pytest.fixture(scope="session")
def fuzz_seconds():
    """How long each fuzzer searches with fresh randomness; 0 for the short, seeded run."""
    return int(os.environ.get("WATTLE_FUZZ_SECONDS", "0"))


@pytest.fixture(scope="session")
def findings():
    """Where every fuzzer keeps the inputs that fail."""
    folder = ROOT / "build" / "fuzz"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture
def search(fuzz_seconds, findings, request):
    """`search(strategy, check)`, for as long as asked."""
    log = findings / f"{request.node.name}-{os.getpid()}.txt"
    return functools.partial(searching.search, seconds=fuzz_seconds, log=log)
