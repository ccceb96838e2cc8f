"""The simulator's account of each instruction of a call, summed by function."""

import operator
from array import array
from collections.abc import Iterator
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

    def _visited(self) -> Iterator[tuple[str, int, _Site]]:
        """Each instruction that ran: its function, its offset there, and its site."""
        for index, cycles in enumerate(self._words[: _SITE_WORDS * self._end // 2 : _SITE_WORDS]):
            if cycles:
                name, start = self._chip.function_at(2 * index)
                at = _SITE_WORDS * index
                yield name, 2 * index - start, _Site(*self._words[at : at + _SITE_WORDS])

    def costs(self, called: str) -> dict[str, Cost]:
        """The costliest first. The simulator did not see the lab's own call of `called`."""
        totals: dict[str, Cost] = {}
        for name, _, site in self._visited():
            cost = Cost(site.cycles, site.calls, site.with_callees)
            totals[name] = Cost(*map(operator.add, cost, totals.get(name, Cost(0, 0, 0))))
        totals[called] = Cost(totals[called].cycles, 1, self._chip.state.cycles)
        return dict(sorted(totals.items(), key=lambda item: -item[1].cycles))

    def footprints(self) -> dict[str, Footprint]:
        return {
            name: Footprint(site.stack, frozenset(n for n in range(REGISTERS) if site.changed >> n & 1))
            for name, offset, site in self._visited()
            if site.calls and offset == 0
        }
