import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from lab import conda, worktree
from lab.cache import run_tool
from lab.errors import BuildError

pytest.register_assert_rewrite("schemes.harness", "audit.exchange", "package.support")

# A shell starts its background jobs with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Property tests are seeded and never timed.
settings.register_profile("wattle", derandomize=True, deadline=None, database=None)
settings.load_profile("wattle")

REFERENCE_COMPILERS = {"avr-gcc": "5.4.0", "arm-none-eabi-gcc": "12.2.1"}  # Debian 12's


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Collecting makes millions of objects that stay, so the garbage collector would only lose time.

    They must not be frozen afterwards: hypothesis asks the collector who refers to its generators.
    """
    gc.disable()
    try:
        return (yield)
    finally:
        gc.enable()


def pytest_runtest_setup(item):
    """Recorded cycles hold for the compilers that made them. CI must have those, so it skips nothing."""
    if item.get_closest_marker("reference_compilers") and not os.environ.get("CI"):
        for compiler, recorded in REFERENCE_COMPILERS.items():
            if (found := run_tool([compiler, "-dumpversion"]).strip()) != recorded:
                pytest.skip(f"the figures were recorded with {compiler} {recorded}, and this is {found}")


def pytest_addoption(parser):
    parser.addoption(
        "--vectors",
        action="append",
        default=[],
        metavar="FAMILY=FILE",
        help="run tests/schemes/test_vectors.py on another file of the same format",
    )


@pytest.fixture(scope="session")
def package():
    """The Python package of this tree, with its shared library built."""
    worktree.use()


@pytest.fixture(scope="session")
def from_conda():
    """`lab.conda.install`. Without micromamba the test is skipped, but CI must have it."""

    def install(package):
        try:
            return conda.install(package)
        except BuildError as error:
            return (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))

    return install


@pytest.fixture(scope="session")
def vector_files(pytestconfig):
    """The files given with --vectors, by family."""
    files = {}
    for option in pytestconfig.getoption("--vectors"):
        family, _, name = option.partition("=")
        if not (Path(__file__).parent / "families" / f"{family}.py").is_file() or not Path(name).is_file():
            pytest.exit(f"--vectors {option}: expected a family, '=' and a file that exists", returncode=4)
        files[family] = Path(name)
    return files
