"""python -m lab.report build/bench.json"""

import json
import sys
import textwrap
from pathlib import Path

from lab import ROOT, machine, studies
from lab.scheme import sizes_from_macros
from lab.tables import load_rows, replace_part, table
from wattle import _sets

from . import CHIPS, Figures, charts, energy, headline, papers

DOCS = ROOT / "docs"


def sets_table() -> str:
    sizes = sizes_from_macros(machine("host", ["wattle_wipe"]), [entry.name for entry in _sets.ALL])
    rows = [
        [
            e.name,
            e.standing,
            str(e.core_svp_bits),
            *(f"{size:,}" if size else "" for size in sizes[e.name][:4]),
        ]
        for e in _sets.ALL
    ]
    return table(
        ["set", "standing", "Core-SVP bits", "public key", "private key", "ciphertext", "message"], rows, 2
    )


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


def write_results(figures: Figures) -> None:
    page = DOCS / "results.md"
    for name in papers.TABLES:
        replace_part(page, name, papers.redraw(figures, name))
    replace_part(page, "behind", papers.behind(figures))
    replace_part(page, "energy", f"{energy.assumptions()}\n{energy.estimate(figures)}")


def draw(figures: Figures, results: Path, folder: Path, suffix: str = "svg") -> None:
    costs = json.loads(results.read_text())["profiles"]
    folder.mkdir(exist_ok=True)
    charts.cycles_by_set(figures, folder / f"cycles.{suffix}")
    charts.ram_against_speed(figures, folder / f"ram.{suffix}")
    charts.area_against_latency(papers.fpga_designs(), folder / f"fpga.{suffix}")
    for target in CHIPS:
        charts.profiles(costs, target, folder / f"profile-{target}.{suffix}")


def main(results: Path) -> None:
    figures = {row["key"]: row for row in load_rows(results)[0]}
    write_results(figures)
    draw(figures, results, DOCS / "charts")
    cycles = headline.cycles_table(
        lambda key: figures[key]["measured"], lambda key: figures[key].get("published")
    )
    replace_part(ROOT / "README.md", "headline", cycles)
    replace_part(DOCS / "choosing-a-set.md", "sets", sets_table())
    replace_part(DOCS / "studies.md", "studies", studies_text())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
