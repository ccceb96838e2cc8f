"""Each software paper's main tables with Wattle's figures, and every figure in which Wattle is behind."""

from collections.abc import Mapping, Sequence

from lab.markdown import table
from rtl.design import CONFIGURATIONS, PUBLISHED, Design, recorded

from .figures import TARGET_TITLES, Figures, Row, words

# A table is its columns' subjects, its chip, and its lines: a label for each operation/metric.
Table = tuple[Sequence[str], str, Mapping[str, str]]

STEPS = {
    "product/cycles": "ring product, cycles",
    "indices/cycles": "blinding polynomial, cycles",
    "mask/cycles": "mask, cycles",
}
OPERATIONS = {
    "keygen/cycles": "key generation, cycles",
    "encrypt/cycles": "encryption, cycles",
    "decrypt/cycles": "decryption, cycles",
}
NTRU_MEMORY = {
    "encrypt/ram": "RAM to encrypt",
    "decrypt/ram": "RAM to decrypt",
    "encrypt/flash": "flash to encrypt",
    "decrypt/flash": "flash to decrypt",
    "encrypt+decrypt/flash": "flash for both",
}
KEM_LINES = {
    "encaps/cycles": "encapsulation, cycles",
    "decaps/cycles": "decapsulation, cycles",
    "encaps/flash": "flash to encapsulate",
    "decaps/flash": "flash to decapsulate",
}
TABLES: Mapping[str, Table] = {
    "ntru-avr": (
        ("ees443ep1", "ees743ep1"),
        "atmega1284",
        STEPS
        | OPERATIONS
        | {
            "encrypt/cycles_portable": "encryption in C alone, cycles",
            "decrypt/cycles_portable": "decryption in C alone, cycles",
        }
        | NTRU_MEMORY,
    ),
    "ntru-avr-small": (("ees443ep1", "ees743ep1"), "atmega1284-small", OPERATIONS | NTRU_MEMORY),
    "ntru-cortex-m0": (("ees443ep1", "ees587ep1", "ees743ep1", "ees761ep1"), "cortex-m0", OPERATIONS | STEPS),
    "sntrup": (
        ("sntrup653",),
        "atmega1284",
        {
            "product/cycles": "R/q x Short, cycles",
            "product3/cycles": "R/3 x R/3, cycles",
        }
        | KEM_LINES,
    ),
    "sntrup-small": (("sntrup653",), "atmega1284-small", KEM_LINES),
    "ntt": (("ntt7681", "ntt12289"), "atmega1284", {"forward/cycles": "NTT, cycles"}),
    "rlwe": (
        ("rlwe256_vartime", "rlwe512_vartime"),
        "atmega1284",
        {
            "sample/cycles": "Knuth-Yao sampling, cycles",
            "sample-alone/cycles": "the same without its generator, cycles",
        }
        | OPERATIONS
        | {
            "stream/cycles": "memory-efficient encryption, cycles",
            "keygen/ram": "RAM for key generation",
            "encrypt/ram": "RAM to encrypt",
            "stream/ram": "RAM to encrypt, memory-efficient",
            "decrypt/ram": "RAM to decrypt",
            "keygen+encrypt+decrypt/flash": "flash for all three",
        },
    ),
}


def in_paper(row: Row) -> float | None:
    value: float | None = row.get("paper", row.get("published"))
    return value


def redraw(figures: Figures, name: str) -> str:
    subjects, target, lines = TABLES[name]
    rows = []
    for what, label in lines.items():
        operation, metric = what.split("/")
        cells = []
        for subject in subjects:
            row = figures.get(f"{subject}/{operation}/{target}/{metric}", {})
            theirs = in_paper(row)
            cells += [f"{theirs:,}", f"{row['measured']:,}"] if theirs else ["", ""]
        if any(cells):
            rows.append([label, *cells])
    return table(["", *(title for subject in subjects for title in (f"{subject}: paper", "Wattle"))], rows)


def fpga_designs() -> dict[str, tuple[float, float, float]]:
    """LUTs and the cycles of both operations for ees1499ep1. Synthesis takes too long to repeat here."""
    ours = {name: recorded()[str(Design(name, "ees1499ep1"))] for name in CONFIGURATIONS}
    return {
        name: (row["luts"], row["encrypt_cycles"], row["decrypt_cycles"])
        for name, row in {"published": PUBLISHED["ees1499ep1"], **ours}.items()
    }


def behind(figures: Figures) -> str:
    rows = []
    for key, row in figures.items():
        best = min((row[field] for field in ("paper", "published") if field in row), default=None)
        if best is not None and row["measured"] > best:
            subject, operation, target, metric = key.split("/")
            chip = TARGET_TITLES[target].partition(",")[0]
            figure = f"{subject} {words(operation)} on {chip}, {words(metric)}"
            rows.append([figure, f"{best:,}", f"{row['measured']:,}", f"{row['measured'] / best - 1:+.0%}"])
    return table(["", "published", "Wattle", ""], rows)
