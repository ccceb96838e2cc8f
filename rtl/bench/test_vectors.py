"""Every vector of the core's sets, in both configurations."""

import pytest

from rtl import vectors
from rtl.design import DESIGNS

from . import words


def pytest_generate_tests(metafunc):
    path = metafunc.config.getoption("--rtl-vectors") or vectors.DEFAULT
    kind = "valid" if "valid" in metafunc.fixturenames else "refused"
    found = [
        pytest.param(design, vector, id=f"{design}-{vector.name}")
        for design in DESIGNS
        for vector in getattr(vectors.read(path, design.set_name), kind)
    ]
    metafunc.parametrize(["design", kind], found)


def test_reproduces(core, valid):
    core.load(valid.public_key, valid.private_key)
    assert core.encrypt(valid.message, *valid.salts) == valid.ciphertext
    assert core.decrypt(valid.ciphertext) == valid.message


def test_refuses(core, refused):
    core.load(refused.public_key, refused.private_key)
    assert core.complete(words.decrypt(refused.ciphertext)).reply == [words.FAILURE]
