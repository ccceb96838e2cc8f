"""A planted failure shows that the Python fuzzers keep its input."""

import ast
import itertools

import pytest
from fuzz.searching import search
from hypothesis import strategies as st
from hypothesis.errors import Flaky


def test_an_input_is_on_disk_while_it_runs_and_stays_if_it_fails_only_once(tmp_path):
    log, calls, failed = tmp_path / "log", itertools.count(), []

    def kept():
        return [ast.literal_eval(line) for line in log.read_text().splitlines()]

    def check(case):
        assert kept() == [*failed, case]
        if next(calls) == 100:
            failed.append(case)
            raise ValueError("planted")

    with pytest.raises(Flaky):
        search(st.tuples(st.text(), st.binary()), check, seconds=0, log=log)
    assert kept()[0] == failed[0]


def test_a_search_that_finds_nothing_leaves_nothing(tmp_path):
    search(st.text(), len, seconds=0, log=tmp_path / "log")
    assert list(tmp_path.iterdir()) == []
