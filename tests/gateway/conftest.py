import pytest
from gateway.field import Field


@pytest.fixture
def field(package, tmp_path):
    field = Field(tmp_path)
    yield field
    field.close()
