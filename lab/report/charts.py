"""The SVG charts of docs/how-it-works/results.md. The same figures give the same files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from lab.scheme import family_of

from .figures import CHIPS, Figures, natural, verbs
from .steps import OTHER, cycles_by_step

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#bbbbbb")
FAMILIES = ("mlkem", "sntrup", "ntru", "rlwe", "xwing")
SHOWN = (
    "mlkem512",
    "mlkem768",
    "mlkem1024",
    "sntrup653",
    "sntrup761",
    "ees443ep1",
    "ees743ep1",
    "rlwe256",
    "rlwe512",
)
PROFILED = ("mlkem768", "sntrup653", "ees743ep1", "rlwe256")
OPERATIONS = {
    "keygen": "key generation",
    "encaps": "encapsulation",
    "decaps": "decapsulation",
    "encrypt": "encryption",
    "decrypt": "decryption",
}
FPGA_CAVEAT = (
    "Not like with like: the paper's area is its multiplier alone, by the vendor's tools.\n"
    "Wattle's is the whole core, by Yosys, and its cycles are simulated."
)

mpl.rcParams.update(
    {
        "svg.hashsalt": "wattle",
        "svg.fonttype": "none",
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
    }
)


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def panels(height: float, *, share_y: bool) -> tuple[Figure, dict[str, Axes]]:
    figure = Figure(figsize=(9.5, height), layout="constrained")
    axes = dict(zip(CHIPS, figure.subplots(1, 2, sharey=share_y), strict=True))
    for target, panel in axes.items():
        panel.set_title(CHIPS[target])
    return figure, axes


def logarithmic(panel: Axes, which: str, steps: Sequence[float]) -> None:
    axis = panel.xaxis if which == "x" else panel.yaxis
    panel.set(**{f"{which}scale": "log"})
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())
    panel.grid(visible=True)


def cycles_by_set(figures: Figures, path: Path) -> None:
    """The sets that are measured on both chips. Each operation has its own height, so none is hidden."""
    subjects = set.intersection(
        *(
            {key.partition("/")[0] for key in figures if key.endswith(f"/keygen/{chip}/cycles")}
            for chip in CHIPS
        )
    )
    sets = sorted(subjects, key=lambda name: (FAMILIES.index(family_of(name)), natural(name)))
    figure, axes = panels(8, share_y=True)
    labels = ("key generation", "encrypt or encapsulate", "decrypt or decapsulate")
    for target, panel in axes.items():
        for which, (label, marker) in enumerate(zip(labels, "so^", strict=True)):
            cycles = [figures[f"{name}/{verbs(name)[which]}/{target}/cycles"]["measured"] for name in sets]
            lines = [at + 0.26 * (which - 1) for at in range(len(sets))]
            panel.scatter(cycles, lines, s=18, marker=marker, color=COLOURS[which], label=label)
        logarithmic(panel, "x", [1])
        panel.grid(visible=False, axis="y")
        for at in range(0, len(sets), 2):
            panel.axhspan(at - 0.5, at + 0.5, color="#f3f3f3", zorder=0)
        panel.set_xlabel("cycles")
        panel.set_yticks(range(len(sets)), sets)
        panel.set_ylim(len(sets) - 0.4, -0.6)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    save(figure, path)


def ram_against_speed(figures: Figures, path: Path) -> None:
    figure, axes = panels(4.8, share_y=False)
    for target, panel in axes.items():
        for name in SHOWN:
            colour = COLOURS[FAMILIES.index(family_of(name))]
            ram, cycles = (
                [
                    figures[f"{name}/{verb}/{target}/{metric}"]["measured"]
                    for verb in (verbs(name)[1], "stream")
                ]
                for metric in ("ram", "cycles")
            )
            panel.plot(ram, cycles, color=colour, linewidth=0.8)
            panel.scatter(ram, cycles, s=[12, 44], facecolors=[colour, "none"], edgecolors=colour, zorder=3)
            to_the_left = family_of(name) in ("rlwe", "mlkem")  # of the streamed form, where no line runs
            side, shift = ("right", -7) if to_the_left else ("left", 7)
            where = ram[to_the_left], cycles[to_the_left]
            panel.annotate(
                name, where, (shift, -3), textcoords="offset points", color=colour, ha=side, size=8
            )
        logarithmic(panel, "y", [1, 2, 5])
        panel.set(xlabel="RAM in bytes, without the caller's buffers", ylabel="cycles")
        panel.set_xlim(0, 1.17 * panel.get_xlim()[1])
    figure.suptitle("Encryption: plain (filled) and streamed (open)")
    save(figure, path)


def profiles(costs: Mapping[str, Mapping[str, Sequence[int]]], target: str, path: Path) -> None:
    figure = Figure(figsize=(9.5, 6.4), layout="constrained")
    for name, row in zip(PROFILED, figure.subplots(len(PROFILED), 3), strict=True):
        for verb, panel in zip(verbs(name), row, strict=True):
            steps = cycles_by_step(costs[f"{name}/{verb}/{target}"])
            top = [step for step, _ in steps.most_common() if step != OTHER][:4]
            shares = [100 * steps[step] / steps.total() for step in top]
            colours = [COLOURS[FAMILIES.index(family_of(name))]] * len(top) + [COLOURS[-1]]
            bars = panel.barh(range(len(top) + 1), [*shares, 100 - sum(shares)], color=colours)
            panel.bar_label(bars, fmt="%.0f%%", padding=2, fontsize=8)
            panel.set_yticks(range(len(top) + 1), [*top, OTHER], fontsize=8)
            panel.set(xlim=(0, 110), xticks=[], ylim=(len(top) + 0.6, -0.6))
            panel.set_title(f"{name}: {OPERATIONS[verb]}", fontsize=9, loc="left")
            panel.spines["bottom"].set_visible(False)
    figure.suptitle(f"Share of cycles by step: {CHIPS[target]}")
    save(figure, path)


def area_against_latency(points: Mapping[str, tuple[float, float, float]], path: Path) -> None:
    """Each design's LUTs, and its cycles to encrypt and to decrypt."""
    figure = Figure(figsize=(6.5, 4.2), layout="constrained")
    panel = figure.subplots()
    for which, (label, marker) in enumerate((("encrypt", "o"), ("decrypt", "^")), 1):
        luts, cycles = ([point[i] for point in points.values()] for i in (0, which))
        panel.scatter(luts, cycles, marker=marker, color=COLOURS[which], label=label, zorder=3)
    for name, (luts_used, *latencies) in points.items():
        panel.plot([luts_used] * 2, latencies, color=COLOURS[-1])
        panel.annotate(
            name, (luts_used, max(latencies)), xytext=(0, 7), textcoords="offset points", ha="center"
        )
    panel.set(xlabel="UltraScale LUTs", ylabel="cycles", title="The FPGA core, ees1499ep1")
    panel.set_xlim(0, 1.2 * panel.get_xlim()[1])
    panel.set_ylim(0, 1.1 * panel.get_ylim()[1])
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    panel.grid(visible=True)
    panel.legend(framealpha=1)
    figure.supxlabel(FPGA_CAVEAT, fontsize=8)
    save(figure, path)
