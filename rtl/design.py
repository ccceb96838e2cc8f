"""The core's source files, its named configurations, and its figures: required, measured and published."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from lab import ROOT

_PACKAGE = ROOT / "rtl" / "src" / "wattle_pkg.sv"
SOURCES = [_PACKAGE, *sorted(set(_PACKAGE.parent.glob("*.sv")) - {_PACKAGE})]

_FIGURES = ROOT / "rtl" / "figures.json"

DEGREES = {"ees1087ep1": 1087, "ees1499ep1": 1499}
CONFIGURATIONS = {"small": {"Lanes": 56, "HashCores": 2}, "fast": {"Lanes": 504, "HashCores": 4}}


class Design(NamedTuple):
    configuration: str
    set_name: str

    def __str__(self) -> str:
        return f"{self.configuration}-{self.set_name}"

    @property
    def parameters(self) -> dict[str, int]:
        return {"N": DEGREES[self.set_name], **CONFIGURATIONS[self.configuration]}


DESIGNS = [Design(configuration, set_name) for configuration in CONFIGURATIONS for set_name in DEGREES]

# To encrypt and to decrypt the longest message.
MOST_CYCLES = {
    Design("fast", "ees1499ep1"): (2100, 2800),
    Design("fast", "ees1087ep1"): (1600, 2150),
    Design("small", "ees1499ep1"): (6300, 10500),
    Design("small", "ees1087ep1"): (3900, 6400),
}
MOST_LUTS = {"fast": 60_000, "small": 14_000}  # on UltraScale
LEAST_MHZ = 60  # `small` on an ECP5-45F

# Farahmand, Sharif, Briggs and Gaj, Tables VI and VII. The LUTs are those of the multiplier alone.
PUBLISHED: dict[str, dict[str, float]] = {
    "ees1499ep1": {"encrypt_cycles": 3743, "decrypt_cycles": 4186, "luts": 167_469},
    "ees1087ep1": {"encrypt_cycles": 1936, "decrypt_cycles": 2268},
}


def recorded() -> dict[str, dict[str, float]]:
    """What `make synth` last measured: for each design by its name, and for "ecp5"."""
    return dict(json.loads(_FIGURES.read_text()))


def record(name: str, figures: Mapping[str, float]) -> None:
    _FIGURES.write_text(json.dumps({**recorded(), name: figures}, indent=2) + "\n")
