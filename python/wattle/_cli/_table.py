"""The commands' tables."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence

import click

from ._common import printable

__all__ = ["print_table"]

_PAGE_ROWS = 1000
_UNLIMITED = 1 << 30  # columns: rich then neither wraps nor cuts


def print_table(
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    right: Collection[str] = (),
    colour: Callable[[Sequence[object]], str | None] = lambda _: None,
) -> None:
    """Print one line for each row, on standard output. Cells are text, never markup or control sequences.

    The columns whose headings are in `right` align to the right. `colour` gives a row's colour on a terminal.
    Rows are taken a page at a time, so memory is bounded, and a later page may widen a column.
    """
    remaining = iter(rows)
    page = list(itertools.islice(remaining, _PAGE_ROWS))
    heading, *lines = _lay_out(headings, page, right)
    click.secho(heading, bold=True)
    while page:
        for row, line in zip(page, lines, strict=True):
            click.secho(line, fg=colour(row))
        previous, page = page[-1], list(itertools.islice(remaining, _PAGE_ROWS))
        lines = _lay_out(headings, [previous, *page], right)[2:]


def _lay_out(headings: Sequence[str], rows: list[Sequence[object]], right: Collection[str]) -> list[str]:
    """The heading's line, and the rows'."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(justify="right" if name in right else "left") for name in headings)
    table = Table(*columns, box=None, pad_edge=False, show_header=False)
    # Most of rich's time goes to each cell, so a whole column is one cell of many lines.
    cells = zip(headings, *rows, strict=True)
    table.add_row(*(Text("\n".join(printable(str(cell)) for cell in column)) for column in cells))
    lines = Console(width=_UNLIMITED).render_lines(table, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]
