"""The benchmark's verdicts and its check of each output."""

from dataclasses import replace

import pytest

import lab
from lab.bench import _operation
from lab.bench._targets import Figure, expand, judge, load

KEY = "ees443ep1/encrypt/atmega1284/cycles"


@pytest.mark.parametrize(
    ("fields", "verdict", "failed"),
    [
        ({"measured": 100}, "", False),
        ({"measured": 100, "must": 100}, "ok", False),
        ({"measured": 101, "must": 100}, "MISSED", True),
        ({"measured": 100, "must_reach": 100}, "ok", False),
        ({"measured": 99, "must_reach": 100}, "MISSED", True),
        ({"must": 100}, "NOT MEASURED", True),
        ({"measured": 120, "must": 100, "known_miss": 120}, "known miss", False),
        ({"measured": 123, "must": 100, "known_miss": 120}, "MISSED", True),
        ({"measured": 70, "must_reach": 100, "known_miss": 80}, "MISSED", True),
    ],
)
def test_verdicts(fields, verdict, failed):
    figure = Figure(KEY, **fields)
    assert (figure.verdict, figure.failed) == (verdict, failed)


def test_only_a_complete_run_misses_what_it_did_not_measure():
    targets, _ = load()
    assert judge({}, targets, complete=False) == []
    assert KEY in [figure.key for figure in judge({}, targets, complete=True) if figure.failed]


@pytest.mark.parametrize(("cycles_os", "verdict"), [(1149, "ok"), (1151, "MISSED")])
def test_the_arduino_build_stays_within_15_percent(cycles_os, verdict):
    assert judge({KEY: 1000, f"{KEY}_os": cycles_os}, {}, complete=True)[1].verdict == verdict


def test_braces_expand():
    assert expand("a{,b}/{c,d}") == ["a/c", "a/d", "ab/c", "ab/d"]


@pytest.mark.parametrize(
    ("name", "operation", "output"),
    [
        ("ees443ep1", "encrypt", "ciphertext"),
        ("ees443ep1", "decrypt", "message"),
        ("sntrup653", "keygen", "public_key"),
        ("sntrup653", "stream", "ciphertext"),
        ("sntrup653", "decrypt", "secret"),
    ],
)
def test_a_wrong_output_fails_the_measurement(name, operation, output):
    reference = _operation.reference_of(name)
    reference.check(operation, reference.case)
    wrong = bytearray(getattr(reference.case, output))
    wrong[20] ^= 1
    with pytest.raises(lab.Fault):
        reference.check(operation, replace(reference.case, **{output: bytes(wrong)}))
