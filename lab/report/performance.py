"""The tables of docs/how-it-works/performance.md."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from lab.bench._targets import number
from lab.markdown import table

from .figures import METRIC_TITLES, TARGET_TITLES, TOPIC_TITLES, Row, natural, words

# A must that only says that something fits a chip is summed up in one line.
CHIP_SIZES = (("total_ram", 16384), ("flash", 32768))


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
