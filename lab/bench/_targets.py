"""The musts and the published figures of lab/targets.toml, and the verdict on measured figures."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import tomli

from lab import ROOT, TARGETS

ARDUINO_MARGIN = 1.15
KNOWN_MISS_DRIFT = 0.02
PEERS = "peers"  # the target of ratios to other libraries, which `make bench-host` measures apart


@dataclass(frozen=True)
class Figure:
    key: str
    measured: float | None = None
    must: float | None = None  # at most
    must_reach: float | None = None  # at least
    published: float | None = None
    by: str | None = None
    paper: float | None = None  # the figure of the paper that Wattle implements
    known_miss: float | None = None  # the figure measured when the miss was accepted

    @property
    def verdict(self) -> str:
        """One of "", "ok", "known miss", "MISSED" and "NOT MEASURED"."""
        limit, sign = (self.must, 1) if self.must is not None else (self.must_reach, -1)
        if limit is None:
            return ""
        if self.measured is None:
            return "NOT MEASURED"
        if sign * self.measured <= sign * limit:
            return "ok"
        if self.known_miss is None:
            return "MISSED"
        # A simulator's figure may not slide any further. The host's depend on the machine and its load.
        slid = sign * (self.measured - self.known_miss) > KNOWN_MISS_DRIFT * self.known_miss
        return "MISSED" if slid and self.key.split("/")[2] not in ("host", PEERS) else "known miss"

    @property
    def failed(self) -> bool:
        return self.verdict in ("MISSED", "NOT MEASURED")


def expand(key: str) -> list[str]:
    """Braces as in a shell: "{a,b}/c" is "a/c" and "b/c"."""
    parts = [part.split(",") for part in re.split(r"[{}]", key)]
    return ["".join(choice) for choice in itertools.product(*parts)]


def load(path: Path = ROOT / "lab" / "targets.toml") -> tuple[dict[str, Figure], dict[str, str]]:
    """The figures by key, and the citations that their `by` names. Later entries add to earlier ones."""
    tables = tomli.loads(path.read_text())
    sources: dict[str, str] = tables.pop("sources")
    figures: dict[str, Figure] = {}
    for table in tables.values():
        for pattern, fields in table.items():
            for key in expand(pattern):
                figures[key] = figure = replace(figures.get(key, Figure(key)), **fields)
                if figure.published is not None and figure.by not in sources:
                    raise ValueError(f"{key}: a published figure needs `by`, one of [sources]")
    return figures, sources


def judge(measured: Mapping[str, float], targets: Mapping[str, Figure], *, complete: bool) -> list[Figure]:
    """Every measured figure beside its targets; after a complete run also each must that has no figure."""
    figures = []
    for key, value in measured.items():
        figure = replace(targets.get(key, Figure(key)), measured=value)
        _, _, target, metric = key.split("/")
        at_o2 = measured.get(key.removesuffix("_os"))
        if metric == "cycles_os" and at_o2 and target in TARGETS and TARGETS[target].kind == "avr":
            figure = replace(figure, must=int(at_o2 * ARDUINO_MARGIN))
        figures.append(figure)
    if complete:
        expected = (figure for key, figure in targets.items() if key.split("/")[2] != PEERS)
        figures += [figure for figure in expected if figure.key not in measured and figure.failed]
    return figures


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"
