"""Every study still builds and agrees with the library: it raises otherwise."""

import pytest

from lab import studies


@pytest.mark.parametrize("paper", studies.papers(), ids=lambda paper: paper.__name__.rpartition(".")[2])
def test_each_study_fills_its_table(paper):
    found = paper.run()
    assert found
    for study in found:
        assert {len(row) for row in study.rows} == {len(study.header)}, study.title
