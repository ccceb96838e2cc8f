"""Rewrite the generated parts of docs/ from the benchmark's JSON: python -m lab.tables build/bench.json"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import ROOT, machine
from .bench._targets import PEERS, number
from .scheme import family_of, sizes_from_macros

Row = Mapping[str, Any]

TARGET_TITLES = {
    "atmega1284": "ATmega1284",
    "atmega328p": "ATmega328P",
    "atmega2560": "ATmega2560",
    "cortex-m0": "Cortex-M0, a model without flash wait states",
    "host": "Host",
}
TOPIC_TITLES = {
    "ntru": "NTRUEncrypt",
    "sntrup": "Streamlined NTRU Prime",
    "mlkem": "ML-KEM",
    "rlwe": "Ring-LWE",
    "keccak": "Keccak",
    "sym": "Hashes and ciphers",
    "link": "The link",
    "gateway": "The gateway",
    "files": "Encrypted files",
}
METRIC_TITLES = {
    "cycles": "cycles",
    "cycles_os": "at -Os -flto",
    "cycles_portable": "in portable C",
    "ram": "RAM",
    "total_ram": "RAM with buffers",
    "stack": "stack",
    "flash": "flash",
    "gap": "longest gap",
    "multiplies": "MULS",
}
# A must that only says that something fits a chip is summed up in one line.
CHIP_SIZES = (("total_ram", 16384), ("flash", 32768))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def words(name: str) -> str:
    return METRIC_TITLES.get(name, name.replace("mb_", "MB_").replace("_", " ").replace("+", " + "))


def natural(text: str) -> list[str]:
    return [part.zfill(8) if part.isdigit() else part for part in re.split(r"(\d+)", text)]


def grouped(rows: Iterable[Row], field: str, order: Iterable[str] = ()) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {name: [] for name in order}
    for row in rows:
        groups.setdefault(row[field], []).append(row)
    return {name: group for name, group in groups.items() if group}


def must_cell(row: Row) -> str:
    text = f"at least {number(row['must_reach'])}" if "must_reach" in row else number(row.get("must"))
    return text if row["verdict"] in ("", "ok") else f"{text} **missed**"


def is_headline(row: Row) -> bool:
    routine = row["metric"] == "cycles_os" or (row["metric"], row.get("must")) in CHIP_SIZES
    return "published" in row or row["verdict"] not in (("", "ok") if routine else ("",))


def against_targets(rows: Sequence[Row], sources: Mapping[str, str]) -> str:
    by_topic = grouped(rows, "topic", TOPIC_TITLES).values()
    chosen = [row for group in by_topic for row in group if is_headline(row)]
    cited = list(dict.fromkeys(row["by"] for row in chosen if "by" in row))
    text = ""
    for target, group in grouped(chosen, "target", TARGET_TITLES).items():
        lines = [
            (
                f"{row['subject']} {words(row['operation'])}",
                words(row["metric"]),
                number(row["measured"]),
                must_cell(row),
                f"{number(row['published'])} [{cited.index(row['by']) + 1}]" if "published" in row else "",
            )
            for row in group
        ]
        header = ("", "", "measured", "must", "published")
        text += f"### {TARGET_TITLES.get(target, target)}\n\n{table(header, lines, 2)}\n"
    others = [row for row in rows if row["verdict"] and not is_headline(row)]
    text += (
        f"Another {len(others)} musts are met: the 15% rule for `-Os -flto`, and operations that have to fit "
        "16 KB of RAM with their buffers, or 32 KB of flash.\n\n"
    )
    return text + "".join(f"{index + 1}. {sources[name]}.\n" for index, name in enumerate(cited))


def pivot(lines: Mapping[str, Mapping[str, float]]) -> str:
    metrics = dict.fromkeys(metric for line in lines.values() for metric in line)
    columns = [metric for metric in {**METRIC_TITLES, **metrics} if metric in metrics]
    cells = [(name, *(number(line.get(metric)) for metric in columns)) for name, line in lines.items()]
    return table(("", *map(words, columns)), cells) + "\n"


def tables_for(rows: Sequence[Row]) -> str:
    """One table for the usual metrics, and one for each other combination of them."""
    lines: dict[str, dict[str, float]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: natural(row["subject"])):
        if row["metric"] != "ram_os":
            lines[f"{row['subject']} {words(row['operation'])}"][row["metric"]] = row["measured"]
    kinds: dict[frozenset[str], dict[str, dict[str, float]]] = defaultdict(dict)
    for name, line in lines.items():
        kinds[frozenset(line).difference(METRIC_TITLES)][name] = line
    return "".join(map(pivot, kinds.values()))


def all_figures(rows: Sequence[Row]) -> str:
    text = ""
    for topic, in_topic in grouped(rows, "topic", TOPIC_TITLES).items():
        text += f"### {TOPIC_TITLES.get(topic, topic)}\n\n"
        for target, group in grouped(in_topic, "target", TARGET_TITLES).items():
            text += f"**{TARGET_TITLES.get(target, target)}**\n\n{tables_for(group)}"
    return text


def all_sets() -> list[str]:
    headers = "".join(path.read_text() for path in (ROOT / "src" / "wattle").glob("*/*.h"))
    found = re.findall(r"#define WATTLE_((?:EES|SNTRUP|MLKEM|RLWE)\d\w*)_PUBLIC_KEY_BYTES", headers)
    return sorted(map(str.lower, found), key=natural)


def memory(rows: Sequence[Row]) -> str:
    sets, chips = all_sets(), ("atmega1284", "cortex-m0")
    avr, m0 = (sizes_from_macros(machine(chip, ["wattle_wipe"]), sets) for chip in chips)
    header = ("set", "public key", "private key", "ciphertext", "keygen", "encrypt", "stream", "decrypt")
    lines = [
        (
            name,
            *map(number, avr[name][:3]),
            *(" / ".join(number(getattr(each[name], op)) for each in (avr, m0)) for op in header[4:]),
        )
        for name in sets
    ]
    measured = [row for row in rows if row["subject"] in sets]
    most: dict[tuple[str, str, str], float] = defaultdict(float)
    for row in measured:
        key = family_of(row["subject"]), row["metric"], row["target"]
        most[key] = max(most[key], row["measured"])
    beyond = [
        (
            TOPIC_TITLES[family],
            *(" / ".join(number(most[family, what, chip]) for chip in chips) for what in ("stack", "flash")),
        )
        for family in dict.fromkeys(map(family_of, sets))
    ]
    return f"{table(header, lines)}\n{table(('family', 'most stack', 'most flash'), beyond)}"


def replace_part(page: Path, name: str, text: str) -> None:
    start, end = f"<!-- generated: {name} -->\n", "<!-- end -->"
    before, rest = page.read_text().split(start)
    page.write_text(f"{before}{start}\n{text.rstrip()}\n\n{rest[rest.index(end) :]}")


def load_rows(results: Path) -> tuple[list[Row], dict[str, str]]:
    """The measured figures, each with the four parts of its key, and the citations."""
    document = json.loads(results.read_text())
    parts = ("subject", "operation", "target", "metric")
    rows = [row | dict(zip(parts, row["key"].split("/"), strict=True)) for row in document["figures"]]
    return [row for row in rows if "measured" in row and row["target"] != PEERS], document["sources"]


def main(results: Path, docs: Path = ROOT / "docs") -> None:
    rows, sources = load_rows(results)
    replace_part(docs / "performance.md", "targets", against_targets(rows, sources))
    replace_part(docs / "performance.md", "figures", all_figures(rows))
    replace_part(docs / "firmware-projects.md", "memory", memory(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
