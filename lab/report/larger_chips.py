"""The Cortex-M4's and RV32's tables of docs/how-it-works/performance.md, each call beside the best that is
published.
"""

from collections.abc import Mapping

from lab import TARGETS
from lab.bench._targets import number
from lab.markdown import table

from .figures import Figures, natural, words

CALLS = ("keygen", "encrypt", "encaps", "decrypt", "decaps")


def calls_table(figures: Figures, sources: Mapping[str, str], target: str, others: Mapping[str, str]) -> str:
    """Every public call that was measured on `target`. `others` titles a column for each further target."""
    unit = TARGETS[target].unit
    rows = [
        row
        for row in figures.values()
        if (row["target"], row["metric"]) == (target, unit) and row["operation"] in CALLS
    ]
    rows.sort(key=lambda row: (natural(row["subject"]), CALLS.index(row["operation"])))
    cited = list(dict.fromkeys(row["by"] for row in rows if "by" in row))
    columns = [f"{each}/{unit}" for each in (target, *others)] + [f"{target}/ram", f"{target}/flash"]
    lines = [
        (
            f"{row['subject']} {words(row['operation'])}",
            *(
                number(figures.get(f"{row['subject']}/{row['operation']}/{column}", {}).get("measured"))
                for column in columns
            ),
            f"{number(row['published'])} [{cited.index(row['by']) + 1}]" if "published" in row else "",
        )
        for row in rows
    ]
    text = table(("", unit, *others.values(), "RAM", "flash", "best published"), lines)
    return text + "\n" + "".join(f"{index + 1}. {sources[name]}.\n" for index, name in enumerate(cited))


def parts(figures: Figures, sources: Mapping[str, str]) -> dict[str, str]:
    return {
        "cortex-m4": calls_table(figures, sources, "cortex-m4", {"cortex-m4-nofpu": "without an FPU"}),
        "cortex-m4-indexing": calls_table(figures, sources, "cortex-m4-indexing", {}),
        "rv32imc": calls_table(figures, sources, "rv32imc", {}),
    }
