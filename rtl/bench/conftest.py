from pathlib import Path

import pytest

from rtl import model, vectors
from rtl.design import DEGREES, DESIGNS


def pytest_addoption(parser):
    parser.addoption("--rtl-vectors", type=Path, help="another file for test_vectors.py")


def pytest_configure(config):
    path = config.getoption("--rtl-vectors") or vectors.DEFAULT
    try:
        found = [vectors.read(path, set_name) for set_name in DEGREES]
    except (OSError, ValueError) as error:
        raise pytest.UsageError(f"cannot use the vectors in {path}: {error}") from None
    if not any(valid or refused for valid, refused in found):
        raise pytest.UsageError(f"{path} has no vector for {' or '.join(DEGREES)}")


@pytest.fixture(params=DESIGNS, ids=str)
def design(request):
    return request.param


@pytest.fixture
def core(design):
    with model.Model(model.build(design.parameters), design.set_name) as fresh:
        yield fresh


@pytest.fixture
def case(design):
    """The set's vector with the longest message."""
    return vectors.longest(design.set_name)


@pytest.fixture
def keyed(core, case):
    """A core that holds the keys of `case`."""
    core.load(case.public_key, case.private_key)
    return core
