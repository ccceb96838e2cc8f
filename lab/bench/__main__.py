"""Measure, and hold each figure to lab/targets.toml."""

import argparse
import importlib
import json
import pkgutil
import sys
import time
import traceback
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from itertools import repeat
from pathlib import Path

from . import Bench, _targets
from ._targets import number

TOPICS = sorted(
    module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"
)

# Shown only with --all, unless they have a must or a published figure.
_DETAILS = ("stack", "total_ram", "ram_os", "multiplies")


def run_topic(topic: str, profile: bool) -> tuple[Bench, bool]:
    """What a topic, or one set/operation/target, measured, and whether it ran to its end."""
    bench, start = Bench(profile=profile), time.monotonic()
    try:
        if topic in TOPICS:
            importlib.import_module(f"lab.bench.{topic}").run(bench)
        else:
            set_name, operation, target = topic.split("/")
            bench.scheme(set_name, target, [operation], arduino=False)
    except Exception:
        print(f"{topic} failed:\n{traceback.format_exc()}", file=sys.stderr)
        return bench, False
    print(f"{topic}: {len(bench.figures)} figures in {time.monotonic() - start:.0f} s", file=sys.stderr)
    return bench, True


def is_timed(topic: str) -> bool:
    """A topic that reads the host's clock says TIMED = True, and gets the machine to itself."""
    return topic in TOPICS and getattr(importlib.import_module(f"lab.bench.{topic}"), "TIMED", False)


def print_figures(figures: Sequence[_targets.Figure]) -> None:
    width = max((len(figure.key) for figure in figures), default=0)
    print(f"{'':{width}} {'measured':>13} {'must':>13} {'published':>13}")
    for figure in figures:
        must = number(figure.must) if figure.must_reach is None else f">= {number(figure.must_reach)}"
        cells = f"{number(figure.measured):>13} {must:>13} {number(figure.published):>13}"
        print(f"{figure.key:{width}} {cells}  {figure.verdict}".rstrip())


def print_profile(name: str, profile: Mapping[str, tuple[int, int, int]]) -> None:
    total = sum(cost[0] for cost in profile.values())
    print(f"\n{name:44} {'cycles':>11} {'share':>6} {'calls':>7} {'with callees':>13}")
    for function, (cycles, calls, whole) in profile.items():
        if cycles * 1000 >= total or whole * 20 >= total:
            print(f"  {function:42} {cycles:11,} {cycles / total:6.1%} {calls:7,} {whole:13,}")


def as_row(figure: _targets.Figure, topic: str | None) -> dict[str, object]:
    row = {**asdict(figure), "verdict": figure.verdict, "topic": topic}
    return {name: value for name, value in row.items() if value is not None}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m lab.bench", description=__doc__)
    parser.add_argument(
        "topics", nargs="*", help=f"{', '.join(TOPICS)}, or one call such as ees443ep1/encrypt/atmega1284"
    )
    parser.add_argument("--profile", action="store_true", help="print each call's cycles by function")
    parser.add_argument("--all", action="store_true", help=f"also print {', '.join(_DETAILS)}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every figure there")
    parser.add_argument("--jobs", type=int, default=1, help="topics to run at once")
    arguments = parser.parse_args()
    for topic in arguments.topics:
        if topic not in TOPICS and topic.count("/") != 2:
            parser.error(f"{topic!r} is neither a topic ({', '.join(TOPICS)}) nor set/operation/target")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    targets, sources = _targets.load()
    topics = arguments.topics or TOPICS
    timed = [topic for topic in topics if is_timed(topic)]
    untimed = [topic for topic in topics if topic not in timed]
    with ProcessPoolExecutor(max(arguments.jobs, 1)) as pool:
        runs = list(pool.map(run_topic, untimed, repeat(arguments.profile)))
    runs += [run_topic(topic, arguments.profile) for topic in timed]

    measured = {key: value for bench, _ in runs for key, value in bench.figures.items()}
    profiles = {key: value for bench, _ in runs for key, value in bench.profiles.items()}
    figures = _targets.judge(measured, targets, complete=not arguments.topics)
    print_figures(
        [f for f in figures if arguments.all or f.verdict or f.published or not f.key.endswith(_DETAILS)]
    )
    for name, profile in profiles.items() if arguments.profile else ():
        print_profile(name, profile)
    if arguments.json:
        topic_of = {
            key: t for t, (bench, _) in zip(untimed + timed, runs, strict=True) for key in bench.figures
        }
        rows = [as_row(figure, topic_of.get(figure.key)) for figure in figures]
        document = {"version": 1, "figures": rows, "sources": sources, "profiles": profiles}
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(json.dumps(document, indent=1) + "\n")

    verdicts = [figure.verdict for figure in figures]
    print("\nCycles are simulated; a Cortex-M's are a model without flash wait states.")
    print(f"Musts: {verdicts.count('ok')} met, {verdicts.count('known miss')} known to be missed.")
    for figure in figures:
        if figure.failed:
            print(f"{figure.verdict}: {figure.key}")
    return int(any(figure.failed for figure in figures) or not all(finished for _, finished in runs))


if __name__ == "__main__":
    sys.exit(main())
