"""Rewrite every generated table and chart of the manual: python -m lab.report build/bench.json"""

import sys
import textwrap
from pathlib import Path

from lab import ROOT, studies
from lab.markdown import replace_part, table

from . import charts, energy, headline, hybrid, larger_chips, papers, performance, sizes
from .figures import CHIPS, Results, load

DOCS = ROOT / "docs"


def studies_text() -> str:
    def wrapped(text: str) -> str:
        return textwrap.fill(text, 120, break_on_hyphens=False)

    text = ""
    for paper in studies.papers():
        text += f"## {paper.PAPER}\n\n"
        for study in paper.run():
            rows = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in study.rows]
            text += f"### {study.title}\n\n{wrapped(study.method)}\n\n"
            text += f"{table(study.header, rows)}\n{wrapped(study.conclusion)}\n\n"
    return text


def parts(results: Results) -> dict[Path, dict[str, str]]:
    """The text of each generated part, by page and name."""
    figures, rows = results.figures, list(results.figures.values())
    cycles = headline.cycles_table(
        lambda key: figures[key]["measured"], lambda key: figures[key].get("published")
    )
    return {
        ROOT / "README.md": {"headline": cycles},
        DOCS / "reference/sets.md": {
            "sets": sizes.sets(),
            "memory": f"{sizes.workspaces()}\n{sizes.stack_and_flash(rows)}",
        },
        DOCS / "how-to/hybrid.md": {"costs": hybrid.costs(figures)},
        DOCS / "how-it-works/performance.md": {
            **larger_chips.parts(figures, results.sources),
        },
        DOCS / "how-it-works/figures.md": {
            "targets": performance.against_targets(rows, results.sources),
            "figures": performance.all_figures(rows),
        },
        DOCS / "how-it-works/results.md": {
            **{name: papers.redraw(figures, name) for name in papers.TABLES},
            "behind": papers.behind(figures),
            "energy": f"{energy.assumptions()}\n{energy.estimate(figures)}",
        },
        DOCS / "how-it-works/studies.md": {"studies": studies_text()},
    }


def draw(results: Results, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    charts.cycles_by_set(results.figures, folder / "cycles.svg")
    charts.ram_against_speed(results.figures, folder / "ram.svg")
    charts.area_against_latency(papers.fpga_designs(), folder / "fpga.svg")
    for target in CHIPS:
        charts.profiles(results.profiles, target, folder / f"profile-{target}.svg")


def main(results: Results) -> None:
    for page, texts in parts(results).items():
        for name, text in texts.items():
            replace_part(page, name, text)
    draw(results, DOCS / "charts")


if __name__ == "__main__":
    main(load(Path(sys.argv[1])))
