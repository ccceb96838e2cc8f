"""The simulator's account of each instruction of a call, summed by function."""

import operator
from array import array
from typing import NamedTuple

from lab.chip import REGISTERS, Chip
from lab.values import Cost, Footprint


class _Site(NamedTuple):
    """As `sim_site`."""

    cycles: int
    calls: int
    with_callees: int
    stack: int
    changed: int


_SITE_WORDS = len(_Site._fields)


class Profile:
    """Room for a site for every two bytes of code, to be filled by one call."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._end = chip.state.trap_start + chip.state.trap_size
        self._words = array("Q", bytes(8 * _SITE_WORDS * (self._end // 2 + 1)))
        self.address = self._words.buffer_info()[0]

    def _column(self, member: str) -> "array[int]":
        return self._words[_Site._fields.index(member) : _SITE_WORDS * self._end // 2 : _SITE_WORDS]

    def costs(self, called: str) -> dict[str, Cost]:
        """The costliest first. The simulator did not see the lab's own call of `called`."""
        totals: dict[str, Cost] = {}
        columns = cycles, *_ = [self._column(member) for member in ("cycles", "calls", "with_callees")]
        for name, start, stop in self._chip.functions:
            sites = slice(start // 2, stop // 2)
            if any(cycles[sites]):
                cost = Cost(*(sum(column[sites]) for column in columns))
                totals[name] = Cost(*map(operator.add, cost, totals.get(name, Cost(0, 0, 0))))
        totals[called] = Cost(totals[called].cycles, 1, self._chip.state.cycles)
        return dict(sorted(totals.items(), key=lambda item: -item[1].cycles))

    def footprints(self) -> dict[str, Footprint]:
        found = {}
        for name, start, _ in self._chip.functions:
            site = _Site(*self._words[_SITE_WORDS * (start // 2) : _SITE_WORDS * (start // 2 + 1)])
            if site.calls and site.cycles:
                changed = frozenset(n for n in range(REGISTERS) if site.changed >> n & 1)
                found[name] = Footprint(site.stack, changed)
        return found
