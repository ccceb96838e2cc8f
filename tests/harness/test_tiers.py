"""The tiers of tests/tiers.py: every test is in one."""

import subprocess
import sys

import pytest

import lab

SAMPLE = """
import pytest
def test_quick(): pass
@pytest.mark.wide
def test_wide(): pass
@pytest.mark.slow
def test_slow(): pass
@pytest.mark.parametrize("target", ["microbit", pytest.param("cortex-m4", marks=pytest.mark.slow)])
def test_found(target): pass
"""
QUICK, WIDE, SLOW = {"quick"}, {"wide", "found[microbit]"}, {"slow", "found[cortex-m4]"}


def collected(root, *arguments):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", *arguments]
    return [
        line for line in subprocess.check_output(command, cwd=root, text=True).splitlines() if "::" in line
    ]


@pytest.mark.wide
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), QUICK),
        (("--wide",), QUICK | WIDE),
        (("--slow",), QUICK | WIDE | SLOW),
        (("-m", "wide"), WIDE),
    ],
)
def test_the_options_choose_the_tiers(options, expected, tmp_path):
    (tmp_path / "tests").mkdir()
    for name in ("pytest.ini", "tests/tiers.py"):
        (tmp_path / name).write_text((lab.ROOT / name).read_text())
    (tmp_path / "tests" / "test_sample.py").write_text(SAMPLE)
    assert {line.partition("::test_")[2] for line in collected(tmp_path, *options)} == expected
