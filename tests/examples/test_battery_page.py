"""The tables of docs/how-to/battery.md follow from the formula for airtime, and from the page's own
assumptions.
"""

import math

import pytest

from lab.bench.node import airtime_seconds
from manual import pages

PAGE = pages.read("docs/how-to/battery.md")
READING, PIECE, PIECES = 11 + 16, 51, 32


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def test_the_formula_gives_two_well_known_times():
    assert (airtime_seconds(10, 7), airtime_seconds(51, 12)) == pytest.approx((0.061696, 2.793472))


@pytest.mark.parametrize("spreading", range(7, 13))
def test_airtime(spreading):
    plain, reading, piece = (airtime_seconds(size, spreading) for size in (11, READING, PIECE))
    times = (f"{1000 * each:,.0f}" for each in (plain, reading, piece))
    assert row(f"SF{spreading}", *times, f"{PIECES * piece:.1f}", math.floor(30 / reading)) in PAGE


def test_the_estimate():
    chip, sending, listening = 10, 90, 11
    reading, piece = (airtime_seconds(size - 13, 7) for size in (READING, PIECE))
    window = 0.4 * (chip + listening)
    millicoulombs_a_day = {
        "Measuring, 0.11 s a wake": 144 * 0.11 * (chip + 5),
        "Sending readings": 144 * reading * (chip + sending),
        "Listening, 0.4 s a wake": 144 * window,
        "Renewing once a month": PIECES * (1.5 * chip + piece * (chip + sending) + window) / 30,
        "Sleeping": 86_400 * 0.01,
    }
    for name, charge in (*millicoulombs_a_day.items(), ("All", sum(millicoulombs_a_day.values()))):
        assert row(name, f"{charge / 3600:.2f}") in PAGE
