"""The generated parts of the manual."""

from collections.abc import Iterable, Sequence
from pathlib import Path


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def replace_part(page: Path, name: str, text: str) -> None:
    """Put `text` between the marks `<!-- generated: name -->` and `<!-- end -->`."""
    start, end = f"<!-- generated: {name} -->\n", "<!-- end -->"
    before, rest = page.read_text().split(start)
    page.write_text(f"{before}{start}\n{text.rstrip()}\n\n{rest[rest.index(end) :]}")
