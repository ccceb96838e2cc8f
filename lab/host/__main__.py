"""Print Wattle's time over its peers', and hold the ratios to lab/targets.toml."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from lab import LabError
from lab.bench import _targets
from lab.cache import run_tool
from wattle.hazmat import SET_NAMES

from .race import Row, race_files, race_set


def show(row: Row, figure: _targets.Figure) -> None:
    def cell(value: float | None, width: int, digits: int) -> str:
        return " " * width if value is None else f"{value:{width},.{digits}f}"

    spread = "{:.2f} to {:.2f}".format(*row.quartiles) if row.quartiles else ""
    line = f"{row.subject:17} {row.operation:8} {cell(row.wattle, 9, 1)} {cell(row.portable, 9, 1)}"
    line += f"  {row.peer_name or '':9} {cell(row.peer, 9, 1)} {cell(row.ratio, 6, 2)}  {spread:13}"
    print(f"{line} {cell(figure.must, 4, 1)}  {figure.verdict}".rstrip(), flush=True)


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text()
    fields = {name.strip(): value.strip() for name, _, value in (x.partition(":") for x in info.splitlines())}
    virtual = ", virtual" if "hypervisor" in fields["flags"].split() else ""
    model = f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']}{virtual})"
    return f"{model}, with cc {run_tool(['cc', '-dumpversion']).strip()}"


def parse_arguments() -> argparse.Namespace:
    known = [name for name in SET_NAMES if not name.startswith("rlwe")]
    parser = argparse.ArgumentParser(prog="python -m lab.host", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help='sets, or "file"; by default all')
    parser.add_argument("--portable", action="store_true", help="also time the build without back ends")
    parser.add_argument("--seconds", type=float, default=0.3, help="processor time for each operation")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every figure there")
    arguments = parser.parse_args()
    for name in arguments.sets:
        if name not in (*known, "file"):
            parser.error(f'{name!r} is neither "file" nor one of {", ".join(known)}')
    arguments.sets = arguments.sets or [*known, "file"]
    return arguments


def main() -> None:
    arguments, (targets, _) = parse_arguments(), _targets.load()
    rows = []
    print(
        f"{'microseconds':26} {'Wattle':>9} {'portable':>9}  {'peer':19} {'ratio':>6}  {'quartiles':13} must"
    )
    for name in arguments.sets:
        for row in race_files() if name == "file" else race_set(name, arguments.portable, arguments.seconds):
            key = f"{row.subject}/{row.operation}/{_targets.PEERS}/ratio"
            figure = _targets.Figure(key)
            if row.ratio is not None:
                (figure,) = _targets.judge({key: row.ratio}, targets, complete=False)
            show(row, figure)
            rows.append(asdict(row) | {"must": figure.must, "verdict": figure.verdict})
    if arguments.json:
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(
            json.dumps({"version": 1, "machine": machine(), "rows": rows}, indent=1) + "\n"
        )


if __name__ == "__main__":
    try:
        main()
    except LabError as error:
        sys.exit(str(error))
