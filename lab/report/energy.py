"""An estimate of energy from cycles. docs/how-it-works/results.md states the assumptions."""

from typing import NamedTuple

from lab.markdown import table

from .figures import Figures, verbs


class Chip(NamedTuple):
    name: str
    target: str
    megahertz: float
    volts: float
    milliamps: float


CHIPS = (Chip("ATmega328P", "atmega1284", 4, 3.0, 1.7), Chip("XMC1100", "cortex-m0", 32, 3.3, 8.4))
SETS = ("ees443ep1", "ees743ep1", "sntrup761", "mlkem512", "mlkem768")
BATTERY_MILLIAMP_HOURS = 225


def assumptions() -> str:
    rows = [[c.name, f"{c.megahertz:g} MHz", f"{c.volts:g} V", f"{c.milliamps:g} mA"] for c in CHIPS]
    return table(["assumed", "clock", "supply", "active current"], rows)


def estimate(figures: Figures) -> str:
    rows = []
    for name in SETS:
        cells = []
        for chip in CHIPS:
            seconds = (
                figures[f"{name}/{verbs(name)[1]}/{chip.target}/cycles"]["measured"] / chip.megahertz / 1e6
            )
            millicoulombs = seconds * chip.milliamps
            calls = 0.01 * BATTERY_MILLIAMP_HOURS * 3600 / millicoulombs
            cells += [
                f"{1000 * seconds:,.0f}",
                f"{millicoulombs * chip.volts:.2g}",
                f"{float(f'{calls:.2g}'):,.0f}",
            ]
        rows.append([name, *cells])
    per_battery = f"per 1% of {BATTERY_MILLIAMP_HOURS} mAh"
    return table(["one encryption", *(t for c in CHIPS for t in (f"{c.name}: ms", "mJ", per_battery))], rows)
