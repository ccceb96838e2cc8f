import functools

import pytest

from lab import worktree
from tools import wheels

worktree.add_to_path()


@pytest.fixture(scope="session")
def wheel_for(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    return functools.cache(lambda name: wheels.build(name, folder))
