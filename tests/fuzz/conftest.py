import os

import pytest


@pytest.fixture(scope="session")
def fuzz_seconds():
    """How long each fuzzer searches with fresh randomness; 0 for the short, seeded run."""
    return int(os.environ.get("WATTLE_FUZZ_SECONDS", "0"))
