"""Rewrite the figures in docs/how-it-works/host.md: python -m lab.host.page build/bench-host.json"""

import itertools
import json
import sys
from pathlib import Path
from typing import Any

from lab import ROOT
from lab.markdown import replace_part, table

HEADER = ("Set", "Peer", "Key generation", "Encrypt or encapsulate", "Decrypt or decapsulate", "Portable C")


def cell(row: dict[str, Any]) -> str:
    text = f"{row['wattle']:,.1f}"
    if row["ratio"] is not None:
        limit = "" if row["must"] is None else f", must {row['must']}"
        text += f" (**{row['ratio']:.2f}**{limit}{'' if row['verdict'] in ('', 'ok') else ', **missed**'})"
    return text


def line(subject: str, rows: list[dict[str, Any]]) -> list[str]:
    portable = " / ".join(f"{row['portable']:,.0f}" for row in rows if row["portable"] is not None)
    name = subject.replace("_python", ", from Python").replace("_", ", ")
    return [name, rows[0]["peer_name"] or "", *[""] * (3 - len(rows)), *map(cell, rows), portable]


def main(results: Path) -> None:
    document = json.loads(results.read_text())
    subjects = itertools.groupby(document["rows"], lambda row: str(row["subject"]))
    text = table(HEADER, (line(subject, list(rows)) for subject, rows in subjects), text_columns=2)
    replace_part(
        ROOT / "docs/how-it-works/host.md", "peers", f"Measured on: {document['machine']}.\n\n{text}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
