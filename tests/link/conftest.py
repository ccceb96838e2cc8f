import pytest
from link.rig import Rig


@pytest.fixture
def rig(package, tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.close()
