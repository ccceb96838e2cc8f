import pytest

from lab import worktree


@pytest.fixture(autouse=True, scope="session")
def library():
    return worktree.use()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
