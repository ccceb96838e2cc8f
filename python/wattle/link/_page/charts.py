"""A device's values over time, as the geometry of one line chart for each."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._lines import Entry
from .._values import Decoded

WIDTH, HEIGHT = 1000, 200  # of the drawing, which the browser stretches
_MOST_CHARTS = 66  # a reading's 64 values, and the radio's two
_GAP_STEPS = 5  # a line breaks over a time that is so many times the usual

_Point = tuple[float, float]  # a time and a value


class Chart(NamedTuple):
    name: str
    unit: str
    points: list[_Point]
    ticks: list[float]  # on the axis of values, from the top down, evenly spaced
    path: str  # for SVG
    start: float
    end: float


def ticks_between(low: float, high: float) -> list[float]:
    """Three to six round numbers that span the values."""
    if high - low <= max(abs(high) * 1e-9, 1e-300):
        margin = max(abs(high) / 10, 1)
        low, high = low - margin, high + margin
    power = 10.0 ** math.floor(math.log10((high - low) / 4))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= 4)
    return [step * n for n in range(math.ceil(high / step), math.floor(low / step) - 1, -1)]


def _chart(name: str, unit: str, points: list[_Point], start: float, end: float) -> Chart:
    values = [value for _, value in points]
    ticks = ticks_between(min(values), max(values))
    steps = sorted(b - a for (a, _), (b, _) in itertools.pairwise(points) if b > a)
    longest = _GAP_STEPS * steps[len(steps) // 2] if steps else 0
    path, before = [], -math.inf
    for time, value in points:
        x = WIDTH * (time - start) / (end - start) if end > start else WIDTH / 2
        y = HEIGHT * (ticks[0] - value) / (ticks[0] - ticks[-1])
        path.append(f"M{x:.1f} {y:.1f}h0" if time - before > longest else f"L{x:.1f} {y:.1f}")  # h0: a dot
        before = time
    return Chart(name, unit, points, ticks, "".join(path), start, end)


def _numbers(decoded: Decoded | None) -> Iterable[tuple[tuple[str, str], float]]:
    for name, value in decoded.values.items() if decoded else ():
        if decoded and isinstance(value, int | float):
            yield (name, decoded.units.get(name, "")), value + 0  # a truth becomes 0 or 1


def draw(readings: Sequence[tuple[Entry, Decoded | None]]) -> list[Chart]:
    """`readings` are in order of time. All charts share that axis."""
    values: defaultdict[tuple[str, str], list[_Point]] = defaultdict(list)
    for entry, decoded in readings:
        for key, number in _numbers(decoded):
            values[key].append((entry.time, number))
    series = [
        *values.items(),
        (("Signal strength", "dBm"), [(e.time, e.rssi) for e, _ in readings if e.rssi is not None]),
        (("Signal to noise", "dB"), [(e.time, e.snr) for e, _ in readings if e.snr is not None]),
    ]
    return [
        _chart(name, unit, points, readings[0][0].time, readings[-1][0].time)
        for (name, unit), points in series[:_MOST_CHARTS]
        if points
    ]
