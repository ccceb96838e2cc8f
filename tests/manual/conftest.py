import pytest

from manual.shell import Shell


@pytest.fixture
def shell(package, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell(tmp_path, tmp_path_factory.mktemp("programs"))
